import { expect, test } from "bun:test";
import { PROVIDERS, wireError } from "../support/model-wire.ts";
import { modelsAnswering, REPLY } from "./asking.ts";

const overloaded = () => wireError(503, "overloaded");
const limited = (seconds) => wireError(429, "slow down", {}, { "retry-after": seconds });
const gaps = (calls) => calls.slice(1).map(({ at }, index) => at - calls[index].at);
const order = (wire) => wire.calls.map(({ provider }) => provider);

test("with no provider, the error names the settings", async () => {
  using wire = modelsAnswering([], []);
  expect(await wire.failure()).toMatchObject({
    code: "model_required",
    message: expect.stringContaining("GROQ_API_KEY"),
  });
});

test("the tier picks the model, and MODEL_ORDER the provider", async () => {
  using wire = modelsAnswering(PROVIDERS, [REPLY], { settings: { MODEL_ORDER: "groq,gemini" } });
  await wire.ask();
  await wire.ask({ tier: "fast" });
  expect(wire.calls.map(({ model }) => model)).toEqual(["openai/gpt-oss-120b", "openai/gpt-oss-20b"]);
});

test("MODEL_PREFER=cheapest picks the provider for each tier, and one with no price last", async () => {
  const MODEL_PRICES = "groq:openai/gpt-oss-120b=1/2, openai/gpt-oss-20b=0.1/0.2, mine=0.5/1";
  using wire = modelsAnswering(PROVIDERS, [REPLY], {
    settings: { MODEL_PRICES, MODEL_PREFER: "cheapest", OPENAI_MODEL: "mine", OPENAI_MODEL_FAST: "mine" },
  });
  await wire.ask();
  await wire.ask({ tier: "fast" });
  expect(order(wire)).toEqual(["openai", "groq"]);
});

test("backs off four times, then gives the cause", async () => {
  using wire = modelsAnswering("openai", [overloaded]);
  expect(await wire.failure()).toMatchObject({
    code: "model_failed",
    message: expect.stringContaining("503: overloaded"),
  });
  expect(gaps(wire.calls).map((gap, index) => gap > [20, 40, 80, 200][index] * 0.7)).toEqual([true, true, true, true]);
});

test.each([
  ["groq", limited("0.3")],
  ["openai", limited("0.3")],
  ["gemini", wireError(429, "slow down", { details: [{ "@type": "google.rpc.RetryInfo", retryDelay: "0.3s" }] })],
])("%s waits as told", async (provider, refusal) => {
  using wire = modelsAnswering(provider, [refusal, REPLY]);
  await wire.ask({ onThought() {} });
  expect(gaps(wire.calls)[0]).toBeGreaterThan(290);
});

test("a stop ends the wait", async () => {
  using wire = modelsAnswering("groq", [() => limited("80")]);
  expect((await wire.failure({ signal: AbortSignal.timeout(200) })).name).toBe("TimeoutError");
});

test("fails over after one retry, and asks the one that answered first next time", async () => {
  const answer = ({ provider }) => (provider === "gemini" ? overloaded() : REPLY);
  using wire = modelsAnswering(["gemini", "groq"], [answer], { backoffMs: [200, 4000, 8000, 20_000] });
  await wire.ask();
  await wire.ask();
  expect(order(wire)).toEqual(["gemini", "gemini", "groq", "groq"]);
});

test("fails over at once on a long hint or a wrong key, and reports every provider", async () => {
  using wire = modelsAnswering(PROVIDERS, [wireError(401, "no"), limited("60"), REPLY]);
  await wire.ask();
  expect(order(wire)).toEqual([...PROVIDERS]);
  using hopeless = modelsAnswering(PROVIDERS, [() => wireError(404, "no such model")]);
  expect((await hopeless.failure()).message).toMatch(/GEMINI_MODEL.*GROQ_MODEL.*OPENAI_MODEL/);
});

test("a limit stops the repair from being sent", async () => {
  using wire = modelsAnswering("openai", ["nonsense"]);
  function beforeCall() {
    if (wire.calls.length > 0) throw new Error("over the limit");
  }
  expect((await wire.failure({ beforeCall })).message).toBe("over the limit");
  expect(wire.calls).toHaveLength(1);
});
