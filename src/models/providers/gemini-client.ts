import type { GenerateContentResponse, GoogleGenAI } from "@google/genai";
import type { Settings } from "../../base/settings.ts";
import type { Completion } from "./provider.ts";
import { httpError } from "./provider-error.ts";

export type GeminiSettings = Pick<Settings, "GEMINI_API_KEY" | "GOOGLE_GEMINI_BASE_URL">;
type Sdk = typeof import("@google/genai");

/** Runs a call on the SDK, which is loaded on first use to keep a server without Gemini small. */
export async function withGemini<Result>(
  { GEMINI_API_KEY: apiKey, GOOGLE_GEMINI_BASE_URL: baseUrl }: GeminiSettings,
  call: (models: GoogleGenAI["models"], sdk: Sdk) => Promise<Result>,
): Promise<Result> {
  const sdk = await import("@google/genai");
  // Without `vertexai: false`, the environment can turn the client to Google Cloud's default credentials.
  const client = new sdk.GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl } });
  try {
    return await call(client.models, sdk);
  } catch (error) {
    throw error instanceof sdk.ApiError ? httpError(error.status, error.message) : error;
  }
}

export function answerText({ candidates }: GenerateContentResponse): string {
  const parts = candidates?.[0]?.content?.parts ?? [];
  return parts.map(({ text = "", thought }) => (thought ? "" : text)).join("");
}

/** Thinking is billed as output, and what a tool fetched as input. */
export function tokensOf({ usageMetadata: usage }: GenerateContentResponse): Omit<Completion, "text"> {
  if (!usage) return {};
  return {
    inputTokens: (usage.promptTokenCount ?? 0) + (usage.toolUsePromptTokenCount ?? 0),
    outputTokens: (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
  };
}
