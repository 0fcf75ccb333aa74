import { z } from "zod";
import { LegworkError } from "../../base/errors.ts";
import type { Settings } from "../../base/settings.ts";
import { attempt, explain } from "../attempt.ts";
import { postCompatible } from "../providers/compatible-client.ts";
import { withGemini } from "../providers/gemini-client.ts";
import type { Provider } from "../providers/provider.ts";
import { ProviderError } from "../providers/provider-error.ts";
import type { Embedder } from "../types.ts";
import { normalized } from "./vectors.ts";

const MAX_BATCH = 100;
const GEMINI_DIMENSIONS = 768;

const embeddingsSchema = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()) })),
});

interface Service extends Omit<Provider["settings"], "model"> {
  model: string;
  maxCharacters: number;
  embedBatch(texts: string[], signal: AbortSignal): Promise<number[][]>;
}

function hostedEmbedder(settings: Settings, service: Service): Embedder {
  async function embedBatch(texts: string[], signal: AbortSignal): Promise<Float32Array[]> {
    const inputs = texts.map((text) => text.slice(0, service.maxCharacters).toWellFormed() || " ");
    const vectors = (await service.embedBatch(inputs, signal)).filter(({ length }) => length > 0);
    if (vectors.length === texts.length) return vectors.map(normalized);
    throw new ProviderError("refused", `${vectors.length} vectors came back for ${texts.length} texts`);
  }

  return {
    model: service.model,
    async embed(texts, signal) {
      const vectors: Float32Array[] = [];
      try {
        for (let start = 0; start < texts.length; start += MAX_BATCH) {
          const batch = texts.slice(start, start + MAX_BATCH);
          vectors.push(...(await attempt(settings, signal, (limit) => embedBatch(batch, limit))));
        }
      } catch (error) {
        if (!(error instanceof ProviderError)) throw error;
        const advice = explain(error, { ...service, model: "EMBEDDINGS_MODEL" });
        throw new LegworkError("model_failed", `Embeddings (${service.model}): ${advice}`);
      }
      return vectors;
    },
    async close() {},
  };
}

export function geminiEmbedder(settings: Settings, model = "gemini-embedding-2"): Embedder {
  return hostedEmbedder(settings, {
    model,
    key: "GEMINI_API_KEY",
    url: "GOOGLE_GEMINI_BASE_URL",
    maxCharacters: 2000,
    embedBatch: (texts, abortSignal) =>
      withGemini(settings, async (models) => {
        // A list of plain strings would be merged into one input.
        const contents = texts.map((text) => ({ parts: [{ text }] }));
        const config = { outputDimensionality: GEMINI_DIMENSIONS, abortSignal };
        const { embeddings = [] } = await models.embedContent({ model, contents, config });
        return embeddings.map(({ values = [] }) => values);
      }),
  });
}

export function compatibleEmbedder(settings: Settings, model = "text-embedding-3-small"): Embedder {
  return hostedEmbedder(settings, {
    model,
    key: "OPENAI_API_KEY",
    url: "OPENAI_BASE_URL",
    // By default llama.cpp takes 512 tokens an input.
    maxCharacters: 1200,
    async embedBatch(input, signal) {
      const response = await postCompatible(settings, "/embeddings", { model, input }, signal);
      const { data } = embeddingsSchema.parse(await response.json());
      return data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding);
    },
  });
}
