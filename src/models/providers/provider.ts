import type { PromptSize } from "../room.ts";
import type { Dialect } from "../schema/dialects.ts";
import type { JsonSchema } from "../schema/nodes.ts";
import type { ModelRequest, PointConvention, Prompt } from "../types.ts";

/** One service's wire format. It makes single attempts: retries, repairs and failover are the router's. */
export interface Provider {
  name: string;
  /** Where its requests go. */
  host: string;
  /** Its key may have been set for another program, so it is asked only when every other has failed. */
  isLastResort?: boolean;
  strong: string;
  fast: string;
  /** The model that takes pictures, where the two tiers do not. */
  seeing?: string;
  points: PointConvention;
  dialect: Dialect;
  /** False if the schema only constrains decoding, so that the prompt must repeat it. */
  showsSchema: boolean;
  /** Some of its servers drop part of a prompt that is too long, and answer all the same. */
  mayCutPrompts?: boolean;
  /** The names of its settings, for messages. */
  settings: { key: string; model: string; url: string };
  promptSize(model: string): PromptSize;
  /** Throws a `ProviderError` for what the service answered; anything else counts as a failed connection. */
  complete(request: CompletionRequest): Promise<Completion>;
}

/** What constrains the reply: the schema, being JSON, or nothing but the prompt. */
export type ReplyFormat = "schema" | "json" | "text";

export interface CompletionRequest extends Prompt, Pick<ModelRequest<unknown>, "name" | "image" | "signal"> {
  model: string;
  format: ReplyFormat;
  /** Given with the format `schema`. */
  schema?: JsonSchema;
  /** In place of the usual allowance for the reply, which has cut one short. */
  outputTokens?: number;
  /** Given if a stream is wanted. */
  onText?(piece: string): void;
}

export interface Completion {
  text: string;
  /** The output limit, if that cut it. */
  cutAt?: number;
  inputTokens?: number;
  outputTokens?: number;
}

function dataUrl({ bytes, type }: { bytes: Uint8Array; type: string }): string {
  return `data:${type};base64,${bytes.toBase64()}`;
}

type ChatPart = { type: "text"; text: string } | { type: "image_url"; image_url: { url: string } };
type ChatMessage = { role: "system"; content: string } | { role: "user"; content: string | ChatPart[] };

/** The prompt in the chat-completions format. */
export function chatMessages({ system, user, image }: CompletionRequest): ChatMessage[] {
  const picture: ChatPart | undefined = image && { type: "image_url", image_url: { url: dataUrl(image) } };
  return [
    { role: "system", content: system },
    { role: "user", content: picture ? [{ type: "text", text: user }, picture] : user },
  ];
}
