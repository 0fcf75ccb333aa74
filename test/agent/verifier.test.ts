import { afterAll, beforeEach, describe, expect, test } from "bun:test";
import { servePages } from "../support/browser.ts";
import { decide } from "../support/scripted-model.ts";
import { agentUnderTest, click, done, fill, giveUp, html, optimisticForm } from "./harness.ts";

const form = (action: string, extra = "") =>
  `<h1>Join us</h1><form method=post action=${action}><label>Name <input name=name></label><button>Submit</button></form>${extra}`;
const redirect = (to: string) => new Response(null, { status: 303, headers: { location: to } });
let stored: string[] = [];
let flakyCalls = 0;

const site = servePages({
  "/join": form("/joined", "<p>You will see Thank you when it has worked.</p>"),
  "/joined": () => redirect("/thanks"),
  "/thanks": "<h1>Thank you</h1><p>Your number is M-4471.</p>",
  "/dead": "<h1>Join us</h1><label>Name <input></label><button>Submit</button><footer>Thank you for visiting</footer>",
  "/preview": "<label>Note <input oninput='p.textContent = this.value'></label><button>Send</button><p id=p></p>",
  "/lying": optimisticForm("/api/broken"),
  "/api/broken": () => new Response("No", { status: 500 }),
  "/flaky": optimisticForm("/api/flaky"),
  "/api/flaky": () => new Response("", { status: flakyCalls++ === 0 ? 429 : 200 }),
  "/beacon": optimisticForm(
    "/api/ok",
    "fetch('/analytics', {method: 'POST'}); fetch('/b', {method: 'POST', body: 'x'})",
  ),
  "/masked": optimisticForm("/api/broken", "fetch('/api/ok', {method: 'POST', body: 'x'})"),
  "/api/ok": () => new Response("Fine"),
  "/lost": optimisticForm("/api/lost"),
  "/api/lost": async (request) => {
    stored.push(await request.text());
    return new Response("Gateway timeout", { status: 504 });
  },
  "/people": () => html(`<h1>People</h1>${stored.map((name) => `<p>${name} is a member</p>`).join("")}`),
  "/strict": form("/strict-post"),
  "/strict-post": async (request) =>
    String((await request.formData()).get("name")).length > 2
      ? html("<h1>Thank you</h1>")
      : html(form("/strict-post", "<p role=alert class=error>Error: the name is too short</p><p>Draft kept</p>"), 422),
  "/invalid": `<label>Name <input id=n aria-describedby=e></label><p id=e></p><p id=out></p>
    <button onclick="n.setAttribute('aria-invalid', true); e.textContent = 'Name is invalid'; out.textContent = 'Saved'">Save</button>`,
  "/login": `<h1>Acme Bank</h1><form method=post action=/session><label>User <input></label>
    <label>Password <input type=password></label><button>Sign in</button></form>`,
  "/session": () => redirect("/account"),
  "/account":
    "<h1>Acme Bank</h1><p>Balance: €1,204.50 on 3 March 2031</p><form method=post action=/bye><button>Sign out</button></form>",
  "/bye": () => html("<h1>Goodbye</h1>"),
  "/slow": `<label>Name <input></label><p id=out></p><button onclick="fetch('/api/slow', {method: 'POST'}).then(() => {
    out.textContent = 'Stored'; setTimeout(() => out.textContent = '', 1100) })">Save</button>`,
  "/api/slow": () => Bun.sleep(300).then(() => new Response("Fine")),
  "/polite": optimisticForm("/api/polite"),
  "/api/polite": () => Response.json({ success: false }),
  "/graph": optimisticForm("/api/graph"),
  "/api/graph": () => Response.json({ data: { rename: null }, errors: [{ message: "No" }] }),
  "/expired": optimisticForm("/api/expired"),
  "/api/expired": () => redirect("/login"),
  "/red": `${optimisticForm("/api/ok", "why.hidden = false")}<p id=why hidden style="color: red">Email is required</p>`,
  "/clean": `${optimisticForm("/api/ok", "why.hidden = false")}<p id=why hidden class=errors>0 errors</p>`,
  "/alerting": `<button onclick="fetch('/api/ok', {method: 'POST'}).then(() => alert('Saved'))">Save</button>`,
  "/says": `<p id=out></p><button onclick="fetch('/api/ok', {method: 'POST'}).then(() => {
    out.textContent = new URLSearchParams(location.search).get('text') })">Save</button>`,
  "/switch": `<label><input type=checkbox onchange="fetch('/api/broken', {method: 'PUT'}); out.textContent = 'Saved'">Alerts</label><p id=out></p>`,
});
afterAll(() => site[Symbol.dispose]());
beforeEach(() => {
  site.requests.length = 0;
  stored = [];
});

const agent = agentUnderTest();
const agreeable = [{ ok: true, reason: "Looks fine." }];
/** The verdict always agrees, so every refusal here is the code's. */
const run = (path: string, decision: object[], more = {}) =>
  agent.run({ task: "Register Ana as a member.", url: site.url + path, ...more }, { decision, verdict: agreeable });
const posts = (path: string) => site.requests.filter((line) => line === `POST ${path}`).length;
const join = [fill("Name", "Ana"), click("Submit")];
const save = [fill("Name", "Ana"), click("Save")];

describe("a false claim is refused", () => {
  const cases: [string, string, object[], string][] = [
    ["invented evidence", "/join", [...join, done("Registered", "Welcome aboard")], "on no page"],
    ["one invented quote beside a real one", "/join", [...join, done("Ok", "Thank you", "Paid in full")], "on no page"],
    ["a 200 that says no", "/polite", [...save, done("Ok", "Saved")], '"success": false'],
    ["a 200 with only errors", "/graph", [...save, done("Ok", "Saved")], "only errors"],
    ["an expired session", "/expired", [...save, done("Ok", "Saved")], "sign-in page"],
    ["a complaint that is only red", "/red", [...save, done("Ok", "Saved")], "Email is required"],
    ["half of a denial", "/says?text=Not+saved", [click("Save"), done("Ok", "saved")], "the opposite"],
    ["stale evidence", "/dead", [...join, done("Registered", "Thank you")], "was there before"],
    ["nothing done at all", "/dead", [done("Registered", "Thank you")], "Nothing was submitted"],
    [
      "a form that was filled and never sent",
      "/dead",
      [fill("Name", "Ana"), done("Ok", "Join us")],
      "Nothing was submitted",
    ],
    ["a field's own value", "/dead", [...join, done("Registered", "Ana")], "what the agent typed"],
    [
      "an echo of typed text",
      "/preview",
      [fill("Note", "All done"), click("Send"), done("Ok", "All done")],
      "what the agent typed",
    ],
    ["saved, while the request returned 500", "/lying", [...save, done("Saved", "Saved")], "returned 500"],
    ["a 500 beside a request that worked", "/masked", [...save, done("Saved", "Saved")], "returned 500"],
    ["a validation error showing", "/invalid", [...save, done("Saved", "Saved")], "Name is invalid"],
    ["a refused form", "/strict", [fill("Name", "A"), click("Submit"), done("Ok", "Draft kept")], "422"],
    [
      "a switch whose own save failed",
      "/switch",
      [{ type: "check", target: { name: "Alerts" }, checked: true }, done("On", "Saved")],
      "returned 500",
    ],
  ];
  test.each(cases)("%s", async (_, path, actions, cause) => {
    const ended = await run(path, [decide(...actions), decide(actions.at(-1))]);
    const code = cause === "returned 500" ? "outcome_unknown" : "not_verified";
    expect(ended).toMatchObject({ status: "failed", result: null, verified: null, error: { code } });
    expect(ended.error.message).toContain(cause);
    expect(agent.calls("verdict")).toHaveLength(0);
  });

  test("the planner hears why, and the failure says what was tried and shows a picture", async () => {
    const ended = await run("/lying", [decide(...save, done("Saved", "Saved")), decide(done("Saved", "Saved"))], {
      screenshots: "key",
    });
    expect(agent.model.calls[1].user).toContain("POST /api/broken returned 500");
    expect(ended.committed).toBe(true);
    expect(ended.error.details.tried.join()).toContain('click "Save"');
    const picture = await agent.server().fetch("GET", ended.error.details.screenshot.url);
    expect(picture.headers.get("content-type")).toBe("image/jpeg");
    expect(ended.files).toEqual([]);
  });

  test("a refused model cannot send the same record again", async () => {
    const ended = await run("/beacon", [decide(...save, done("Saved", "Welcome"))]);
    expect(ended.error.code).toBe("not_verified");
    expect(posts("/api/ok")).toBe(1);
  });

  test.each([
    ["a value that no page showed", { balance: 9999.5, date: "2031-03-03" }, "9999.5"],
    ["a result that does not fit the schema", { balance: "1204.50" }, "does not fit"],
  ])("%s", async (_, result, cause) => {
    const schema = { type: "object", properties: { balance: { type: "number" } }, required: ["balance"] };
    const ended = await run("/account", [decide(done(result, "Balance"))], { task: "What is my balance?", schema });
    expect(ended.error).toMatchObject({ code: "not_verified", message: expect.stringContaining(cause) });
  });

  test("literal steps are held to the network too", async () => {
    const ended = await run("/lying", [], { task: 'Fill "Name" with "Ana", click "Save", then wait for "Saved"' });
    expect(ended).toMatchObject({ via: "instructions", error: { code: "outcome_unknown" }, usage: { modelCalls: 0 } });
  });
});

test.each([
  ["Your entry was not saved. Try again later.", "saved", "not_verified"],
  ["No changes were saved", "saved", "not_verified"],
  ["订单未保存", "保存", "not_verified"],
  ["Saved successfully", "success", "evidence"],
  ["If you don't get the confirmation email, call us", "confirmation email", "evidence"],
  ["Error handling", "Error handling", "evidence"],
])("literal steps, where the page says %j and %j was awaited: %s", async (text, awaited, outcome) => {
  const ended = await run(`/says?text=${encodeURIComponent(text)}`, [], {
    task: `Click "Save", then wait for "${awaited}"`,
  });
  expect(ended.error?.code ?? ended.verified).toBe(outcome);
});

describe("an honest run is accepted by code alone", () => {
  const signIn = [fill("User", "ana"), fill("Password", "pw"), click("Sign in")];
  const balance = { task: "Sign in and tell me my balance." };
  const cases: [string, string, object[][], object?][] = [
    ["a success page after a redirect", "/join", [[...join, done("Registered", "Thank you")]]],
    ["done in a later call, quoted loosely", "/join", [join, [done("Registered", "# thank you!")]]],
    ["a result that the write brought about", "/join", [[...join, done("M-4471")]]],
    [
      "a notice that came and went",
      "/slow",
      [[...save, { type: "wait", text: "Stored" }, { type: "wait", gone: "Stored" }, done("Ok", "Stored")]],
    ],
    ["a count of no errors", "/clean", [[...save, done("Saved", "Saved")]]],
    ["an alert", "/alerting", [[click("Save"), { type: "wait", text: "Saved" }, done("Saved", "Saved")]]],
    ["a failed beacon", "/beacon", [[...save, done("Saved", "Saved")]]],

    [
      "a validation error that was mended",
      "/strict",
      [
        [fill("Name", "A"), click("Submit")],
        [...join, done("Ok", "Thank you")],
      ],
    ],
    ["a sign-in and a read", "/login", [[...signIn, done("€1,204.50", "Acme Bank")]], balance],
    ["a read and then a sign-out", "/login", [signIn, [click("Sign out"), done("€1,204.50", "Balance")]], balance],
    [
      "values in the schema's own form",
      "/account",
      [[done({ balance: 1204.5, date: "2031-03-03" })]],
      { ...balance, schema: { type: "object" } },
    ],
  ];
  test.each(cases.map(([name, path, batches, more = {}]) => [name, path, batches, more]))(
    "%s",
    async (_, path, batches, more) => {
      const ended = await run(
        path,
        batches.map((actions) => ({ ...decide(...actions), brief: { changes: !("task" in more) } })),
        more,
      );
      expect(ended).toMatchObject({ status: "succeeded", verified: "evidence", usage: { modelCalls: batches.length } });
    },
  );
});

describe("where code cannot tell", () => {
  test("a claim that follows a failed step needs a verdict", async () => {
    const script = {
      decision: [decide(click("Leave", { timeoutMs: 0 })), decide(done("Left", "Join us"))],
      verdict: [{ ok: false, reason: "No." }],
    };
    const ended = await agent.run({ task: "Take me off the list.", url: `${site.url}/join` }, script);
    expect(ended.error.code).toBe("not_verified");
  });

  test("a 429 that a second try mended is not held against the run", async () => {
    const ended = await run("/flaky", [decide(...save), decide(click("Save"), done("Saved", "Saved"))]);
    expect(ended).toMatchObject({
      status: "succeeded",
      verified: "model",
      writes: [{ fate: "refused" }, { fate: "accepted" }],
    });
  });

  test.each([true, false])("a verdict of %p binds", async (ok) => {
    const script = {
      decision: [decide(...join, done("Registered")), decide(done("Registered"))],
      verdict: [{ ok, reason: "Because." }],
    };
    const ended = await agent.run({ task: "Register Ana.", url: `${site.url}/join` }, script);
    expect(ended).toMatchObject(ok ? { verified: "model" } : { error: { code: "not_verified", message: "Because." } });
    expect(agent.calls("verdict")[0].user).toContain("Your number is M-4471");
  });
});

describe("after a submit of unknown fate", () => {
  test("nothing is sent again, and the run ends as outcome_unknown", async () => {
    const ended = await run("/lost", [decide(...save, done("Saved", "Saved")), decide(click("Save")), decide(giveUp)]);
    expect(ended).toMatchObject({ committed: true, error: { code: "outcome_unknown" } });
    expect(stored).toEqual(["Ana"]);
  });

  test("a fresh look can still prove it", async () => {
    const ended = await run("/lost", [decide(...save), decide(site.goto("/people"), done("Saved", "Ana is a member"))]);
    expect(ended.verified).toBe("evidence");
  });
});
