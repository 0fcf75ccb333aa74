import { estimateTokens } from "../contract/tokens.ts";
import type { Provider, ReplyFormat } from "./providers/provider.ts";
import { inDialect } from "./schema/dialects.ts";
import type { JsonSchema } from "./schema/nodes.ts";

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
  /** The model failed where another answered, so until this time it is tried last. */
  demotedUntil: number;
  /** A lower limit on prompts, since the model found one too large. */
  shrunk?: { tokens: number; until: number };
  /** The model refused a picture, so until this time it gets none. */
  blindUntil: number;
  /** The strictest reply format that the model takes. */
  format: ReplyFormat;
  /** Where it refused just one schema: the format that worked instead, by the name of the request. */
  plainer: Map<string, { format: ReplyFormat; until: number }>;
  /** A larger limit on replies, since one was cut off. */
  outputTokens?: number;
}

export function schemaFor({ provider }: Endpoint, shape: JsonSchema): SentSchema {
  const schema = inDialect(shape, provider.dialect);
  return { schema, tokens: estimateTokens(JSON.stringify(schema)) };
}

export const isBlind = ({ blindUntil }: Endpoint): boolean => blindUntil > Date.now();

export function createEndpoints(): (provider: Provider, model: string) => Endpoint {
  const known = new Map<string, Endpoint>();
  return (provider, model) => {
    const key = `${provider.name} ${model}`;
    const endpoint: Endpoint = known.get(key) ?? {
      provider,
      model,
      notBefore: 0,
      demotedUntil: 0,
      blindUntil: 0,
      format: "schema",
      plainer: new Map(),
    };
    known.set(key, endpoint);
    return endpoint;
  };
}
