import { join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { Tokenizer } from "@huggingface/tokenizers";
import { FILES, RUNTIME } from "./local-files.ts";
import { normalized } from "./vectors.ts";

/** The model was trained on no more. */
const MAX_TOKENS = 256;
const MAX_CHARACTERS = MAX_TOKENS * 10;

const { env, InferenceSession, Tensor }: typeof import("onnxruntime-common") = await import(RUNTIME);
env.wasm.numThreads = 1;
const tokenizer = new Tokenizer(await Bun.file(join(workerData, FILES.tokenizer)).json(), {});
const session = await InferenceSession.create(await Bun.file(join(workerData, FILES.weights)).bytes());

async function embed(text: string): Promise<Float32Array> {
  const all: number[] = tokenizer.encode(text.slice(0, MAX_CHARACTERS)).ids;
  const ids = all.toSpliced(MAX_TOKENS - 1, Math.max(0, all.length - MAX_TOKENS));
  const row = (values: number[]) => new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
  const { last_hidden_state: states } = await session.run({
    input_ids: row(ids),
    attention_mask: row(ids.map(() => 1)),
    token_type_ids: row(ids.map(() => 0)),
  });
  if (!(states?.data instanceof Float32Array)) throw new Error("the model gave no hidden states");
  const sums = new Float32Array(states.data.length / ids.length);
  for (const [at, value] of states.data.entries()) sums[at % sums.length] = (sums[at % sums.length] ?? 0) + value;
  return normalized(sums);
}

parentPort?.on("message", async (text: string) => parentPort?.postMessage(await embed(text)));
