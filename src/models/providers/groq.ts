import type { Settings } from "../../base/settings.ts";
import { estimateTokens } from "../../contract/tokens.ts";
import { LARGE_PROMPT, SMALL_PROMPT, sizeFrom } from "../room.ts";
import { type CompletionRequest, chatMessages, type Provider } from "./provider.ts";
import { errorIn, httpError } from "./provider-error.ts";

/** The free tier refuses a request whose prompt and allowed output pass 8,000 tokens, and Qwen's output 1,000. */
const TOKENS_PER_REQUEST = 7500;
const OUTPUT_TOKENS = 1500;
const QWEN_OUTPUT_TOKENS = 900;
const FREE_PROMPT = { usual: SMALL_PROMPT, most: SMALL_PROMPT };
/** A key that may send this many tokens a minute can afford a few large prompts in one. */
const PAID_TOKENS_PER_MINUTE = 100_000;

function tuning({ model, name, system, user, schema }: CompletionRequest): {
  max_completion_tokens: number;
  reasoning_effort?: "none" | "low";
} {
  if (model.startsWith("qwen/")) return { max_completion_tokens: QWEN_OUTPUT_TOKENS, reasoning_effort: "none" };
  const spare = name === "extraction" ? TOKENS_PER_REQUEST - estimateTokens(system + user + JSON.stringify(schema)) : 0;
  const max_completion_tokens = Math.max(OUTPUT_TOKENS, spare);
  return model.includes("gpt-oss") ? { max_completion_tokens, reasoning_effort: "low" } : { max_completion_tokens };
}

export function createGroq(settings: Settings): Provider | undefined {
  if (!settings.GROQ_API_KEY) return undefined;
  // The SDK adds this path itself, and Groq's documentation shows the address with it.
  const baseURL = settings.GROQ_BASE_URL?.replace(/(\/openai\/v1)?\/?$/, "") ?? "https://api.groq.com";
  const paidModels = new Set<string>();
  return {
    name: "groq",
    host: new URL(baseURL).host,
    strong: settings.GROQ_MODEL ?? "openai/gpt-oss-120b",
    fast: settings.GROQ_MODEL_FAST ?? settings.GROQ_MODEL ?? "openai/gpt-oss-20b",
    seeing: settings.GROQ_MODEL_VISION ?? "qwen/qwen3.8-27b",
    points: "thousandths",
    dialect: { requiresAll: true, closedOnly: true },
    showsSchema: true,
    settings: { key: "GROQ_API_KEY", model: "GROQ_MODEL", url: "GROQ_BASE_URL" },
    promptSize: (model) => sizeFrom(settings.GROQ_PROMPT_TOKENS, paidModels.has(model) ? LARGE_PROMPT : FREE_PROMPT),
    async complete(request) {
      const { Groq, APIError } = await import("groq-sdk");
      // The SDK's own retries sleep through any Retry-After and cannot be stopped.
      const client = new Groq({ apiKey: settings.GROQ_API_KEY, baseURL, maxRetries: 0 });
      const { model, name, format, schema, signal } = request;
      const tuned = tuning(request);
      const limit = request.outputTokens ?? settings.MODEL_OUTPUT_TOKENS ?? tuned.max_completion_tokens;
      const plainFormat = format === "json" ? ({ type: "json_object" } as const) : undefined;
      try {
        // Never a stream: Groq does not combine one with a schema.
        const sent = client.chat.completions.create(
          {
            model,
            messages: chatMessages(request),
            response_format: schema
              ? { type: "json_schema", json_schema: { name, strict: true, schema } }
              : plainFormat,
            ...tuned,
            max_completion_tokens: limit,
            temperature: settings.MODEL_TEMPERATURE,
          },
          { signal, timeout: settings.MODEL_TIMEOUT_MS },
        );
        const { data, response } = await sent.withResponse();
        if (Number(response.headers.get("x-ratelimit-limit-tokens")) >= PAID_TOKENS_PER_MINUTE) paidModels.add(model);
        const { choices, usage } = data;
        return {
          text: choices[0]?.message.content ?? "",
          cutAt: choices[0]?.finish_reason === "length" ? limit : undefined,
          inputTokens: usage?.prompt_tokens,
          outputTokens: usage?.completion_tokens,
        };
      } catch (error) {
        if (!(error instanceof APIError) || !error.status) throw error;
        const body = error.error ? JSON.stringify(error.error) : error.message;
        const { failed_generation: text } = errorIn(body);
        if (typeof text === "string") return { text, cutAt: /max completion tokens/.test(body) ? limit : undefined };
        throw httpError(error.status, body, error.headers);
      }
    },
  };
}
