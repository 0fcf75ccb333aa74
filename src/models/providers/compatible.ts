import { EventSourceParserStream } from "eventsource-parser/stream";
import { z } from "zod";
import type { Settings } from "../../base/settings.ts";
import { asSchema } from "../schema/nodes.ts";
import { postCompatible } from "./compatible-client.ts";
import { type Completion, type CompletionRequest, chatMessages, type Provider } from "./provider.ts";
import { httpError, ProviderError } from "./provider-error.ts";

const MAX_OUTPUT_TOKENS = 4096;
/** Local servers need these, and some hosted models refuse them by name. */
const DISPENSABLE = ["max_tokens", "temperature", "stream_options"];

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

async function gather(response: Response, onText: CompletionRequest["onText"]): Promise<Completion> {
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
    completion.isCut ||= choice?.finish_reason === "length";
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
  const refused = new Set<string>();

  async function complete(request: CompletionRequest): Promise<Completion> {
    const { model, name, schema, signal, onText } = request;
    const wanted = {
      model,
      messages: chatMessages(request),
      response_format: schema ? { type: "json_schema", json_schema: { name, schema } } : { type: "json_object" },
      max_tokens: MAX_OUTPUT_TOKENS,
      temperature: 0,
      ...(onText && { stream: true, stream_options: { include_usage: true } }),
    };
    const body = Object.fromEntries(Object.entries(wanted).filter(([field]) => !refused.has(field)));
    try {
      return await gather(await postCompatible(settings, "/chat/completions", body, signal), onText);
    } catch (error) {
      const complaint = error instanceof ProviderError && error.trouble === "rejected" ? error.message : "";
      const named = DISPENSABLE.find((field) => field in body && complaint.includes(field));
      if (!named) throw error;
      refused.add(named);
      return complete(request);
    }
  }

  return {
    name: "openai",
    strong,
    fast: settings.OPENAI_MODEL_FAST ?? strong,
    points: /gemini|qwen3/i.test(strong) ? "thousandths" : "pixels",
    dialect: { requiresAll: false, closedOnly: false },
    showsSchema: false,
    settings: { key: "OPENAI_API_KEY", model: "OPENAI_MODEL", url: "OPENAI_BASE_URL" },
    complete,
  };
}
