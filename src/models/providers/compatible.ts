import { EventSourceParserStream } from "eventsource-parser/stream";
import { z } from "zod";
import type { Settings } from "../../base/settings.ts";
import { LARGE_PROMPT, SMALL_PROMPT, sizeFrom } from "../room.ts";
import { asSchema } from "../schema/nodes.ts";
import { postCompatible } from "./compatible-client.ts";
import { type Completion, type CompletionRequest, chatMessages, type Provider } from "./provider.ts";
import { httpError, ProviderError } from "./provider-error.ts";

const OUTPUT_TOKENS = 4096;
/** A server on plain http is likely a local one: slow on long prompts, and with a context that it does not tell. */
const LOCAL_PROMPT = { usual: SMALL_PROMPT, most: LARGE_PROMPT.most };
/** Local servers need these, and some hosted models refuse them by name. */
const DISPENSABLE = ["max_tokens", "max_completion_tokens", "temperature", "stream_options"];

const content = z.object({ content: z.string().nullish() }).nullish();
/** A whole answer or a chunk of one. */
const partSchema = z.object({
  error: z.unknown().optional(),
  choices: z.array(z.object({ message: content, delta: content, finish_reason: z.string().nullish() })).nullish(),
  usage: z.object({ prompt_tokens: z.number().optional(), completion_tokens: z.number().optional() }).nullish(),
});

async function* partsOf(response: Response): AsyncGenerator<string> {
  if (response.body && response.headers.get("content-type")?.includes("text/event-stream")) {
    const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
    for await (const { data } of events) yield data;
  } else yield* [await response.text(), "[DONE]"];
}

function parsePart(data: string): z.infer<typeof partSchema> {
  try {
    return partSchema.parse(JSON.parse(data));
  } catch {
    throw new ProviderError("refused", "the answer is no chat completion; OPENAI_BASE_URL usually ends in /v1");
  }
}

async function gather(response: Response, onText: CompletionRequest["onText"], limit: number): Promise<Completion> {
  const completion: Completion = { text: "" };
  let hasEnded = false;
  for await (const data of partsOf(response)) {
    if (data === "[DONE]") return completion;
    const { error, choices, usage } = parsePart(data);
    // Gateways report an error inside a 200.
    if (error) throw httpError(Number(asSchema(error).code) || 502, data);
    const [choice] = choices ?? [];
    const piece = (choice?.delta ?? choice?.message)?.content ?? "";
    onText?.(piece);
    completion.text += piece;
    if (choice?.finish_reason === "length") completion.cutAt = limit;
    completion.inputTokens = usage?.prompt_tokens ?? completion.inputTokens;
    completion.outputTokens = usage?.completion_tokens ?? completion.outputTokens;
    hasEnded ||= Boolean(choice?.finish_reason);
  }
  if (!hasEnded) throw new ProviderError("busy", "the answer broke off");
  return completion;
}

export function createCompatible(settings: Settings): Provider | undefined {
  const { OPENAI_BASE_URL, OPENAI_MODEL: strong } = settings;
  if (!OPENAI_BASE_URL || !strong) return undefined;
  const { protocol, host } = new URL(OPENAI_BASE_URL);
  const refusedBy = new Map<string, Set<string>>();

  async function complete(request: CompletionRequest): Promise<Completion> {
    const { model, name, format, schema, outputTokens, signal, onText } = request;
    const refused = refusedBy.get(model) ?? new Set();
    const limit = outputTokens ?? settings.MODEL_OUTPUT_TOKENS ?? OUTPUT_TOKENS;
    const formats = { schema: { type: "json_schema", json_schema: { name, schema } }, json: { type: "json_object" } };
    const wanted = {
      model,
      messages: chatMessages(request),
      response_format: format === "text" ? undefined : formats[format],
      [refused.has("max_tokens") ? "max_completion_tokens" : "max_tokens"]: limit,
      // At 0 a model that thinks can go round in circles, so one that has run out of tokens gets the server's default.
      temperature: settings.MODEL_TEMPERATURE ?? (outputTokens ? undefined : 0),
      ...(onText && { stream: true, stream_options: { include_usage: true } }),
    };
    const body = Object.fromEntries(Object.entries(wanted).filter(([field]) => !refused.has(field)));
    try {
      return await gather(await postCompatible(settings, "/chat/completions", body, signal), onText, limit);
    } catch (error) {
      const complaint = error instanceof ProviderError && error.kind === "rejected" ? error.message : "";
      const named = DISPENSABLE.find((field) => body[field] !== undefined && complaint.includes(field));
      if (!named) throw error;
      refusedBy.set(model, refused.add(named));
      return complete(request);
    }
  }

  return {
    name: "openai",
    host,
    strong,
    fast: settings.OPENAI_MODEL_FAST ?? strong,
    points: /gemini|qwen3/i.test(strong) ? "thousandths" : "pixels",
    dialect: { requiresAll: false, closedOnly: false },
    showsSchema: false,
    mayCutPrompts: !settings.OPENAI_PROMPT_TOKENS,
    settings: { key: "OPENAI_API_KEY", model: "OPENAI_MODEL", url: "OPENAI_BASE_URL" },
    promptSize: () => sizeFrom(settings.OPENAI_PROMPT_TOKENS, protocol === "https:" ? LARGE_PROMPT : LOCAL_PROMPT),
    complete,
  };
}
