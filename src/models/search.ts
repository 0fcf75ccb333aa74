import { answerText, type GeminiSettings, tokensOf, withGemini } from "./providers/gemini-client.ts";
import type { Completion } from "./providers/provider.ts";
import type { SearchAnswer } from "./types.ts";

const INSTRUCTION = "Search the web for the user's query. Report what the results say, in at most 150 words.";

export function groundedSearch(
  settings: GeminiSettings,
  model: string,
  query: string,
  abortSignal: AbortSignal,
): Promise<SearchAnswer & Omit<Completion, "text">> {
  return withGemini(settings, async (models, { ThinkingLevel }) => {
    const response = await models.generateContent({
      model,
      contents: query,
      config: {
        systemInstruction: INSTRUCTION,
        tools: [{ googleSearch: {} }],
        thinkingConfig: { thinkingLevel: ThinkingLevel.LOW },
        automaticContinuation: false,
        abortSignal,
      },
    });
    const chunks = response.candidates?.[0]?.groundingMetadata?.groundingChunks ?? [];
    const sources = chunks.flatMap(({ web }) => (web?.uri ? [{ title: web.title ?? web.uri, url: web.uri }] : []));
    // With no source, the text is the model's memory and not a search result.
    return { answer: sources.length > 0 ? answerText(response) : "", sources, ...tokensOf(response) };
  });
}
