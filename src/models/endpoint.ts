import { estimateTokens } from "../contract/tokens.ts";
import type { Provider } from "./providers/provider.ts";
import { inDialect } from "./schema/dialects.ts";
import type { JsonSchema } from "./schema/nodes.ts";

/** The prompt with its schema. Groq's free tier takes no more, and a small prompt is quick everywhere. */
export const MAX_PROMPT_TOKENS = 5500;

export interface SentSchema {
  schema: JsonSchema;
  tokens: number;
}

/** One model of one provider, and what earlier calls have shown about it. All runs share it. */
export interface Endpoint {
  provider: Provider;
  model: string;
  /** The service asked not to be called before this time. */
  notBefore: number;
  /** It failed where another answered, so until this time it is tried last. */
  doubtedUntil: number;
  /** It found a prompt too large. */
  shrunk?: { tokens: number; until: number };
  isBlind: boolean;
  /** A run sends the same schema on every turn, so it is rewritten once. */
  schemas: WeakMap<JsonSchema, SentSchema>;
}

export function schemaFor({ provider, schemas }: Endpoint, shape: JsonSchema): SentSchema {
  const known = schemas.get(shape);
  if (known) return known;
  const schema = inDialect(shape, provider.dialect);
  const sent = { schema, tokens: estimateTokens(JSON.stringify(schema)) };
  schemas.set(shape, sent);
  return sent;
}

export function roomOf({ shrunk }: Endpoint): number {
  return shrunk && shrunk.until > Date.now() ? shrunk.tokens : MAX_PROMPT_TOKENS;
}

export function createEndpoints(): (provider: Provider, model: string) => Endpoint {
  const known = new Map<string, Endpoint>();
  return (provider, model) => {
    const key = `${provider.name} ${model}`;
    const fresh = { provider, model, notBefore: 0, doubtedUntil: 0, isBlind: false };
    const endpoint = known.get(key) ?? { ...fresh, schemas: new WeakMap() };
    known.set(key, endpoint);
    return endpoint;
  };
}
