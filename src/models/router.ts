import { LegworkError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { costOf } from "../base/prices.ts";
import type { Settings } from "../base/settings.ts";
import { createCaller } from "./call.ts";
import { createEndpoints, type Endpoint, isBlind, schemaFor } from "./endpoint.ts";
import { BACKOFF_MS, type Candidate, firstAnswer } from "./failover.ts";
import { configuredProviders } from "./providers/index.ts";
import type { Provider } from "./providers/provider.ts";
import { roomOf, SMALL_PROMPT, sizeOf } from "./room.ts";
import { createSearch } from "./search.ts";
import type { ModelAnswer, ModelRequest, Models } from "./types.ts";

const NO_MODEL = "This needs a model. Set GEMINI_API_KEY, GROQ_API_KEY, or OPENAI_BASE_URL with OPENAI_MODEL.";

/** A page goes in, and a few actions come out. */
const USUAL_CALL = { inputTokens: 3000, outputTokens: 300 };

/**
 * A rank, lowest first. The worst is to lack vision, then a recent failure, then too little room.
 */
function handicap(endpoint: Endpoint, needsVision: boolean): number {
  const reasons = [
    needsVision && isBlind(endpoint),
    endpoint.demotedUntil > Date.now(),
    sizeOf(endpoint).most < Math.min(SMALL_PROMPT, endpoint.provider.promptSize(endpoint.model).most),
  ];
  return reasons.reduce((sum, applies) => sum * 2 + Number(applies), 0);
}

export function createModels(settings: Settings, log: Log, backoffMs: number[] = BACKOFF_MS): Models {
  const providers = configuredProviders(settings);
  const endpointOf = createEndpoints();
  const gemini = providers.find(({ name }) => name === "gemini");
  const search = gemini && createSearch(settings, gemini);

  const modelFor = (provider: Provider, { image, tier }: Pick<ModelRequest<unknown>, "image" | "tier">): string =>
    (image && provider.seeing) ?? provider[tier];

  /** By MODEL_ORDER or, with MODEL_PREFER=cheapest, by what a usual call would cost. Those with no price come last. */
  function preferred(request: Pick<ModelRequest<unknown>, "image" | "tier">): Provider[] {
    if (settings.MODEL_PREFER === "order") return providers;
    const priceOf = (provider: Provider): number =>
      costOf(settings.MODEL_PRICES, { provider: provider.name, model: modelFor(provider, request), ...USUAL_CALL }) ??
      Number.MAX_VALUE;
    return providers.toSorted((a, b) => priceOf(a) - priceOf(b));
  }

  function candidateOf<Reply>(provider: Provider, request: ModelRequest<Reply>): Candidate<ModelAnswer<Reply>> {
    const on = (model: string): Candidate<ModelAnswer<Reply>> => {
      const endpoint = endpointOf(provider, model);
      return { endpoint, call: createCaller(request, endpoint, settings) };
    };
    const model = modelFor(provider, request);
    if (request.image && provider.seeing) return on(model);
    // Quotas and overloads are per model, so the other tier may still answer.
    const other = [provider.strong, provider.fast].find((id) => id !== model);
    if (!other) return on(model);
    const isDemoted = (id: string): boolean => endpointOf(provider, id).demotedUntil > Date.now();
    const [first, second] = isDemoted(model) && !isDemoted(other) ? [other, model] : [model, other];
    return { ...on(first), standIn: () => on(second) };
  }

  async function ask<Reply>(request: ModelRequest<Reply>): Promise<ModelAnswer<Reply>> {
    if (providers.length === 0) throw new LegworkError("model_required", NO_MODEL);
    request.beforeCall?.();
    const needsVision = request.image !== undefined;
    const handicapOf = (provider: Provider): number =>
      handicap(endpointOf(provider, modelFor(provider, request)), needsVision);
    const candidates = preferred(request)
      .toSorted((a, b) => handicapOf(a) - handicapOf(b))
      .map((provider) => candidateOf(provider, request));
    return firstAnswer(candidates, { signal: request.signal, log, backoffMs });
  }

  return {
    get providers(): Models["providers"] {
      return providers.map((provider) => {
        const { name, strong, fast, seeing } = provider;
        const vision = (seeing ? [seeing] : [strong, fast]).some((model) => !isBlind(endpointOf(provider, model)));
        return { name, strong, fast, vision };
      });
    },
    ask,
    roomBeside(jsonSchema, taskTokens) {
      const [first] = preferred({ tier: "strong" });
      const endpoint = first && endpointOf(first, first.strong);
      return endpoint ? roomOf(endpoint, taskTokens) - schemaFor(endpoint, jsonSchema).tokens : 0;
    },
    get search() {
      return search?.isRefused() ? undefined : search?.ask;
    },
  };
}
