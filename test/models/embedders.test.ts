import { afterAll, describe, expect, test } from "bun:test";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createLog } from "../../src/base/log.ts";
import { createEmbedder } from "../../src/models/embedders/index.ts";
import { localEmbedder } from "../../src/models/embedders/local.ts";
import { hasRuntime } from "../../src/models/embedders/local-files.ts";
import { startModelWire, wireError } from "../support/model-wire.ts";
import { settingsWith } from "./asking.ts";

const DATA_DIR = mkdtempSync(join(tmpdir(), "legwork-embedders-"));
afterAll(() => rmSync(DATA_DIR, { recursive: true }));

function embedderWith(values) {
  const settings = settingsWith({ DATA_DIR, ...values });
  return createEmbedder(settings, createLog(settings));
}

const vectorOf = (text) => [Number(text), 1];
const answer = ({ body }) =>
  Response.json(
    body.requests
      ? { embeddings: body.requests.map(({ content }) => ({ values: vectorOf(content.parts[0].text) })) }
      : { data: body.input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse() },
  );

test.each(["gemini", "openai"])("%s gives each text its own unit vector, 100 a request", async (provider) => {
  using wire = startModelWire(answer);
  const embedder = await embedderWith({ ...wire.settings[provider], EMBEDDINGS: provider });
  const numbers = Array.from({ length: 150 }, (_, index) => index);
  const vectors = await embedder.embed(numbers.map(String));
  expect(vectors.map(([a, b]) => Math.round(a / b))).toEqual(numbers);
  expect(Math.hypot(...vectors[9])).toBeCloseTo(1);
  expect(wire.calls).toHaveLength(2);
});

test("a failure names the setting to mend", async () => {
  using wire = startModelWire(() => wireError(404, "no such model"));
  const embedder = await embedderWith({ ...wire.settings.openai, EMBEDDINGS_MODEL: "nomic" });
  await expect(embedder.embed(["a"])).rejects.toThrow("EMBEDDINGS_MODEL");
  await expect(embedderWith({ EMBEDDINGS: "gemini" })).rejects.toThrow("GEMINI_API_KEY");
});

test("auto takes what is at hand, and never downloads", async () => {
  using wire = startModelWire(answer);
  expect((await embedderWith(wire.settings.gemini)).model).toBe("gemini-embedding-2");
  expect(await embedderWith(wire.settings.openai)).toBeUndefined();
  expect(existsSync(join(DATA_DIR, "models"))).toBe(false);
});

test("a local model that will not load is an error, not a hang", async () => {
  const embedder = localEmbedder(DATA_DIR);
  await expect(embedder.embed(["a"])).rejects.toThrow("all-MiniLM-L6-v2");
  await embedder.close();
});

// This downloads the model, so it runs only where its runtime has been installed on purpose.
describe.skipIf(!hasRuntime())("all-MiniLM-L6-v2", () => {
  test("puts like meanings together, while the event loop goes on", async () => {
    const embedder = await embedderWith({ EMBEDDINGS: "local", HF_ENDPOINT: process.env.HF_ENDPOINT });
    let ticks = 0;
    const timer = setInterval(() => ticks++, 1);
    const texts = ["How much do I owe?", "The outstanding balance is 41 euros.", "The cat sleeps. ".repeat(500)];
    const [question, related, unrelated] = await embedder.embed(texts);
    clearInterval(timer);
    await embedder.close();
    const likeness = (vector) => vector.reduce((sum, value, index) => sum + value * question[index], 0);
    expect(question).toHaveLength(384);
    expect(likeness(related)).toBeGreaterThan(likeness(unrelated) + 0.2);
    expect(ticks).toBeGreaterThan(10);
  }, 120_000);
});
