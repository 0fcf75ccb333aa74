import type { Settings } from "../../base/settings.ts";
import { createCompatible } from "./compatible.ts";
import { createGemini } from "./gemini.ts";
import { createGroq } from "./groq.ts";
import type { Provider } from "./provider.ts";

const FACTORIES = [createGemini, createGroq, createCompatible];

/** The providers that have their settings, in the order of preference. */
export function configuredProviders(settings: Settings): Provider[] {
  const providers = FACTORIES.flatMap((create) => create(settings) ?? []);
  return [...new Set(settings.MODEL_ORDER)]
    .flatMap((name) => providers.filter((provider) => provider.name === name))
    .sort((a, b) => Number(a.isLastResort ?? false) - Number(b.isLastResort ?? false));
}
