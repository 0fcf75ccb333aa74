import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { unlessAborted } from "../../base/deadline.ts";
import { LegworkError, messageOf } from "../../base/errors.ts";
import { createTurns } from "../../base/turns.ts";
import type { Embedder } from "../types.ts";
import { LOCAL_MODEL } from "./local-files.ts";

/** Runs the model on a thread of its own, which starts on first use and again after a failure. */
export function localEmbedder(folder: string): Embedder {
  const inTurn = createTurns();
  const closed = new AbortController();
  let worker: Worker | undefined;

  async function embedOne(text: string, signal: AbortSignal | undefined): Promise<Float32Array> {
    signal?.throwIfAborted();
    try {
      closed.signal.throwIfAborted();
      worker ??= new Worker(new URL("./local-worker.ts", import.meta.url), { workerData: folder });
      worker.postMessage(text);
      const [vector] = await once(worker, "message", { signal: closed.signal });
      return vector;
    } catch (error) {
      await worker?.terminate();
      worker = undefined;
      throw new LegworkError("model_failed", `Embeddings (${LOCAL_MODEL}, in ${folder}) failed: ${messageOf(error)}`);
    }
  }

  return {
    model: LOCAL_MODEL,
    async embed(texts, signal) {
      const vectors: Float32Array[] = [];
      // A turn for each text, so that one run's long page does not hold up another's query.
      for (const text of texts) {
        const turn = inTurn(() => embedOne(text, signal));
        vectors.push(await unlessAborted(turn, signal));
      }
      return vectors;
    },
    async close() {
      closed.abort();
      await worker?.terminate();
    },
  };
}
