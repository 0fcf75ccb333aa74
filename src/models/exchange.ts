import { z } from "zod";
import type { Settings } from "../base/settings.ts";
import { estimateTokens } from "../contract/tokens.ts";
import { attempt } from "./attempt.ts";
import { type Endpoint, roomOf, type SentSchema, schemaFor } from "./endpoint.ts";
import type { CompletionRequest } from "./providers/provider.ts";
import { ProviderError } from "./providers/provider-error.ts";
import { followThought, readReply } from "./reply.ts";
import type { JsonSchema } from "./schema/nodes.ts";
import { outline } from "./schema/outline.ts";
import { type ModelAnswer, type ModelRequest, PICTURE_TOKENS } from "./types.ts";

/** For the roles and separators that a chat template adds. */
const FRAMING_TOKENS = 40;
const MIN_ROOM_TOKENS = 200;
const REPLY_TOKENS = 800;
const SHRINK_FACTOR = 0.7;
const SHRUNK_FOR_MS = 600_000;
const MAX_QUOTED_CHARACTERS = 600;
const NO_PICTURE = "\n\nThe screenshot is left out: this model reads text only.";

/** Tries once more for an answer. Throws a `ProviderError` if the endpoint gives none for now. */
export type Exchange<Reply> = () => Promise<ModelAnswer<Reply>>;

function repairNote(text: string, problem: string): string {
  const quoted = text.slice(0, MAX_QUOTED_CHARACTERS).toWellFormed();
  const reason = problem.slice(0, MAX_QUOTED_CHARACTERS).toWellFormed();
  return `\n\nYour last reply was refused: ${reason}.\nIt began: ${quoted}\nReply again, with the corrected JSON alone.`;
}

/** One request to one endpoint, with the mends that need no waiting: a smaller prompt, a plainer format, one repair. */
export function createExchange<Reply>(
  request: ModelRequest<Reply>,
  endpoint: Endpoint,
  settings: Settings,
): Exchange<Reply> {
  const { provider, model } = endpoint;
  const { name, signal, onThought } = request;
  const shape: JsonSchema =
    request.jsonSchema ?? z.toJSONSchema(request.reply, { io: "input", unrepresentable: "any" });
  let sentSchema: SentSchema | undefined = schemaFor(endpoint, shape);
  let repair = "";
  let tooLargeTokens = Number.POSITIVE_INFINITY;

  /** `tokens` is an estimate, which most providers make needless by counting. */
  function compose(): { call: Omit<CompletionRequest, "signal">; tokens(): number } {
    const { schema, tokens: schemaTokens = 0 } = sentSchema ?? {};
    const image = endpoint.isBlind ? undefined : request.image;
    const format = request.isDescribed || (schema && provider.showsSchema) ? "" : `\n\n${outline(shape)}`;
    const notes = (request.image && !image ? NO_PICTURE : "") + repair;
    const fixed = schemaTokens + estimateTokens(format + notes) + FRAMING_TOKENS;
    const room = roomOf(endpoint) - fixed - (image ? PICTURE_TOKENS : 0);
    const { system, user } = request.prompt({ tokens: Math.max(MIN_ROOM_TOKENS, room), points: provider.points });
    const onText = onThought && !repair ? followThought(onThought) : undefined;
    const call = { model, name, system: system + format, user: user + notes, image, schema, onText };
    return { call, tokens: () => fixed + estimateTokens(system + user) };
  }

  /** Whether the next request will differ in a way that answers this error. */
  function adapt({ trouble, hints }: ProviderError, sent: { hasImage: boolean; tokens: number }): boolean {
    if (trouble === "too_large" && sent.tokens < tooLargeTokens) {
      tooLargeTokens = sent.tokens;
      const fitting = (hints.contextTokens ?? 0) - REPLY_TOKENS;
      const tokens = fitting > 0 && fitting < sent.tokens ? fitting : Math.floor(sent.tokens * SHRINK_FACTOR);
      endpoint.shrunk = { tokens, until: Date.now() + SHRUNK_FOR_MS };
      if (compose().tokens() < sent.tokens) return true;
      endpoint.shrunk = undefined;
    } else if (trouble === "no_vision" && sent.hasImage) {
      endpoint.isBlind = true;
      return true;
    } else if (trouble === "rejected" && sentSchema) {
      sentSchema = undefined;
      return true;
    }
    return false;
  }

  return async function exchange(): Promise<ModelAnswer<Reply>> {
    const { call, tokens } = compose();
    const started = performance.now();
    const completion = await attempt(settings, signal, (limit) => provider.complete({ ...call, signal: limit })).catch(
      (error: unknown) => {
        if (error instanceof ProviderError && adapt(error, { hasImage: Boolean(call.image), tokens: tokens() }))
          return undefined;
        throw error;
      },
    );
    if (!completion) return exchange();
    const { text, isCut, inputTokens = tokens(), outputTokens = estimateTokens(text) } = completion;
    const durationMs = Math.round(performance.now() - started);
    request.onCall?.({ provider: provider.name, model, purpose: name, inputTokens, outputTokens, durationMs });

    const read = isCut ? { problem: "it was too long, and was cut" } : readReply(text, shape, request.reply);
    if ("reply" in read) return { reply: read.reply, points: provider.points };
    if (repair) throw new ProviderError("refused", `the reply was malformed twice; the second time, ${read.problem}`);
    repair = repairNote(text, read.problem);
    request.beforeCall?.();
    return exchange();
  };
}
