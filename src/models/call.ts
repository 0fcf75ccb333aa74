import { z } from "zod";
import type { Settings } from "../base/settings.ts";
import { estimateTokens } from "../contract/tokens.ts";
import { attempt } from "./attempt.ts";
import { type Endpoint, schemaFor } from "./endpoint.ts";
import type { CompletionRequest } from "./providers/provider.ts";
import { ProviderError } from "./providers/provider-error.ts";
import { followThought, readReply } from "./reply.ts";
import { RequestOptions } from "./request-options.ts";
import { longestTask, roomOf, wasCutSilently } from "./room.ts";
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
const CUT = "it was too long, and was cut";
const NO_PICTURE = "\n\nThe screenshot is left out: this model reads text only.";

/** Tries once more for an answer. Throws a `ProviderError` if the endpoint gives none for now. */
export type ModelCaller<Reply> = () => Promise<ModelAnswer<Reply>>;

function repairNote(text: string, problem: string): string {
  const quoted = text.slice(0, MAX_QUOTED_CHARACTERS).toWellFormed();
  const reason = problem.slice(0, MAX_QUOTED_CHARACTERS).toWellFormed();
  return `\n\nYour last reply was refused: ${reason}.\nIt began: ${quoted}\nReply again, with the corrected JSON alone.`;
}

/**
 * One request to one endpoint, with the retries that need no waiting: a smaller prompt, a plainer
 * format, no picture, more room for the reply, and one repair of a malformed reply.
 */
export function createCaller<Reply>(
  request: ModelRequest<Reply>,
  endpoint: Endpoint,
  settings: Settings,
): ModelCaller<Reply> {
  const { provider, model } = endpoint;
  const { name, signal, onThought, taskTokens = 0 } = request;
  const shape: JsonSchema =
    request.jsonSchema ?? z.toJSONSchema(request.reply, { io: "input", unrepresentable: "any" });
  const terms = new RequestOptions(endpoint, request);
  let repair = "";
  let hasReplied = false;
  let tooLargeTokens = Number.POSITIVE_INFINITY;

  /** `tokens` is an estimate, which most providers make needless by counting. */
  function compose(): { call: Omit<CompletionRequest, "signal">; tokens(): number } {
    const { format, outputTokens } = terms;
    const { schema, tokens: schemaTokens = 0 } = format === "schema" ? schemaFor(endpoint, shape) : {};
    const image = terms.hasImage ? request.image : undefined;
    const described = request.isDescribed || (schema && provider.showsSchema) ? "" : `\n\n${outline(shape)}`;
    const notes = (request.image && !image ? NO_PICTURE : "") + repair;
    const fixed = schemaTokens + estimateTokens(described + notes) + FRAMING_TOKENS;
    const room = roomOf(endpoint, taskTokens) - fixed - (image ? PICTURE_TOKENS : 0);
    const { system, user } = request.prompt({ tokens: Math.max(MIN_ROOM_TOKENS, room), points: provider.points });
    const onText = onThought && !hasReplied ? followThought(onThought) : undefined;
    const prompt = { system: system + described, user: user + notes };
    const call = { model, name, ...prompt, image, format, schema, outputTokens, onText };
    return { call, tokens: () => fixed + estimateTokens(system + user) };
  }

  /** Whether the next prompt will be smaller than the one that was too large. */
  function shrink(sentTokens: number, contextTokens = 0): boolean {
    if (sentTokens >= tooLargeTokens) return false;
    tooLargeTokens = sentTokens;
    const fitting = contextTokens - REPLY_TOKENS;
    const tokens = fitting > 0 && fitting < sentTokens ? fitting : Math.floor(sentTokens * SHRINK_FACTOR);
    endpoint.shrunk = { tokens, until: Date.now() + SHRUNK_FOR_MS };
    if (taskTokens > longestTask(endpoint) || compose().tokens() < sentTokens) return true;
    endpoint.shrunk = undefined;
    return false;
  }

  /** Whether the next request will differ in a way that answers this error. */
  function adapt(error: ProviderError, sentTokens: number): boolean {
    if (error.kind !== "too_large") return terms.relax(error);
    if (!terms.undoGrowth()) return shrink(sentTokens, error.hints.contextTokens);
    if (hasReplied) repair ||= repairNote("", CUT);
    return true;
  }

  /** A cut reply gets more tokens. Where none can be added at all, the model is asked once to be brief. */
  function makeRoom(text: string, cutAt: number): void {
    if (terms.grow(cutAt)) return;
    const hasGrown = terms.outputTokens !== undefined;
    if (repair || hasGrown) throw new ProviderError("refused", `the reply was too long for ${cutAt} tokens`);
    repair = repairNote(text, CUT);
  }

  function checkTaskFits(): void {
    if (taskTokens <= longestTask(endpoint)) return;
    const sizes = `the task has about ${taskTokens} tokens, and this model is given at most ${longestTask(endpoint)}`;
    throw new ProviderError("task_too_long", sizes);
  }

  return async function callModel(): Promise<ModelAnswer<Reply>> {
    checkTaskFits();
    const { call, tokens } = compose();
    const started = performance.now();
    const completion = await attempt(settings, signal, (limit) => provider.complete({ ...call, signal: limit })).catch(
      (error: unknown) => {
        if (error instanceof ProviderError && adapt(error, tokens())) return undefined;
        throw error;
      },
    );
    if (!completion) return callModel();
    const { text, cutAt, inputTokens = tokens(), outputTokens = estimateTokens(text) } = completion;
    const durationMs = Math.round(performance.now() - started);
    request.onCall?.({ provider: provider.name, model, purpose: name, inputTokens, outputTokens, durationMs });
    hasReplied = true;
    terms.accepted(cutAt === undefined);

    if (provider.mayCutPrompts && wasCutSilently(tokens(), inputTokens)) {
      const isSmaller = shrink(tokens(), inputTokens);
      if (!isSmaller) throw new ProviderError("too_large", `the server read only ${inputTokens} tokens of it`);
    } else if (cutAt) {
      makeRoom(text, cutAt);
    } else {
      const read = readReply(text, shape, request.reply);
      if ("reply" in read) return { reply: read.reply, points: provider.points };
      if (repair) throw new ProviderError("refused", `the reply was malformed twice; the second time, ${read.problem}`);
      repair = repairNote(text, read.problem);
    }
    request.beforeCall?.();
    return callModel();
  };
}
