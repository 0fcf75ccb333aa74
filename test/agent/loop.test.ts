import { afterAll, beforeEach, describe, expect, test } from "bun:test";
import { encode } from "gpt-tokenizer";
import { startDemoSite } from "../../src/demo/site.ts";
import { servePages } from "../support/browser.ts";
import { decide } from "../support/scripted-model.ts";
import { agentUnderTest, click, done, fill, giveUp, html } from "./harness.ts";

const site = servePages({
  "/": "<h1>Home</h1><a href=/other>Other</a><button>Nothing</button>",
  "/other": "<h1>Other</h1><a href=/>Home</a>",
  "/note": "<form method=post action=/noted><label>Note <input name=note></label><button>Send</button></form>",
  "/noted": async (request) =>
    html(`<h1>Noted</h1><p>We have: ${(await request.formData()).get("note")}</p><a href=/note>Again</a>`),
  "/search": (request) => html(`<p>Query: ${new URL(request.url).searchParams.get("q")}</p>`),
  "/confirm": "<button onclick=\"if (confirm('Sure?')) out.textContent = 'Gone'\">Delete</button><p id=out></p>",
  "/canvas": `<body style=margin:0><canvas width=800 height=600 onclick="out.textContent = 'Hit ' + event.x + ',' + event.y"></canvas>
    <button>Named</button><p id=out></p>`,
});
const demo = await startDemoSite();
afterAll(async () => {
  site[Symbol.dispose]();
  await demo.close();
});
beforeEach(() => {
  site.requests.length = 0;
});
const agent = agentUnderTest();
const task = "Sort this out for me.";

describe("literal steps", () => {
  test("need no model, and give what they read", async () => {
    const ended = await agent.run({
      task: 'Fill "Note" with {{note}}, click "Send", wait for "Noted", then read the page',
      url: `${site.url}/note`,
      vars: { note: '{{other}}, click "Send"', other: "expanded twice" },
    });
    expect(ended).toMatchObject({ via: "instructions", verified: "evidence", evidence: ["Noted"], committed: true });
    expect(ended.result).toContain('We have: {{other}}, click "Send"');
    expect(agent.model.calls).toEqual([]);
    expect((await agent.steps(ended)).map((step) => step.specialist)).toEqual([
      "navigation",
      "interaction",
      "interaction",
      "timing",
      "analysis",
    ]);
  });

  test("keep a var whole in a query, and commit nothing by looking", async () => {
    const ended = await agent.run({
      url: `${site.url}/search?q={{q}}`,
      vars: { q: "a&b #c" },
      actions: [{ type: "read" }],
    });
    expect(ended).toMatchObject({
      result: expect.stringContaining("Query: a&b #c"),
      verified: "actions",
      committed: false,
    });
  });

  test("of `actions` never reach a model", async () => {
    const ended = await agent.run({ url: `${site.url}/confirm`, actions: [click("Delete")] });
    expect(ended).toMatchObject({ error: { code: "dialog_dismissed" }, usage: { modelCalls: 0 } });
  });

  test("hand a failed step to the model, which cannot submit again", async () => {
    const ended = await agent.run(
      {
        task: 'Fill "Note" with "Milk", click "Send", click "Again", then check "Note"',
        url: `${site.url}/note`,
      },
      { decision: [decide(fill("Note", "Milk"), click("Send")), decide(done("Sent", "Noted"))] },
    );
    expect(ended).toMatchObject({ status: "succeeded", via: "model" });
    expect(agent.model.calls[0].user).toContain("FAILED");
    expect(site.requests.filter((line) => line === "POST /noted")).toHaveLength(1);
  });

  test("do not let a model guess what a date means", async () => {
    const ended = await agent.run({
      task: 'Fill "Date of birth" with {{born}}',
      url: `${demo.url}/intake`,
      vars: { born: "03/04/1990" },
    });
    expect(ended).toMatchObject({ error: { code: "value_rejected" }, usage: { modelCalls: 0 } });
  });

  test("keep a blocked step from the model", async () => {
    const ended = await agent.run({ task: `Go to ${site.url}/`, session: { allowedDomains: ["localhost"] } });
    expect(ended).toMatchObject({ error: { code: "blocked_url" }, usage: { modelCalls: 0 } });
  });
});

describe("the planner and executor", () => {
  test("fill a one-page form in two lean calls, and tell their plan", async () => {
    const fields = {
      "First name": "{{first}}",
      "Last name": "Silva",
      "Date of birth": "1990-01-02",
      "Medical ID": "0070070",
    };
    const entries = Object.entries(fields).map(([name, value]) => ({ ...fill(name, value), dialog: null, url: null }));
    const ended = await agent.run(
      { task: `At ${demo.url}/intake, register {{first}} as a patient.`, vars: { first: "Zoë" }, session: {} },
      {
        decision: [
          { thought: "A form.", plan: ["Fill it", "Check"], judged: null, actions: [...entries, click("Submit")] },
          { thought: null, plan: null, progress: 1, actions: [done("Registered {{first}}", "Thank you")] },
        ],
      },
    );
    expect(ended).toMatchObject({
      status: "succeeded",
      via: "model",
      result: "Registered Zoë",
      usage: { modelCalls: 2 },
    });
    expect(JSON.stringify(demo.received.intakes)).toContain("Zoë");
    expect(agent.model.calls.map((call) => call.model)).toEqual(["scripted", "scripted-fast"]);
    for (const { raw } of agent.model.calls) {
      expect(encode(raw).length).toBeLessThan(5500);
      expect(raw).not.toMatch(/<(?:input|div|form)/);
    }
    const plans = (await agent.events(ended)).filter(({ event }) => event === "plan");
    expect(plans.map(({ data }) => data.done)).toEqual([0, 1, 2]);
  });

  test.each([
    ["a click that changes nothing", [decide(click("Nothing"))]],
    ["a circle of pages", Array.from({ length: 20 }, (_, turn) => decide(click(turn % 2 ? "Home" : "Other")))],
    ["a step that always fails", [decide(click("Missing", { timeoutMs: 0 }))]],
    ["no actions", [decide()]],
  ])("re-plan once after %s, and then are stuck", async (_, decision) => {
    const ended = await agent.run({ task, url: site.url }, { decision });
    expect(ended.error.code).toBe("stuck");
    expect(agent.model.calls.filter((call) => call.user.includes("Make a new plan")).map((call) => call.model)).toEqual(
      ["scripted"],
    );
    expect(ended.usage.modelCalls).toBeLessThan(7);
  });

  test("are not stuck while each turn sends a new record", async () => {
    const notes = ["Milk", "Eggs", "Rice", "Salt", "Tea", "Oil"];
    const decision = notes.map((note) => decide(site.goto("/note"), fill("Note", note), click("Send"), site.goto("/")));
    const ended = await agent.run(
      { task: "Send six notes.", url: site.url },
      { decision: [...decision, decide(done("Sent", "We have: Oil"))] },
    );
    expect(ended.status).toBe("succeeded");
    expect(site.requests.filter((line) => line === "POST /noted")).toHaveLength(6);
  });

  test("are given a long task whole, the verdict too", async () => {
    const long = (words: number) => `Consider ${"this and ".repeat(words / 2)}the end.`;
    await agent.run({ task: long(6000), url: site.url, learn: true }, { decision: [decide(done("Home", "Home"))] });
    const seen = agent.model.calls.map(({ name, user }) => [name, user.includes(long(6000)), user.includes("Home")]);
    expect(seen).toEqual([
      ["decision", true, true],
      ["verdict", true, true],
    ]);
  });

  test("have broken JSON repaired once, and then fail", async () => {
    const mended = await agent.run(
      { task: "What is the heading?", url: site.url },
      { decision: ['{"actions": [', decide(done("Home"))] },
    );
    expect(mended).toMatchObject({ result: "Home", usage: { modelCalls: 2 } });
    const broken = await agent.run({ task, url: site.url }, { decision: [decide({ type: "teleport" })] });
    expect(broken).toMatchObject({ error: { code: "model_failed" }, usage: { modelCalls: 2 } });
  });

  test("do not type a misspelt var, and may give up", async () => {
    const ended = await agent.run(
      { task, url: `${site.url}/note` },
      { decision: [decide(fill("Note", "{{nmae}}"), click("Send")), decide(giveUp)] },
    );
    expect(ended).toMatchObject({
      committed: false,
      error: { code: "gave_up", message: expect.stringContaining("cannot be done") },
    });
  });

  test.each([{ steps: 3 }, { modelCalls: 2 }, { tokens: 1400 }])("stop at %j", async (limits) => {
    const decision = Array.from({ length: 20 }, (_, turn) => decide(site.goto(`/search?q=${turn}`)));
    const ended = await agent.run({ task, url: site.url, limits }, { decision });
    expect(ended.error).toMatchObject({ code: "limit_exceeded", details: { limit: Object.keys(limits)[0] } });
    expect(ended.usage.modelCalls).toBeLessThan(4);
  });

  test.each([
    ["a model call", () => new Promise<never>(() => {})],
    ["a wait", decide({ type: "wait", ms: 600_000 })],
  ])("stop in the middle of %s", async (_, reply) => {
    const id = await agent.start({ task, url: site.url }, { decision: [reply] });
    await agent.until(id, () => agent.model.calls.length > 0);
    await agent.server().call("POST", `/runs/${id}/stop`);
    expect((await agent.until(id, () => false)).status).toBe("stopped");
  });

  test("ask the user", async () => {
    const decision = [decide({ type: "ask", message: "Which page?" }), decide(done("Home", "Home"))];
    const id = await agent.start({ task, url: site.url }, { decision });
    const { waiting } = await agent.until(id, (run) => run.waiting);
    expect(waiting).toMatchObject({ kind: "question", message: "Which page?" });
    await agent.server().call("POST", `/runs/${id}/answer`, { body: { id: waiting.id, text: "The first one" } });
    expect((await agent.until(id, () => false)).status).toBe("succeeded");
    expect(agent.model.calls[1].user).toContain("The first one");
  });
});

describe("pictures", () => {
  test("vision mode shows no refs, and refuses targets", async () => {
    const decision = [decide(click("Named")), decide({ type: "click_at", x: 120, y: 80 }, done("Hit", "Hit 120,80"))];
    const ended = await agent.run({ task, url: `${site.url}/canvas`, mode: "vision" }, { decision });
    expect(ended.status).toBe("succeeded");
    expect((await agent.steps(ended))[1].result.error.code).toBe("forbidden");
    for (const call of agent.model.calls)
      expect([call.hasImage, /\[e\d+ /.test(call.system + call.user)]).toEqual([true, false]);
  });

  test("auto adds one only for a canvas or after a failed step", async () => {
    const decision = [
      decide(click("Missing", { timeoutMs: 0 })),
      decide(click("Other")),
      decide(site.goto("/canvas")),
      decide(giveUp),
    ];
    await agent.run({ task, url: site.url }, { decision });
    expect(agent.model.calls.map((call) => call.hasImage)).toEqual([false, true, false, true]);
  });

  test("a drawing gets one, an error that names the way does not, and a dead click is called so", async () => {
    using pages = servePages({
      "/": "<button>Edit</button> <button>Edit</button> <button>Dead</button>",
      "/drawn": '<p>Pick one</p><svg width="150" height="150"><circle cx="50" cy="50" r="20" /></svg>',
    });
    const decision = [decide(click("Edit")), decide(pages.goto("/drawn")), decide(pages.goto()), decide(giveUp)];
    await agent.run({ task, url: pages.url }, { decision });
    expect(agent.model.calls.map((call) => call.hasImage)).toEqual([false, false, true, false]);
    expect(agent.model.calls[1]?.user).not.toContain("nth");
    await agent.run({ task, url: pages.url }, { decision: [decide(click("Dead")), decide(giveUp)] });
    expect(agent.model.calls.map((call) => call.user.includes("changed nothing"))).toEqual([false, true]);
  });

  test("under approve: all, a look answers no consent notice", async () => {
    const notice =
      '<div style="position:fixed;inset:0">We use cookies <button onclick="fetch(\'/no\')">Reject all</button></div>';
    using pages = servePages({ "/": `<p>News</p>${notice}` });
    await agent.run({ task, url: pages.url, approve: "all" }, { decision: [decide({ type: "read" }), decide(giveUp)] });
    expect(agent.model.calls[1]?.user).toContain("Reject all");
    expect(pages.requests).toEqual(["GET /"]);
  });

  test.each([
    ["off", [false, false]],
    ["key", [false, true]],
    ["all", [true, true]],
  ])("screenshots: %s", async (screenshots, expected) => {
    const ended = await agent.run({ url: site.url, actions: [click("Other")], screenshots });
    expect((await agent.steps(ended)).map((step) => Boolean(step.screenshot))).toEqual(expected);
  });
});
