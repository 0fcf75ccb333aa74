import { z } from "zod";
import type { Settings } from "../base/settings.ts";
import { explain } from "./attempt.ts";
import { createCaller } from "./call.ts";
import { createEndpoints, type Endpoint } from "./endpoint.ts";
import { configuredProviders } from "./providers/index.ts";
import { ProviderError } from "./providers/provider-error.ts";
import type { ModelRequest } from "./types.ts";

export interface Probe {
  provider: string;
  model: string;
  ok: boolean;
  message: string;
  takes: ("text" | "pictures")[];
}

function inputsOf({ provider: { strong, fast, seeing }, model }: Endpoint): Probe["takes"] {
  const takesText = model === strong || model === fast;
  const takesPictures = (seeing ?? model) === model;
  return [...(takesText ? ["text" as const] : []), ...(takesPictures ? ["pictures" as const] : [])];
}

async function probe(endpoint: Endpoint, settings: Settings): Promise<Probe> {
  const { provider, model } = endpoint;
  const started = performance.now();
  let hasAnswered = false;
  const request: ModelRequest<unknown> = {
    name: "verdict",
    tier: "fast",
    reply: z.object({ ok: z.boolean(), reason: z.string() }),
    prompt: () => ({
      system: "This is a connection test.",
      user: 'Reply with the JSON {"ok": true, "reason": "ready"}.',
    }),
    signal: new AbortController().signal,
    onCall() {
      hasAnswered = true;
    },
  };
  const found = (ok: boolean, message: string): Probe => ({
    provider: provider.name,
    model,
    ok,
    message,
    takes: inputsOf(endpoint),
  });
  try {
    await createCaller(request, endpoint, settings)();
    return found(true, `answered in ${Math.round(performance.now() - started)} ms`);
  } catch (error) {
    if (!(error instanceof ProviderError)) throw error;
    if (hasAnswered) return found(true, "answered, but not in the shape asked for; it may be too weak for tasks");
    return found(false, explain(error, provider.settings));
  }
}

/** One tiny call to each model of each configured provider, with no retries. */
export function probeModels(settings: Settings): Promise<Probe[]> {
  const endpointOf = createEndpoints();
  const endpoints = configuredProviders(settings).flatMap((provider) =>
    [...new Set([provider.strong, provider.fast, provider.seeing ?? provider.fast])].map((model) =>
      endpointOf(provider, model),
    ),
  );
  return Promise.all(endpoints.map((endpoint) => probe(endpoint, settings)));
}
