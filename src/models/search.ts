import { LegworkError } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { attempt } from "./attempt.ts";
import { answerText, type GeminiSettings, tokensOf, withGemini } from "./providers/gemini-client.ts";
import type { Completion, Provider } from "./providers/provider.ts";
import { ProviderError } from "./providers/provider-error.ts";
import type { Metering, SearchAnswer } from "./types.ts";

const INSTRUCTION = "Search the web for the user's query. Report what the results say, in at most 150 words.";
const REFUSED_FOR_MS = 3_600_000;

function groundedSearch(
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

interface Search {
  /** One try, since a run can go on without it. Throws `unavailable`. */
  ask(query: string, metering: Metering): Promise<SearchAnswer>;
  isRefused(): boolean;
}

export function createSearch(settings: Settings, { name: provider, fast: model }: Provider): Search {
  let refusedUntil = 0;

  function explainFailure(error: unknown): never {
    if (!(error instanceof ProviderError)) throw error;
    const { kind, hints, message } = error;
    // A free key has no grounding, which Google reports as a rate limit with no time to wait.
    const isTransient = kind === "busy" || kind === "unreachable";
    if (!isTransient) refusedUntil = Date.now() + (hints.retryAfterMs ?? REFUSED_FOR_MS);
    const advice = isTransient ? "" : " A free key has none: set SERPAPI_KEY or SEARXNG_URL.";
    throw new LegworkError("unavailable", `Gemini's web search failed (${message.slice(0, 120)}).${advice}`);
  }

  return {
    isRefused: () => refusedUntil > Date.now(),
    async ask(query, { signal, beforeCall, onCall }) {
      beforeCall?.();
      const started = performance.now();
      const asking = attempt(settings, signal, (limit) => groundedSearch(settings, model, query, limit));
      const { answer, sources, inputTokens = 0, outputTokens = 0 } = await asking.catch(explainFailure);
      const durationMs = Math.round(performance.now() - started);
      onCall?.({ provider, model, purpose: "search", inputTokens, outputTokens, durationMs });
      return { answer, sources };
    },
  };
}
