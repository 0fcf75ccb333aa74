import { describe, expect, test } from "bun:test";
import { z } from "zod";
import { probeModels } from "../../src/models/probe.ts";
import { eventStream, PROVIDERS, wireError } from "../support/model-wire.ts";
import { modelsAnswering, PICTURE, REPLY } from "./asking.ts";

const onThought = () => {};
const wrongKey = ({ provider, key }) =>
  provider === "gemini"
    ? wireError(400, "API key not valid.", { details: [{ reason: "API_KEY_INVALID" }] })
    : wireError(401, `Incorrect API key provided: ${key}`);

describe.each(PROVIDERS)("%s", (provider) => {
  const size = provider === "gemini" ? 32_000 : 5500;

  test("answers through a 502 within its prompt size, and counts one call", async () => {
    using wire = modelsAnswering(provider, [new Response("<h1>Bad gateway</h1>", { status: 502 }), REPLY]);
    expect((await wire.ask()).reply).toEqual(REPLY);
    const [, call] = wire.calls;
    expect(call).toMatchObject({ provider, name: "decision", key: `${provider}-secret-key` });
    expect(call.tokens).toBeWithin(size - 1000, size);
    expect(wire.billed).toMatchObject([{ provider, purpose: "decision", inputTokens: call.tokens, outputTokens: 20 }]);
  });

  test("drops nulls for absent fields, and keeps those inside a result", async () => {
    const result = { a: null, b: ["007", null] };
    const click = { type: "click", target: { name: "Go", nth: null, ref: null }, result: null };
    const wrapped = { type: "done", result: { jsonText: JSON.stringify(result) } };
    const actions = [click, { type: "done", result }, wrapped, { type: "done", result: "42" }];
    using wire = modelsAnswering(provider, [{ thought: "", plan: null, actions }]);
    expect((await wire.ask()).reply).toStrictEqual({
      thought: "",
      actions: [{ type: "click", target: { name: "Go" } }, actions[1], actions[1], actions[3]],
    });
  });

  test("takes the whole action vocabulary as a schema", async () => {
    using wire = modelsAnswering(provider, [REPLY]);
    await wire.ask({ jsonSchema: undefined });
    expect(wire.calls).toHaveLength(1);
  });

  test("streams the thought where the provider can", async () => {
    using wire = modelsAnswering(provider, [REPLY]);
    const pieces = [];
    await wire.ask({ onThought: (piece) => pieces.push(piece) });
    expect(pieces.join("")).toBe(provider === "groq" ? "" : REPLY.thought);
    expect(pieces.length).not.toBe(1);
  });

  test("repairs a malformed reply once, and no more", async () => {
    using wire = modelsAnswering(provider, [{ actions: [] }, `\`\`\`json\n${JSON.stringify(REPLY)}\n\`\`\``, "{oops"]);
    let announced = 0;
    expect((await wire.ask({ beforeCall: () => announced++ })).reply).toEqual(REPLY);
    expect(wire.calls[1].prompt).toContain("refused: thought:");
    expect(wire.calls[1].tokens).toBeLessThan(size);
    expect([announced, wire.billed.length]).toEqual([2, 2]);
    expect(await wire.failure()).toMatchObject({ code: "model_failed", message: expect.stringContaining("malformed") });
    expect(wire.calls).toHaveLength(4);
  });

  test("a wrong key fails at once, naming the setting and not the key", async () => {
    using wire = modelsAnswering(provider, [wrongKey]);
    const { code, message } = await wire.failure({ onThought });
    expect([code, wire.calls.length]).toEqual(["model_failed", 1]);
    expect(message).toContain(`${provider.toUpperCase()}_API_KEY`);
    expect(message + wire.logged).not.toContain("secret-key");
  });

  test("hides the key in any other error", async () => {
    using wire = modelsAnswering(provider, [({ key }) => wireError(403, `${key} may not do that`)]);
    expect((await wire.failure()).message).toContain("[hidden] may not");
  });

  test("asks for plain JSON when the schema is refused", async () => {
    using wire = modelsAnswering(provider, [({ schema }) => (schema ? wireError(400, "Invalid argument") : REPLY)]);
    await wire.ask();
    expect(wire.calls[1].prompt).toContain('{type: "done", result?: any}');
  });

  test("a stall ends at MODEL_TIMEOUT_MS, or at once on a stop", async () => {
    const stop = new AbortController();
    using slow = modelsAnswering(provider, [new Promise(() => {})], { settings: { MODEL_TIMEOUT_MS: "30" } });
    expect((await slow.failure()).message).toMatch(/MODEL_TIMEOUT_MS|timed out/);
    using stopped = modelsAnswering(provider, [() => new Promise(() => stop.abort(new Error("stopped")))]);
    expect(await stopped.failure({ signal: stop.signal, onThought })).toBe(stop.signal.reason);
  });

  test("sends a picture to a model that sees", async () => {
    using wire = modelsAnswering(provider, [REPLY]);
    const { points } = await wire.ask({ image: PICTURE });
    expect(wire.calls).toMatchObject([{ hasImage: true }]);
    expect(points).toBe(provider === "openai" ? "pixels" : "thousandths");
  });

  test("the probe tells a working model from a wrong key", async () => {
    using good = modelsAnswering(provider, [{ ok: true, reason: "ready" }]);
    using bad = modelsAnswering(provider, [wrongKey]);
    expect((await probeModels(good.settings))[0]).toMatchObject({ provider, ok: true });
    expect((await probeModels(bad.settings))[0]).toMatchObject({
      ok: false,
      message: expect.stringContaining("_API_KEY"),
    });
  });
});

describe("Gemini's traps", () => {
  const ending = (finishReason, text = JSON.stringify(REPLY)) => ({
    candidates: [{ content: { parts: [{ text }] }, finishReason }],
  });

  test("a stream that ends without a reason is tried again", async () => {
    using wire = modelsAnswering("gemini", [eventStream([ending(undefined)]), REPLY]);
    await wire.ask({ onThought });
    expect(wire.calls).toHaveLength(2);
  });

  test.each([{ promptFeedback: { blockReason: "SAFETY" } }, ending("SAFETY")])("a block is a failure", async (body) => {
    using wire = modelsAnswering("gemini", [Response.json(body)]);
    expect((await wire.failure()).message).toContain("SAFETY");
  });

  test("CONTINUATION sets off no follow-ups beyond the one repair", async () => {
    using wire = modelsAnswering("gemini", [() => Response.json(ending("CONTINUATION", "{"))]);
    expect((await wire.failure()).message).toContain("too long");
    expect(wire.calls).toHaveLength(2);
  });

  test("a daily quota moves to the other model, whatever delay it suggests", async () => {
    const details = [{ violations: [{ quotaId: "GenerateRequestsPerDayPerProject" }] }, { retryDelay: "37s" }];
    using wire = modelsAnswering("gemini", [wireError(429, "Quota exceeded", { details }), REPLY]);
    await wire.ask({ onThought });
    expect(wire.calls.map(({ model }) => model)).toEqual(["gemini-4-hydrogen", "gemini-3.5-flash-lite"]);
  });

  test("grounded search gives its sources, and no answer without any", async () => {
    const groundingMetadata = { groundingChunks: [{ web: { uri: "https://a.test/", title: "A" } }] };
    const [candidate] = ending("STOP", "It is 4.").candidates;
    const answers = [{ candidates: [{ ...candidate, groundingMetadata }] }, { candidates: [candidate] }];
    using wire = modelsAnswering(
      "gemini",
      answers.map((body) => Response.json(body)),
    );
    const search = () => wire.models.search("2+2", { signal: new AbortController().signal });
    expect(await search()).toEqual({ answer: "It is 4.", sources: [{ title: "A", url: "https://a.test/" }] });
    expect(await search()).toEqual({ answer: "", sources: [] });
    expect(wire.calls[0].body.tools).toEqual([{ googleSearch: {} }]);
  });
});

describe("Groq's traps", () => {
  test("a 413 shrinks the prompt, for later calls too", async () => {
    const tooLarge = () =>
      wireError(413, "Request too large", { code: "rate_limit_exceeded" }, { "retry-after": "60" });
    using wire = modelsAnswering("groq", [({ tokens }) => (tokens > 3000 ? tooLarge() : REPLY)]);
    await wire.ask();
    await wire.ask();
    expect(wire.calls.map(({ tokens }) => tokens > 3000)).toEqual([true, true, false, false]);
  });

  test("a prompt that cannot shrink is a failure", async () => {
    using wire = modelsAnswering("groq", [() => wireError(413, "Request too large")]);
    expect((await wire.failure({ prompt: () => ({ system: "a", user: "b" }) })).message).toContain("small enough");
    expect(wire.calls).toHaveLength(1);
  });

  test("a failed generation is repaired like any malformed reply", async () => {
    const failed = wireError(400, "Failed", { code: "json_validate_failed", failed_generation: '{"thought": 1' });
    using wire = modelsAnswering("groq", [failed, REPLY]);
    await wire.ask();
    expect(wire.calls[1].prompt).toContain('It began: {"thought": 1');
  });

  test("prompt and output stay within the free tier's 8,000 tokens", async () => {
    using wire = modelsAnswering("groq", [{ data: 1 }]);
    await wire.ask({ name: "extraction", reply: z.object({ data: z.unknown() }), jsonSchema: undefined });
    expect(wire.calls[0].tokens + wire.calls[0].body.max_completion_tokens).toBeLessThan(8000);
  });
});

describe("compatible servers' traps", () => {
  test("the prompt repeats the schema, and shrinks to a small context", async () => {
    const overflow = () => wireError(400, "too long", { type: "exceed_context_size_error", n_ctx: 2048 });
    using wire = modelsAnswering("openai", [({ tokens }) => (tokens > 2048 ? overflow() : REPLY)]);
    await wire.ask();
    expect(wire.calls).toHaveLength(2);
    expect(wire.calls[1].prompt).toContain("plan?: [string, ...]");
  });

  test("an error inside a 200, and a stream that breaks off, are tried again", async () => {
    const broken = [eventStream([{ error: { code: 502, message: "upstream" } }]), eventStream([{ choices: [] }])];
    using wire = modelsAnswering("openai", [...broken, REPLY]);
    await wire.ask({ onThought });
    expect([wire.calls.length, wire.billed.length]).toEqual([3, 1]);
  });

  test("a parameter that the server refuses by name is left out", async () => {
    const refusal = () => wireError(400, "Unsupported parameter: 'max_tokens'");
    using wire = modelsAnswering("openai", [({ body }) => (body.max_tokens ? refusal() : REPLY)]);
    await wire.ask();
    expect(wire.calls[1].schema).toBeDefined();
  });

  test("a model that cannot see is told so, and is marked", async () => {
    using wire = modelsAnswering("openai", [wireError(500, "image input is not supported"), REPLY]);
    await wire.ask({ image: PICTURE });
    expect(wire.calls[1]).toMatchObject({ hasImage: false, prompt: expect.stringContaining("text only") });
    expect(wire.models.providers[0].vision).toBe(false);
  });
});
