import { expect, test } from "bun:test";
import { z } from "zod";
import { describeDestinations } from "../../src/models/destinations.ts";
import { cutReply, SERVERS, wireError } from "../support/model-wire.ts";
import { modelsAnswering, PICTURE, REPLY } from "./asking.ts";

const like = (server: keyof typeof SERVERS) => [(call) => SERVERS[server](call) ?? REPLY];
const formats = ({ calls }) => calls.map(({ body }) => body.response_format?.type ?? "none");

test.each([
  ["anthropic", ["json_schema", "json_object", "none", "none", "none"]],
  ["lmStudio", ["json_schema", "json_object", "none", "none", "none"]],
  ["deepSeek", ["json_schema", "json_object", "json_object", "json_object"]],
] as const)("%s's refusals are met once, and remembered for every kind of call", async (server, expected) => {
  using wire = modelsAnswering("openai", like(server));
  await wire.ask({ image: server === "deepSeek" ? undefined : PICTURE });
  expect(wire.calls.at(-1).hasImage).toBe(server !== "deepSeek");
  await wire.ask();
  await wire.ask({ name: "verdict", reply: z.object({ thought: z.string() }), jsonSchema: undefined });
  expect(formats(wire)).toEqual(expected);
  expect(wire.calls.at(-1).prompt).toContain("{thought: string}");
});

test("a refusal that no plainer format mends is not held against the schema", async () => {
  using wire = modelsAnswering("openai", [...Array(3).fill(() => wireError(400, "Content policy")), REPLY]);
  expect((await wire.failure()).message).toContain("Content policy");
  await wire.ask();
  expect(formats(wire).at(-1)).toBe("json_schema");
});

test.each([SERVERS.openRouter, ({ hasImage }) => hasImage && wireError(422, "content: expected a string")])(
  "a text-only model loses the picture, and keeps its schema",
  async (refuse) => {
    using wire = modelsAnswering("openai", [(call) => refuse(call) || REPLY]);
    await wire.ask({ image: PICTURE });
    await wire.ask({ image: PICTURE });
    expect(wire.calls.map(({ hasImage, name }) => [hasImage, name])).toEqual(
      [true, false, false].map((has) => [has, "decision"]),
    );
    expect(wire.models.providers[0].vision).toBe(false);
  },
);

test("a model that thinks gets more tokens and the server's temperature, from then on", async () => {
  using wire = modelsAnswering("openai", [
    ({ body }) => (body.max_tokens < 10_000 ? cutReply() : `So…{}</think>${JSON.stringify(REPLY)}`),
  ]);
  await wire.ask();
  await wire.ask();
  expect(wire.calls.map(({ body }) => [body.max_tokens, body.temperature])).toEqual([
    [4096, 0],
    [16_384, undefined],
    [16_384, undefined],
  ]);
  expect(wire.billed).toHaveLength(3);
});

test("the allowance and the temperature are settings, and growth has an end", async () => {
  using wire = modelsAnswering("openai", [cutReply], {
    settings: { MODEL_OUTPUT_TOKENS: "20000", MODEL_TEMPERATURE: "0.6" },
  });
  expect((await wire.failure()).message).toContain("too long for 65536 tokens");
  expect(wire.calls.map(({ body }) => [body.max_tokens, body.temperature])).toEqual([
    [20_000, 0.6],
    [65_536, 0.6],
  ]);
});

test("where a larger allowance is refused, the model is asked to be brief", async () => {
  const answer = ({ body, prompt }) => {
    if (body.max_completion_tokens > 1500) return wireError(413, "Request too large");
    return prompt.includes("too long") ? REPLY : cutReply();
  };
  using wire = modelsAnswering("groq", [answer]);
  await wire.ask();
  expect(wire.calls.map(({ body }) => body.max_completion_tokens)).toEqual([1500, 6000, 1500]);
});

test("an overloaded strong model gives way to the fast one, which is then asked first", async () => {
  const answer = ({ model }) => (model === "gemini-4-hydrogen" ? wireError(503, "The model is overloaded.") : REPLY);
  using wire = modelsAnswering("gemini", [answer], { backoffMs: [200, 4000, 8000, 20_000] });
  await wire.ask();
  await wire.ask();
  expect(wire.calls.map(({ model }) => model.includes("lite"))).toEqual([false, false, true, true]);
});

test("a prompt's size follows the model, the key's quota and the setting", async () => {
  const paid = Response.json(
    { choices: [{ message: { content: JSON.stringify(REPLY) } }] },
    { headers: { "x-ratelimit-limit-tokens": "250000" } },
  );
  using groq = modelsAnswering("groq", [paid, REPLY]);
  await groq.ask();
  await groq.ask();
  using set = modelsAnswering("openai", [REPLY], { settings: { OPENAI_PROMPT_TOKENS: "12000" } });
  await set.ask();
  expect([...groq.calls, ...set.calls].map(({ tokens }) => Math.round(tokens / 1000))).toEqual([5, 32, 12]);
});

test("a long task goes to a model that can take it whole, or to none", async () => {
  using both = modelsAnswering(["groq", "openai"], [REPLY]);
  await both.ask({ taskTokens: 5000 });
  expect(both.calls).toMatchObject([{ provider: "openai" }]);
  const counted = Response.json({
    choices: [{ message: { content: JSON.stringify(REPLY) } }],
    usage: { prompt_tokens: 4096 },
  });
  const overflow = wireError(400, "too long", { type: "exceed_context_size_error", n_ctx: 8192 });
  for (const answer of [counted, overflow]) {
    using small = modelsAnswering("openai", [answer]);
    expect(await small.failure({ taskTokens: 5000 })).toMatchObject({
      code: "too_large",
      message: expect.stringContaining("OPENAI_PROMPT_TOKENS"),
    });
  }
});

test("a key that is found only under an alias gets nothing until every other provider has failed", async () => {
  let isDown = false;
  const answer = ({ provider, hasImage }) => {
    if (provider === "gemini") return REPLY;
    return isDown ? wireError(503, "down") : hasImage ? wireError(400, "image input is not supported") : REPLY;
  };
  using wire = modelsAnswering(["gemini", "openai"], [answer], {
    settings: { GEMINI_API_KEY: "", GOOGLE_API_KEY: "stray-key" },
  });
  await wire.ask({ image: PICTURE });
  await wire.ask({ image: PICTURE });
  isDown = true;
  await wire.ask();
  expect(wire.calls.map(({ provider }) => provider)).toEqual([...Array(8).fill("openai"), "gemini"]);
  const said = describeDestinations(wire.settings).join(" ");
  expect(said).toMatch(/^Pages go to openai \(local at 127.*fails to gemini.*GOOGLE_API_KEY/);
  expect(said).not.toContain("embeddings");
});
