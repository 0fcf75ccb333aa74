import { expect, test } from "bun:test";
import { startSite } from "../net/sites.ts";
import { PROVIDERS, SERVERS, startModelWire } from "../support/model-wire.ts";
import { startServer } from "../support/server.ts";

const FORM = '<form method="post"><label>Email <input name="email"></label><button>Join</button></form>';

test.each(PROVIDERS)("%s carries a run through a 502", async (provider) => {
  const site = startSite(
    ({ method }) =>
      new Response(method === "POST" ? "Welcome, member 41" : FORM, { headers: { "content-type": "text/html" } }),
  );
  const fill = { type: "fill", target: { name: "Email", ref: null }, value: "{{email}}" };
  const replies = [
    new Response("Bad gateway", { status: 502 }),
    {
      thought: "Fill it in.",
      plan: ["Join"],
      judged: null,
      actions: [fill, { type: "click", target: { name: "Join" } }],
    },
    {
      thought: "Joined.",
      plan: null,
      actions: [{ type: "done", result: { member: 41 }, evidence: ["Welcome, member 41"] }],
    },
    { ok: true, reason: "The page welcomes the member.", asked: null },
  ];
  using wire = startModelWire(() => replies.shift());
  await using server = await startServer(wire.settings[provider]);

  const run = await server.run({
    task: "Become a member as {{email}}",
    url: site.origin,
    vars: { email: "ana@a.test" },
  });
  await site.stop();
  expect(run).toMatchObject({
    error: null,
    status: "succeeded",
    via: "model",
    result: { member: 41 },
    usage: { modelCalls: 3 },
  });
  expect(site.seen.filter(({ method }) => method === "POST")).toMatchObject([{ body: "email=ana%40a.test" }]);
  expect(wire.calls.map((call) => [call.provider, call.tokens < 5500, call.name])).toEqual([
    ...Array(3).fill([provider, true, "decision"]),
    [provider, true, "verdict"],
  ]);
});

test("a search that a free Gemini key cannot make fails only its step, and is not offered again", async () => {
  const replies = [{ type: "search", query: "peak" }, ...Array(2).fill({ type: "give_up", reason: "No way" })];
  using wire = startModelWire((call) => SERVERS.freeGemini(call) ?? { thought: "", actions: [replies.shift()] });
  await using server = await startServer(wire.settings.gemini);
  const { id: sessionId } = await server.post("/sessions");
  const run = () => server.run({ task: "How high is the peak?", sessionId });
  expect([await run(), await run()]).toMatchObject([{ error: { code: "gave_up" } }, { error: { code: "gave_up" } }]);
  const offersSearch = ({ prompt, schema }) =>
    prompt.includes("search(query)") || JSON.stringify(schema ?? "").includes('"search"');
  expect(wire.calls.map(offersSearch)).toEqual([true, false, false, false]);
  expect(wire.calls[2].prompt).toContain("web search failed");
});
