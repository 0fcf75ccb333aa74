import type { Log } from "../../base/log.ts";
import type { Settings } from "../../base/settings.ts";
import { configuredProviders } from "../providers/index.ts";
import type { Embedder } from "../types.ts";
import { compatibleEmbedder, geminiEmbedder } from "./hosted.ts";
import { localEmbedder } from "./local.ts";
import { downloadModel, hasRuntime, missingFiles, modelFolder, RUNTIME } from "./local-files.ts";

/**
 * The best embeddings that need no download. A chat server may have none, so it counts only if
 * EMBEDDINGS_MODEL is set.
 */
function bestAvailable(settings: Settings): Settings["EMBEDDINGS"] {
  const providers = configuredProviders(settings);
  const isGeminiWanted = providers.some(
    ({ name, isLastResort }) => name === "gemini" && (!isLastResort || providers.length === 1),
  );
  if (isGeminiWanted) return "gemini";
  if (settings.OPENAI_BASE_URL && settings.EMBEDDINGS_MODEL) return "openai";
  return missingFiles(modelFolder(settings.DATA_DIR)).length === 0 && hasRuntime() ? "local" : "off";
}

export const chosenEmbeddings = (settings: Settings): Settings["EMBEDDINGS"] =>
  settings.EMBEDDINGS === "auto" ? bestAvailable(settings) : settings.EMBEDDINGS;

function need(present: unknown, what: string): void {
  if (!present) throw new Error(`Wrong settings: that choice of EMBEDDINGS needs ${what}.`);
}

/** Undefined means recall by keyword alone. Throws if EMBEDDINGS names something that cannot work. */
export async function createEmbedder(settings: Settings, log: Log): Promise<Embedder | undefined> {
  switch (chosenEmbeddings(settings)) {
    case "gemini":
      need(settings.GEMINI_API_KEY, "GEMINI_API_KEY");
      return geminiEmbedder(settings, settings.EMBEDDINGS_MODEL);
    case "openai":
      need(settings.OPENAI_BASE_URL, "OPENAI_BASE_URL");
      return compatibleEmbedder(settings, settings.EMBEDDINGS_MODEL);
    case "local": {
      need(hasRuntime(), `its runtime: run \`bun add ${RUNTIME}\``);
      const folder = modelFolder(settings.DATA_DIR);
      if (missingFiles(folder).length > 0) log.info(`Downloading the embedding model (24 MB) to ${folder}`);
      await downloadModel(folder, settings.HF_ENDPOINT);
      return localEmbedder(folder);
    }
    default:
      log.info("No embeddings are set, so memory is recalled by keyword alone.");
      return undefined;
  }
}
