import { existsSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";

export const LOCAL_MODEL = "all-MiniLM-L6-v2";
/** At 145 MB it is not a dependency: whoever wants local embeddings installs it. */
export const RUNTIME = "onnxruntime-web";
export const FILES = { weights: "onnx/model_quantized.onnx", tokenizer: "tokenizer.json" };
const DOWNLOAD_TIMEOUT_MS = 300_000;

export const modelFolder = (dataDir: string): string => join(dataDir, "models", LOCAL_MODEL);

export const missingFiles = (folder: string): string[] =>
  Object.values(FILES).filter((file) => !existsSync(join(folder, file)));

export function hasRuntime(): boolean {
  try {
    return Boolean(Bun.resolveSync(RUNTIME, import.meta.dir));
  } catch {
    return false;
  }
}

export async function downloadModel(folder: string, hub = "https://huggingface.co"): Promise<void> {
  for (const file of missingFiles(folder)) {
    const url = `${hub.replace(/\/$/, "")}/Xenova/${LOCAL_MODEL}/resolve/main/${file}`;
    const path = join(folder, file);
    try {
      const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      await Bun.write(`${path}.part`, await response.bytes());
      await rename(`${path}.part`, path);
    } catch (error) {
      throw new Error(`EMBEDDINGS=local could not download ${url} (${messageOf(error)}). Save it as ${path} yourself.`);
    }
  }
}
