import type { Settings } from "../base/settings.ts";
import { chosenEmbeddings } from "./embedders/index.ts";
import { configuredProviders } from "./providers/index.ts";
import type { Provider } from "./providers/provider.ts";

/** Says where tasks and pages will be sent, so that a key which was set for another program is no surprise. */
export function describeDestinations(settings: Settings): string[] {
  const providers = configuredProviders(settings);
  const [first, ...others] = providers.map(({ name, strong, host }) => `${name} (${strong} at ${host})`);
  if (!first) return ["No model is configured, so only literal tasks and recipes will run."];
  const hostOf = (name: string): Provider["host"] | undefined => providers.find((each) => each.name === name)?.host;
  const embedsAt = hostOf(chosenEmbeddings(settings));
  const searchesAt = settings.SERPAPI_KEY || settings.SEARXNG_URL ? undefined : hostOf("gemini");
  const alias = settings.geminiAlias;
  return [
    `Pages go to ${first}${others.length > 0 ? `, and if that fails to ${others.join(", then ")}` : ""}.`,
    embedsAt && `Pages' text also goes to ${embedsAt}, for embeddings.`,
    searchesAt && `Web searches go to ${searchesAt}.`,
    alias && `Gemini's key was found in ${alias}. To send nothing to Google, set MODEL_ORDER without gemini.`,
  ].filter((line) => typeof line === "string");
}
