import { afterAll, expect, test } from "bun:test";
import { encode } from "gpt-tokenizer";
import { servePages } from "../support/browser.ts";
import { PROVIDERS, startModelWire } from "../support/model-wire.ts";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/server.ts";
import { done, giveUp } from "./harness.ts";

/** Stands in for an embedding model: texts about animals lie along one axis, and all others along another. */
const vectorOf = (text: string) => (/spaniel|dog/i.test(text) ? [1, 0.1] : [0.1, 1]);
const model = startScriptedModel();
const site = servePages({
  "/canvas": `<body style=margin:0><canvas width=1280 height=700 onclick="out.textContent = 'Hit ' + event.x + ',' + event.y"></canvas><p id=out></p>`,
  "/long": Array.from(
    { length: 400 },
    (_, n) => `<p>Paragraph ${n} says little. <label>Field ${n} <input></label></p>`,
  ).join(""),
  "/notes": ["Ana keeps a spaniel.", ...Array.from({ length: 12 }, (_, n) => `Shelf ${n} is empty.`)]
    .map((note) => `<p>${note} ${"Really. ".repeat(40)}</p>`)
    .join(""),
  "/v1/chat/completions": (request) => fetch(`${model.env.OPENAI_BASE_URL}/chat/completions`, request),
  "/v1/embeddings": async (request) =>
    Response.json({ data: (await request.json()).input.map((text, index) => ({ index, embedding: vectorOf(text) })) }),
  "/search.json": (request) => {
    const query = new URL(request.url).searchParams;
    if (query.get("q") === "too many") return Response.json({ error: "Out of searches" }, { status: 429 });
    const results =
      query.get("api_key") === "serp-key-123"
        ? [{ title: "Peak", link: "http://localhost/peak", snippet: "It is 4,812 m high." }]
        : [];
    return Response.json({ organic_results: results });
  },
});
afterAll(async () => {
  site[Symbol.dispose]();
  await model[Symbol.asyncDispose]();
});

test.each(PROVIDERS)("%s: points become pixels, and a long page's prompt fits the model", async (provider) => {
  const point = provider === "openai" ? { x: 320, y: 400 } : { x: 250, y: 500 };
  const replies = [
    decide({ type: "click_at", ...point }, done("Hit", "Hit 320,400")),
    decide({ type: "read" }),
    decide(giveUp),
  ];
  using wire = startModelWire(() => replies.shift());
  await using server = await startServer(wire.settings[provider]);
  const { id: sessionId } = await server.post("/sessions");
  const hit = await server.run({ task: "Hit the mark.", url: `${site.url}/canvas`, mode: "vision", sessionId });
  expect(hit).toMatchObject({ error: null, verified: "evidence" });

  await server.run({ task: "Sum this page up.", url: `${site.url}/long`, sessionId });
  expect(wire.calls).toHaveLength(3);
  for (const { prompt, schema } of wire.calls)
    expect(encode(prompt + JSON.stringify(schema)).length).toBeLessThan(provider === "gemini" ? 32_000 : 5500);
  expect(wire.calls[1].prompt).toContain('"Field 30"');
  expect(wire.calls[1].prompt.includes('"Field 200"')).toBe(provider === "gemini");
  // The snapshot is made to fit, not cut off afterwards, which would lose a pager at its end.
  expect(wire.calls[1].prompt).not.toContain("characters left out");
});

test("recall finds a passage by its meaning, and SerpAPI's failure is only a failed step", async () => {
  await using server = await startServer({
    ...model.env,
    OPENAI_BASE_URL: `${site.url}/v1`,
    EMBEDDINGS: "openai",
    EMBEDDINGS_MODEL: "two-axes",
    SERPAPI_KEY: "serp-key-123",
    SERPAPI_URL: `${site.url}/search.json`,
  });
  const search = (query: string) => ({ type: "search", query });
  model.play({
    decision: [
      decide(site.goto("/canvas"), { type: "recall", query: "dog" }),
      decide(search("peak"), search("too many")),
      decide(giveUp),
    ],
  });
  await server.run({ task: "Who has one?", url: `${site.url}/notes` });
  expect(model.calls[1].user).toMatch(/recall:\n\(\S+\) Ana keeps a spaniel/);
  expect(model.calls[2].user).toMatch(/4,812 m high.*SerpAPI answered 429/s);
  expect(model.calls.map(({ system }) => system.includes("search(query)"))).toEqual([true, true, false]);
  expect(model.calls[2].raw).not.toContain("serp-key-123");
});
