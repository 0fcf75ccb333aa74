import type { Settings } from "../../base/settings.ts";
import { estimateTokens } from "../../contract/tokens.ts";
import { type CompletionRequest, chatMessages, type Provider } from "./provider.ts";
import { errorIn, httpError } from "./provider-error.ts";

/** The free tier refuses a request whose prompt and allowed output pass 8,000 tokens, and Qwen's output 1,000. */
const TOKENS_PER_REQUEST = 7500;
const OUTPUT_TOKENS = 1500;
const QWEN_OUTPUT_TOKENS = 900;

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
  return {
    name: "groq",
    strong: settings.GROQ_MODEL ?? "openai/gpt-oss-120b",
    fast: settings.GROQ_MODEL_FAST ?? settings.GROQ_MODEL ?? "openai/gpt-oss-20b",
    seeing: settings.GROQ_MODEL_VISION ?? "qwen/qwen3.8-27b",
    points: "thousandths",
    dialect: { requiresAll: true, closedOnly: true },
    showsSchema: true,
    settings: { key: "GROQ_API_KEY", model: "GROQ_MODEL", url: "GROQ_BASE_URL" },
    async complete(request) {
      const { Groq, APIError } = await import("groq-sdk");
      // The SDK's own retries sleep through any Retry-After and cannot be stopped.
      const client = new Groq({ apiKey: settings.GROQ_API_KEY, baseURL, maxRetries: 0 });
      const { model, name, schema, signal } = request;
      try {
        // Never a stream: Groq does not combine one with a schema.
        const { choices, usage } = await client.chat.completions.create(
          {
            model,
            messages: chatMessages(request),
            response_format: schema
              ? { type: "json_schema", json_schema: { name, strict: true, schema } }
              : { type: "json_object" },
            ...tuning(request),
          },
          { signal, timeout: settings.MODEL_TIMEOUT_MS },
        );
        return {
          text: choices[0]?.message.content ?? "",
          isCut: choices[0]?.finish_reason === "length",
          inputTokens: usage?.prompt_tokens,
          outputTokens: usage?.completion_tokens,
        };
      } catch (error) {
        if (!(error instanceof APIError) || !error.status) throw error;
        const body = error.error ? JSON.stringify(error.error) : error.message;
        const { failed_generation: text } = errorIn(body);
        if (typeof text === "string") return { text };
        throw httpError(error.status, body, error.headers);
      }
    },
  };
}
