import { LegworkError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import type { Settings } from "../base/settings.ts";
import { attempt } from "./attempt.ts";
import { createEndpoints, type Endpoint, MAX_PROMPT_TOKENS, roomOf } from "./endpoint.ts";
import { createExchange } from "./exchange.ts";
import { BACKOFF_MS, type Candidate, firstAnswer } from "./failover.ts";
import { configuredProviders } from "./providers/index.ts";
import type { Provider } from "./providers/provider.ts";
import { groundedSearch } from "./search.ts";
import type { Metering, ModelAnswer, ModelRequest, Models, SearchAnswer } from "./types.ts";

const NO_MODEL = "This needs a model. Set GEMINI_API_KEY, GROQ_API_KEY, or OPENAI_BASE_URL with OPENAI_MODEL.";

/** How far down the order of preference an endpoint moves: it cannot see, failed lately, or takes less text. */
function handicap(endpoint: Endpoint, needsVision: boolean): number {
  const reasons = [
    needsVision && endpoint.isBlind,
    endpoint.doubtedUntil > Date.now(),
    roomOf(endpoint) < MAX_PROMPT_TOKENS,
  ];
  return reasons.reduce((sum, applies) => sum * 2 + Number(applies), 0);
}

export function createModels(settings: Settings, log: Log, backoffMs: number[] = BACKOFF_MS): Models {
  const providers = configuredProviders(settings);
  const endpointOf = createEndpoints();
  const gemini = providers.find(({ name }) => name === "gemini");

  function candidateOf<Reply>(provider: Provider, request: ModelRequest<Reply>): Candidate<ModelAnswer<Reply>> {
    const on = (model: string): Candidate<ModelAnswer<Reply>> => {
      const endpoint = endpointOf(provider, model);
      return { endpoint, call: createExchange(request, endpoint, settings) };
    };
    if (request.image && provider.seeing) return on(provider.seeing);
    const model = provider[request.tier];
    // Quotas are per model, so the other tier's may have some left.
    const other = [provider.strong, provider.fast].find((id) => id !== model);
    return other ? { ...on(model), standIn: () => on(other) } : on(model);
  }

  async function ask<Reply>(request: ModelRequest<Reply>): Promise<ModelAnswer<Reply>> {
    if (providers.length === 0) throw new LegworkError("model_required", NO_MODEL);
    request.beforeCall?.();
    const needsVision = request.image !== undefined;
    const candidates = providers
      .map((provider) => candidateOf(provider, request))
      .sort((a, b) => handicap(a.endpoint, needsVision) - handicap(b.endpoint, needsVision));
    return firstAnswer(candidates, { signal: request.signal, log, backoffMs });
  }

  async function search(provider: Provider, query: string, metering: Metering): Promise<SearchAnswer> {
    const { signal } = metering;
    const model = provider.fast;
    async function call(): Promise<SearchAnswer> {
      const started = performance.now();
      const found = await attempt(settings, signal, (limit) => groundedSearch(settings, model, query, limit));
      const { answer, sources, inputTokens = 0, outputTokens = 0 } = found;
      const durationMs = Math.round(performance.now() - started);
      metering.onCall?.({ provider: provider.name, model, purpose: "search", inputTokens, outputTokens, durationMs });
      return { answer, sources };
    }
    metering.beforeCall?.();
    return firstAnswer([{ endpoint: endpointOf(provider, model), call }], { signal, log, backoffMs });
  }

  return {
    get providers(): Models["providers"] {
      return providers.map((provider) => {
        const { name, strong, fast, seeing } = provider;
        const vision = (seeing ? [seeing] : [strong, fast]).some((model) => !endpointOf(provider, model).isBlind);
        return { name, strong, fast, vision };
      });
    },
    ask,
    search: gemini && ((query, metering) => search(gemini, query, metering)),
  };
}
