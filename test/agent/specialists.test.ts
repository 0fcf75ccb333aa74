import { afterAll, describe, expect, test } from "bun:test";
import { tinyPdf } from "../gauntlet/site.ts";
import { servePages } from "../support/browser.ts";
import { decide, type ModelCall } from "../support/scripted-model.ts";
import { agentUnderTest, click, done, giveUp, html } from "./harness.ts";

const parts = Array.from({ length: 600 }, (_, index) => ({ part: `P-${1000 + index}`, price: (101 + index) / 10 }));
const table = (rows: typeof parts) =>
  `<table><tr><th>Part<th>Price${rows.map(({ part, price }) => `<tr><td>${part}<td>€${price.toFixed(2)}`).join("")}</table>`;
const numberIn = (request: Request) => Number(new URL(request.url).searchParams.get("n"));
const tabs = { open: 0, most: 0 };

const site = servePages({
  "/long": table(parts),
  "/paged": (request) => {
    const page = numberIn(request);
    return html(
      `<h1>Parts</h1>${table(parts.slice(page * 5, page * 5 + 5))}${page < 2 ? `<a href="?n=${page + 1}">Next</a>` : ""}`,
    );
  },
  "/growing": `<h1>Parts</h1><table id=t><tr><th>Part<th>Price<tr><td>P-1000<td>€10.10</table><button id=b>More</button>
    <script>let n = 1; b.onclick = () => {
      for (const end = n + 4; n < end; n++) t.insertRow().innerHTML = "<td>P-" + (1000 + n) + "<td>€" + ((101 + n) / 10).toFixed(2);
      b.disabled = n > 8;
    }</script>`,
  "/paper.pdf": () =>
    new Response(tinyPdf("The half-life is 41 days"), { headers: { "content-type": "application/pdf" } }),
  "/shops": Array.from({ length: 6 }, (_, n) => `<p><a href="/shop?n=${n}">Shop ${n}</a></p>`).join(""),
  "/shop": async (request) => {
    tabs.most = Math.max(tabs.most, ++tabs.open);
    await Bun.sleep(300);
    tabs.open--;
    return html(table([{ part: "Bolt", price: 10 + Math.abs(numberIn(request) - 4) }]));
  },
  "/api": (request) => Response.json({ stock: 731, key: request.headers.get("x-key") }),
  "/search": (request) =>
    Response.json({
      results: [
        {
          title: `About ${new URL(request.url).searchParams.get("q")}`,
          url: "http://localhost/a",
          content: "It is 4,812 m high.",
        },
      ],
    }),
  "/room": (request) => {
    const n = numberIn(request);
    const text = n === 3 ? "The locker code is QX-7741." : `Room ${n} holds nothing but dust, crates and an old lamp.`;
    return html(`<h1>Room ${n}</h1><p>${text}</p><a href="?n=${n + 1}">Onward</a>`);
  },
});
afterAll(() => site[Symbol.dispose]());
const agent = agentUnderTest(() => ({ SEARXNG_URL: site.url }));

const rowsIn = ({ user }: ModelCall) => ({
  data: [...user.matchAll(/\| (P-\d+|Bolt) \| €([\d.]+)/g)].map(([, part, price]) => ({ part, price: Number(price) })),
});
const schema = { type: "array", items: { type: "object", required: ["part", "price"] } };
const task = "List the parts.";
const finish = { type: "done" };

describe("extraction", () => {
  test("reads a long page in chunks, each with the table's head", async () => {
    const ended = await agent.run(
      { task, url: `${site.url}/long`, schema },
      { decision: [decide({ type: "extract" }, finish)], extraction: [rowsIn] },
    );
    expect(ended).toMatchObject({ result: parts, verified: "evidence" });
    expect(agent.calls("extraction").length).toBeGreaterThan(2);
    for (const { user } of agent.calls("extraction")) expect(user).toContain("| Part | Price |");
  });

  test("follows the next control, and reads short pages in one call", async () => {
    const decision = [decide({ type: "extract", next: { name: "Next" } }, finish)];
    const ended = await agent.run({ task, url: `${site.url}/paged`, schema }, { decision, extraction: [rowsIn] });
    expect(ended).toMatchObject({ result: parts.slice(0, 15), usage: { modelCalls: 2 } });
  });

  test("adds up over pages that the model turns itself", async () => {
    const extract = { type: "extract", instruction: "parts" };
    const decision = [decide(extract, click("Next")), decide(extract, extract, finish)];
    const ended = await agent.run({ task, url: `${site.url}/paged`, schema }, { decision, extraction: [rowsIn] });
    expect(ended.result).toEqual(parts.slice(0, 10));
  });

  test("reads a page that grows only once", async () => {
    const decision = [decide({ type: "extract", next: { name: "More" } }, finish)];
    const ended = await agent.run({ task, url: `${site.url}/growing`, schema }, { decision, extraction: [rowsIn] });
    expect(ended.result).toEqual(parts.slice(0, 9));
  });

  test("sees links' addresses when they are asked for", async () => {
    const extraction = [({ user }: ModelCall) => ({ data: user.match(/http[^)]+shop\?n=\d/g) })];
    const decision = [decide({ type: "extract", what: "the shops' URLs" }, finish)];
    const ended = await agent.run(
      { task, url: `${site.url}/shops`, schema: { type: "array" } },
      { decision, extraction },
    );
    expect(ended.result).toHaveLength(6);
  });

  test("reads a saved file", async () => {
    const actions = [
      { type: "download", url: `${site.url}/paper.pdf` },
      { type: "extract", target: { name: "paper.pdf" } },
      finish,
    ];
    const ended = await agent.run(
      { task: "What is the half-life?", url: `${site.url}/shops`, session: {} },
      { decision: [decide(...actions)], extraction: [{ data: 41 }] },
    );
    expect(ended.result).toBe(41);
  });

  test("reads a PDF", async () => {
    const script = {
      decision: [decide({ type: "extract", what: "half-life" }, finish)],
      extraction: [{ data: { days: 41 } }],
    };
    const ended = await agent.run({ task: "What is the half-life?", url: `${site.url}/paper.pdf` }, script);
    expect(ended.result).toEqual({ days: 41 });
  });

  test("refuses values that are not in the source", async () => {
    const script = {
      decision: [decide({ type: "extract" }, finish)],
      extraction: [{ data: [parts[0], { part: "P-9", price: 10.1 }] }],
    };
    const ended = await agent.run({ task, url: `${site.url}/paged`, schema }, script);
    expect(ended.error).toMatchObject({
      code: "not_verified",
      message: expect.stringContaining('"P-9" is not in the source'),
    });
  });
});

test("compute adds in code, and takes no invented rows", async () => {
  const sum = { type: "compute", op: "sum", field: "price", where: "price >= 10.3" };
  const decision = [decide({ ...sum, rows: [{ price: 55.5 }] }), decide({ type: "extract", schema }, sum, finish)];
  const ended = await agent.run(
    { task: "What do the dear parts cost?", url: `${site.url}/paged`, schema: { type: "number" } },
    { decision, extraction: [rowsIn] },
  );
  expect(ended).toMatchObject({ result: 31.2, verified: "evidence" });
  expect((await agent.steps(ended))[1]).toMatchObject({
    specialist: "data",
    result: { error: { code: "not_verified" } },
  });
});

test("fan_out opens links side by side, a few at a time, and keeps their order", async () => {
  const links = Array.from({ length: 6 }, (_, n) => ({ name: `Shop ${n}` }));
  const decision = [
    decide({ type: "fan_out", links, what: "price" }, { type: "compute", op: "min", field: "price" }, finish),
  ];
  const extraction = [(call: ModelCall) => ({ data: rowsIn(call).data[0] })];
  const ended = await agent.run(
    { task: "Which shop is cheapest?", url: `${site.url}/shops` },
    { decision, extraction },
  );
  expect(ended).toMatchObject({
    result: { url: `${site.url}/shop?n=4`, data: { price: 10 } },
    finalUrl: `${site.url}/shops`,
  });
  expect(tabs.most).toBeGreaterThan(1);
  expect(tabs.most).toBeLessThanOrEqual(4);
});

test("fetch calls an API with a secret that never comes back, and passes on no HTML", async () => {
  const secrets = { key: { value: "k-99887766", domains: ["127.0.0.1"] } };
  const calls = [
    { type: "fetch", url: `${site.url}/api`, headers: ["x-key: {{key}}"] },
    { type: "fetch", url: `${site.url}/shops` },
  ];
  const ended = await agent.run(
    { task: "How much is in stock?", secrets, session: {} },
    { decision: [decide(...calls), decide(done(731))] },
  );
  expect(ended).toMatchObject({ result: 731, verified: "evidence", committed: false });
  expect(agent.model.calls[1].user).toContain('"key":"{{key}}"');
  expect(agent.model.calls[1].raw).not.toContain("href");
});

test("search asks SearXNG", async () => {
  const decision = [decide({ type: "search", query: "peak & height" }), decide(done("4,812 m", "It is 4,812 m high"))];
  const ended = await agent.run({ task: "How high is the peak?" }, { decision });
  expect(ended.verified).toBe("evidence");
  expect(agent.model.calls[1].user).toContain("About peak & height");
});

describe("memory", () => {
  const recall = [decide({ type: "recall", query: "locker" }), decide(giveUp)];
  const recalled = () => agent.model.calls.at(-1).user.includes("QX-7741");

  test("keeps step 100's prompt as small as step 10's, and still finds step 3's fact", async () => {
    const decision = [...Array(100).fill(decide(click("Onward"))), recall[0], decide(done("QX-7741"))];
    const limits = { steps: 110, modelCalls: 110 };
    const ended = await agent.run(
      { task: "Walk to the end, then say what opens it.", url: `${site.url}/room`, limits },
      { decision },
    );
    expect(ended).toMatchObject({ result: "QX-7741", verified: "evidence" });
    const [tenth, hundredth] = [10, 100].map((turn) => agent.model.calls[turn]);
    expect(hundredth.user).not.toContain("QX-7741");
    expect(hundredth.raw.length).toBeLessThan(tenth.raw.length * 1.02);
    expect(recalled()).toBe(true);
  });

  test("is a session's own, carries its conversation, and is cleared with it", async () => {
    const { id: sessionId } = (await agent.server().call("POST", "/sessions", { body: {} })).body;
    const seek = { task: "And again?", url: `${site.url}/shops`, sessionId };
    await agent.run(seek, { decision: recall });
    expect(recalled()).toBe(false);

    await agent.run(
      { task: "Which room is this?", url: `${site.url}/room?n=3`, sessionId },
      { decision: [decide(done("Room 3"))] },
    );
    await agent.run(seek, { decision: recall });
    expect(agent.model.calls[0].user).toMatch(/user: Which room is this\?\nassistant: .*Room 3/);
    expect(recalled()).toBe(true);

    await agent.server().call("DELETE", `/sessions/${sessionId}/messages`);
    await agent.run(seek, { decision: recall });
    expect(agent.model.calls[0].user).not.toContain("Room 3");
    expect(recalled()).toBe(false);
  });

  test("is closed to other tenants", async () => {
    await agent.run(
      { task: "Which room is this?", url: `${site.url}/room?n=3`, session: {} },
      { decision: [decide(done("Room 3"))] },
    );
    await agent.run({ task: "Recall it.", session: {} }, { decision: recall });
    expect(recalled()).toBe(true);
    const { key } = (await agent.server().call("POST", "/keys", { body: { name: "other" } })).body;
    agent.model.play({ decision: recall });
    await agent.server().call("POST", "/runs?wait=true", { body: { task: "Recall it." }, as: key });
    expect([agent.model.calls.length, recalled()]).toEqual([2, false]);
  });
});
