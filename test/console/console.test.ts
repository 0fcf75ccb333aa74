import { beforeAll, expect, test } from "bun:test";
import { Legwork } from "../../src/client/index.ts";
import { decide } from "../support/scripted-model.ts";
import { until } from "../support/server.ts";
import { KEY, openConsole } from "./setup.ts";
import { viewerOf } from "./viewer.ts";

const { site, model, line, user, legwork, newChat, ask, downloaded, fileOf } = await openConsole();

beforeAll(async () => {
  await user.page.goto(line.origin);
  await user.type("API key", "wrong");
  await user.press("Sign in");
  await user.sees("does not know that key");
  await user.type("API key", KEY);
  await user.page.keyboard.press("Enter");
  await user.sees("What needs doing?");
});

async function signedInTab(key: string) {
  const tab = await viewerOf(await user.page.browser().newPage({ type: "window" }), line.origin);
  await tab.page.goto(line.origin);
  await tab.type("API key", key);
  await tab.press("Sign in");
  await tab.sees("What needs doing?");
  return tab;
}

test("an example runs live with no model, waits for approval, and can be replayed step by step", async () => {
  await user.pick("Fill in a form");
  await user.press("Run");
  await user.sees("Approve");
  await user.finds("The browser, live");
  expect(await user.text()).toMatch(/The form holds[\s\S]*Last name\s+Souza[\s\S]*Blood type\s+O-/);
  expect(site.received.intakes).toEqual([]);
  await user.press("Approve");
  await user.sees("Succeeded");
  expect(site.received.intakes.splice(0)).toMatchObject([{ firstName: "Ana", bloodType: "O-" }]);
  expect(model.calls).toEqual([]);

  await user.follow("Replay");
  await user.pick("Fill “First name”");
  await user.sees("Step 2 of");
  await user.finds("The target");
  await user.page.keyboard.press("ArrowRight");
  await user.sees("Step 3 of");
  await user.sees("You approved");
  await user.follow("Agent");
  await user.page.reload();
  expect(await user.valueIn("Approval", "combobox")).toBe("submits");
  await user.select("Approval", "Never ask");
});

test("the other examples work, and a secret is never shown", async () => {
  await newChat();
  await user.pick("Sign in and download");
  await user.press("Run");
  await user.press("INV-2050.pdf");
  expect(await Bun.file(await downloaded("INV-2050.pdf")).text()).toStartWith("%PDF");
  expect(await user.page.content()).not.toContain("alder-street-42");
  await newChat();
  await user.pick("Read a table");
  await user.press("Run");
  await user.sees("Cefalexin");
});

test("a run outlasts a double click, a reload and an outage, and its task comes back when it is stopped", async () => {
  await newChat();
  await user.type("Task", "Wait 50 seconds");
  await user.type("Start address", new URL(site.url).host);
  await user.named("Run", "button").click({ count: 2, delay: 300 });
  await user.sees("Wait for 50.0 s");
  await user.page.reload();
  user.dialogs.accept = false;
  await user.press("New chat");
  user.dialogs.accept = true;
  expect(user.dialogs.asked.at(-1)).toContain("still running");
  const [run] = (await legwork.runs.list()).data;
  expect(run!.status).toBe("running");

  line.cut();
  await user.sees("cannot be reached");
  await legwork.runs.stop(run!.id);
  line.isDown = false;
  await user.sees("This was under way when the run ended");
  await user.sees("Try again");
  await user.loses("cannot be reached");
  expect(await user.valueIn("Task")).toBe("Wait 50 seconds");
  await user.press("Try again");
  await user.press("Stop");
  await user.loses("Running");
  expect((await legwork.runs.list({ sessionId: run!.sessionId! })).data).toHaveLength(2);
});

test("an unfilled value is asked for, a lost answer starts one run, and a lock stays shut", async () => {
  await ask('Fill "First name" with {{who}}, fill "Last name" with {{hush}}', "/intake");
  await user.sees("{{who}} has no value yet");
  await user.type("who", "Ana");
  await user.page.locator('button[title^="Keep hush secret"]').click();
  await user.type("hush", "Tr0ub4dor");
  await user.follow("Runs");
  await user.follow("Agent");
  const before = (await legwork.runs.list()).data.length;
  line.losesAnswerOf = "POST /api/v1/runs";
  await user.press("Run");
  await user.sees("nothing will be done twice");
  line.losesAnswerOf = "";
  await user.sees("who: Ana");
  await user.sees("Succeeded");
  await user.press("Run");
  await user.loses("nothing will be done twice");
  await until(async () => (await user.valueIn("Task")) === "");
  expect((await legwork.runs.list()).data).toHaveLength(before + 1);
  await user.type("Task", 'Fill "Last name" with {{hush}}');
  expect(
    await user
      .named("hush")
      .map((field: any) => field.type)
      .wait(),
  ).toBe("password");
  expect(await user.page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain("Tr0ub4dor");
});

test("earlier turns can be shown, and a filter is as it was after Back", async () => {
  const sessionId = (await legwork.runs.list()).data[0]!.sessionId!;
  const busy = await legwork.runs.create({ task: "Wait 50 seconds", sessionId });
  for (let turn = 0; turn < 29; turn++)
    await legwork.runs.stop((await legwork.runs.create({ task: "Go back", sessionId })).id);
  await legwork.runs.stop(busy.id);
  await user.follow("Runs");
  await user.select("Status", "succeeded");
  await user.follow("Agent");
  await user.press("Show earlier turns");
  await user.sees("with {{who}}");
  await user.page.goBack();
  expect(await user.valueIn("Status", "combobox")).toBe("succeeded");
});

test("a person takes over with mouse and keyboard, then hands back", async () => {
  await ask('Hover over "Last name"', "/intake");
  await user.sees("Succeeded");
  const run = (await legwork.runs.list()).data[0]!;
  const box = (await legwork.runs.steps(run.id)).at(-1)!.box!;
  await user.press("Take over");
  const surface = (await (await user.named("The remote page").waitHandle()).boundingBox())!;
  const scale = surface.width / 1280;
  await user.page.mouse.click(surface.x + (box.x + 20) * scale, surface.y + (box.y + box.height / 2) * scale);
  await user.page.keyboard.type("Chenn");
  await user.page.keyboard.press("Backspace");
  await user.page.keyboard.sendCharacter(" 陈");
  const session = legwork.sessions.use(run.sessionId!);
  await until(async () => (await session.snapshot()).text.includes('"Last name" ="Chen 陈"'));
  // A reload hands back, or the next task would wait for minutes.
  await user.page.reload();
  await user.sees("Take over");
  line.cut();
  await user.sees("cannot be reached");
  line.isDown = false;
  await user.type("Task", 'Click "Pharmacy", then wait for "Price list"');
  await user.press("Run");
  await user.sees("Seen on the page: “Price list”");
  await user.sees("/medicines");
});

test("a browser that has closed is not shown as if it were open, and a task for its page is questioned", async () => {
  const { id } = await legwork.sessions.create({ idleTimeoutMs: 100 });
  await user.page.evaluate((kept) => sessionStorage.setItem("legwork.kept.chat session", kept), JSON.stringify(id));
  await user.page.reload();
  await user.sees("The browser has closed");
  await user.type("Task", 'Click "Submit"');
  user.dialogs.accept = false;
  await user.press("Run");
  await until(() => user.dialogs.asked.at(-1)?.includes("what was typed on its page is gone"));
  user.dialogs.accept = true;
  expect((await legwork.runs.list({ sessionId: id })).data).toEqual([]);
});

test("a model's plan, thoughts and question show as text, and its recipe can be edited, exported and imported", async () => {
  const markup = '<img src=x onerror="alert(1)">';
  const click = { type: "click", target: { name: "Pharmacy" } };
  const done = { type: "done", result: "Opened", evidence: ["Prices are for one pack"] };
  model.play({
    decision: [
      { thought: markup, plan: ["Ask", "Open the list"], actions: [{ type: "ask", question: "Which list?" }] },
      decide(click, done),
    ],
    verdict: [{ ok: true, reason: "Shown." }],
  });
  await ask("Open whichever list I want", "/");
  await user.type("Your answer", "The pharmacy's");
  await user.press("Answer");
  await user.sees("Succeeded");
  await user.sees("Your answer: The pharmacy's");
  expect(await user.text()).toContain(markup);
  expect(await user.text()).toContain("Open the list");
  expect(model.calls[1]!.user).toContain("The pharmacy's");
  await user.follow("Usage");
  await user.sees("scripted");

  model.play({ decision: [decide(click, done)], verdict: [{ ok: true, reason: "Shown." }] });
  const { recipeId } = await legwork.run({ task: "Show me what the pharmacy sells", url: site.url });
  await user.follow("Recipes");
  await user.follow("Show me what the pharmacy sells");
  await user.sees("Click “Pharmacy”");
  await user.press("Edit");
  await user.select("Kind of step", "Wait for text");
  await user.press("Add step");
  await user.press("Save as a new version");
  await user.sees("Fill in the empty box of this step");
  await user.type("Step 2: text", "{{drug}}");
  await user.press("Save as a new version");
  await user.sees("Wait for “{{drug}}”");
  await user.press("Export");
  const exported = await downloaded(`${recipeId}.json`);
  await user.follow("Recipes");
  await user.press("Import a recipe");
  await user.choose(fileOf("rows.json", "First name,Last name"));
  await user.press("Import");
  await user.sees("This file is not a recipe");
  await user.choose(exported);
  await user.sees(`${recipeId}.json`);
  await user.press("Import");
  await user.sees("This one will run, in place of the copy that was edited");
  await user.press("Run");
  await user.type("drug", "Amoxicillin");
  await user.press("Run");
  await user.sees("replayed from a recipe");
  expect((await legwork.runs.list()).data[0]).toMatchObject({ status: "succeeded", usage: { modelCalls: 0 } });
});

test("a key is made and revoked, and is then gone from the screen and from the tab that used it", async () => {
  await user.follow("Keys");
  await user.press("New key");
  await user.type("Whose key is it?", "Billing");
  await user.press("Make key");
  await user.sees("not shown again");
  const [apiKey] = /lwk_\S+/.exec(await user.text())!;
  const tenant = new Legwork({ url: line.origin, apiKey });
  expect((await tenant.runs.list()).data).toEqual([]);
  const other = await signedInTab(apiKey);
  await user.press("Revoke the key of Billing");
  await user.loses("Billing");
  await user.loses(apiKey);
  await expect(tenant.runs.list()).rejects.toMatchObject({ status: 401 });
  await other.sees("no longer takes the key");
  await other.page.close();
});

test("the operator stops a tenant's work, limits it, replaces its key and erases its data", async () => {
  const { keys } = legwork.operator;
  const { id, key } = await keys.create({ name: "Payroll" });
  const tenant = new Legwork({ url: line.origin, apiKey: key });
  await tenant.request("POST", "/schedules", { run: { task: 'Click "Pay"' }, everyMs: 3_600_000 });
  await user.page.goto(`${line.origin}/#/keys/${id}`);
  await user.press("Stop all work");
  await user.sees("paused 1 schedule");
  await user.press("Schedules");
  await user.press('Delete Click "Pay"');
  await user.sees("It has no schedules");
  await user.pick("Name and limits");
  await user.named("Days to keep a run").fill("2");
  await user.press("Save");
  await user.sees("Saved");
  expect((await keys.get(id)).limits).toMatchObject({ runTtlMs: 172_800_000, browsers: null });
  await user.press("Replace key");
  await user.sees("not shown again");
  await expect(tenant.runs.list()).rejects.toMatchObject({ status: 401 });
  await user.press("Revoke");
  await user.press("Delete its data");
  await user.sees("Its data is deleted");
  await user.follow("Audit");
  await user.sees("Data deleted · Payroll");
});

test("no view overflows a phone, and the reference lists every route", async () => {
  await user.page.setViewport({ width: 380, height: 800 });
  const run = (await legwork.runs.list()).data[0]!;
  await legwork.run({ task: "Read the page", url: site.url, dryRun: true });
  const views = {
    "#/": "Never ask",
    "#/runs": "Dry Run",
    [`#/runs/${run.id}`]: "Step ",
    "#/jobs/new": "Start job",
    [`#/recipes/${run.recipeId}`]: "Run with a file",
    "#/schedules/new": "Schedule it",
    "#/usage": "scripted",
    "#/keys/operator": "Audit trail",
    "#/server": "Free disk",
    docs: "Objects",
  };
  for (const [path, sign] of Object.entries(views)) {
    await user.page.goto(`${line.origin}/${path}`);
    await user.sees(sign);
    expect(await user.page.evaluate(() => document.documentElement.scrollWidth), path).toBe(380);
  }
  const reference = await user.text();
  const { paths } = await (await fetch(`${line.origin}/openapi.json`)).json();
  const routes = Object.entries<object>(paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${path}`),
  );
  for (const route of routes) expect(reference).toContain(route);
  // Each is folded away, and takes a line or two.
  expect(await user.page.evaluate(() => document.documentElement.scrollHeight)).toBeLessThan(200 * routes.length);
});

test("signing out signs out every tab", async () => {
  await user.page.goto(line.origin);
  const other = await signedInTab(KEY);
  await other.press("Sign out");
  await user.sees("Give a task. Watch it get done.");
});

test("the page is under a strict CSP, and unchanged files are not sent twice", async () => {
  const policy = (await fetch(line.origin)).headers.get("content-security-policy");
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toMatch(/unsafe|\*|http/);
  const { headers } = await fetch(`${line.origin}/console/app.js`);
  const again = await fetch(`${line.origin}/console/app.js`, { headers: { "if-none-match": headers.get("etag")! } });
  expect(again.status).toBe(304);
});
