import type { GenerateContentResponse } from "@google/genai";
import type { Settings } from "../../base/settings.ts";
import { LARGE_PROMPT, sizeFrom } from "../room.ts";
import { answerText, tokensOf, withGemini } from "./gemini-client.ts";
import type { Completion, CompletionRequest, Provider } from "./provider.ts";
import { ProviderError } from "./provider-error.ts";

/** Thinking counts against this, so a small cap gives empty answers. */
const OUTPUT_TOKENS = 16_384;

async function gather(
  chunks: AsyncIterable<GenerateContentResponse> | GenerateContentResponse[],
  onText: CompletionRequest["onText"],
  limit: number,
): Promise<Completion> {
  const completion: Completion = { text: "" };
  let ending: string | undefined;
  for await (const chunk of chunks) {
    const piece = answerText(chunk);
    onText?.(piece);
    Object.assign(completion, tokensOf(chunk), { text: completion.text + piece });
    ending = chunk.promptFeedback?.blockReason ?? chunk.candidates?.[0]?.finishReason ?? ending;
  }
  // The SDK throws neither for a stream that just ends nor for a blocked prompt.
  if (!ending) throw new ProviderError("busy", "the answer broke off");
  if (ending === "MAX_TOKENS" || ending === "CONTINUATION") return { ...completion, cutAt: limit };
  if (ending !== "STOP") throw new ProviderError("refused", `it declined to answer (${ending})`);
  return completion;
}

export function createGemini(settings: Settings): Provider | undefined {
  if (!settings.GEMINI_API_KEY) return undefined;
  return {
    name: "gemini",
    host: URL.parse(settings.GOOGLE_GEMINI_BASE_URL ?? "")?.host ?? "generativelanguage.googleapis.com",
    isLastResort: settings.geminiAlias !== undefined,
    strong: settings.GEMINI_MODEL ?? "gemini-4-hydrogen",
    fast: settings.GEMINI_MODEL_FAST ?? settings.GEMINI_MODEL ?? "gemini-3.5-flash-lite",
    points: "thousandths",
    dialect: { requiresAll: false, closedOnly: true },
    showsSchema: true,
    settings: { key: "GEMINI_API_KEY", model: "GEMINI_MODEL", url: "GOOGLE_GEMINI_BASE_URL" },
    promptSize: () => sizeFrom(settings.GEMINI_PROMPT_TOKENS, LARGE_PROMPT),
    complete: ({ model, name, system, user, image, format, schema, outputTokens, signal, onText }) =>
      withGemini(settings, async (models, { ThinkingLevel }) => {
        const picture = image ? [{ inlineData: { mimeType: image.type, data: image.bytes.toBase64() } }] : [];
        const maxOutputTokens = outputTokens ?? settings.MODEL_OUTPUT_TOKENS ?? OUTPUT_TOKENS;
        const request = {
          model,
          contents: [{ role: "user", parts: [{ text: user }, ...picture] }],
          config: {
            systemInstruction: system,
            responseMimeType: format === "text" ? undefined : "application/json",
            responseJsonSchema: schema && { title: name, ...schema },
            thinkingConfig: { thinkingLevel: ThinkingLevel.LOW },
            maxOutputTokens,
            temperature: settings.MODEL_TEMPERATURE,
            automaticContinuation: false,
            abortSignal: signal,
          },
        };
        const chunks = onText ? await models.generateContentStream(request) : [await models.generateContent(request)];
        return gather(chunks, onText, maxOutputTokens);
      }),
  };
}
