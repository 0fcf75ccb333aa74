import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startApp } from "../../src/app.ts";
import { readSettings } from "../../src/base/settings.ts";
import { Legwork } from "../../src/client/index.ts";
import { startDemoSite } from "../../src/demo/site.ts";
import { bareEnv } from "../support/cli.ts";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { openViewer } from "./viewer.ts";

const KEY = "console-test-key";
const scratch = mkdtempDisposableSync(join(tmpdir(), "legwork-console-"));
const site = startDemoSite();
const model = startScriptedModel();
const env = { PORT: "0", LEGWORK_API_KEY: KEY, DATA_DIR: scratch.path, LOG_LEVEL: "silent", DRAIN_TIMEOUT_MS: "0" };
const settings = readSettings({ ...env, ...model.env, ALLOW_PRIVATE_HOSTS: new URL(site.url).host }, bareEnv());
const app = await startApp(settings, { sampleSite: site.url });
const legwork = new Legwork({ url: app.origin, apiKey: KEY });
const user = await openViewer(app.origin, scratch.path);

beforeAll(async () => {
  await user.page.goto(app.origin);
  await user.type("API key", "wrong");
  await user.press("Sign in");
  await user.sees("does not know that key");
  await user.type("API key", KEY);
  await user.page.keyboard.press("Enter");
  await user.sees("What needs doing?");
});
afterEach(() => expect(user.faults.splice(0)).toEqual([]));
afterAll(async () => {
  await user.close();
  await Promise.all([app.close(), site.close(), model[Symbol.asyncDispose]()]);
  scratch.remove();
});

async function newChat() {
  await user.follow("Agent");
  await user.sees("Never ask");
  if (await user.page.evaluate(() => sessionStorage.getItem("legwork.session"))) await user.press("New chat");
  await user.sees("What needs doing?");
}

async function ask(task: string, path: string) {
  await newChat();
  await user.type("Task", task);
  await user.type("Start address", site.url + path);
  await user.page.keyboard.press("Enter");
}

async function downloaded(name: string): Promise<string> {
  const path = join(scratch.path, name);
  while (Bun.file(path).size === 0) await Bun.sleep(50);
  return Bun.file(path).text();
}

test("an example runs live with no model, waits for approval, and can be replayed step by step", async () => {
  await user.pick("Fill in a form");
  await user.press("Run");
  await user.sees("Approve");
  await user.named("The browser, live").wait();
  expect(site.received.intakes).toEqual([]);
  await user.press("Approve");
  await user.sees("Succeeded");
  expect(site.received.intakes.splice(0)).toMatchObject([{ firstName: "Ana", bloodType: "O-" }]);
  expect(model.calls).toEqual([]);

  await user.follow("Replay");
  await user.pick("Fill “First name”");
  await user.sees("Step 2 of");
  await user.named("The target").wait();
  await user.page.keyboard.press("ArrowRight");
  await user.sees('"value":"Souza"');
});

test("the other examples work, and a secret is never shown", async () => {
  await newChat();
  await user.pick("Sign in and download");
  await user.press("Run");
  await user.press("INV-2050.pdf");
  expect(await downloaded("INV-2050.pdf")).toStartWith("%PDF");
  expect(await user.page.content()).not.toContain("alder-street-42");
  await newChat();
  await user.pick("Read a table");
  await user.press("Run");
  await user.sees("Cefalexin");
});

test("a run survives a reload, and can be stopped", async () => {
  await ask("Wait 50 seconds", "/");
  await user.sees("Wait for 50.0 s");
  await user.page.reload();
  await user.press("Stop");
  await user.sees("Stopped");
  expect((await legwork.runs.list()).data[0]!.status).toBe("stopped");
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
  while (!(await session.snapshot()).text.includes('"Last name" ="Chen 陈"')) await Bun.sleep(50);
  await user.press("Hand back");
  await user.type("Task", 'Click "Pharmacy", then wait for "Price list"');
  await user.press("Run");
  await user.sees("Seen on the page: “Price list”");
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
  await user.named("The recipe as JSON", "textbox").fill(JSON.stringify({ evidence: ["Price list"] }));
  await user.press("Save as a new version");
  await user.sees("Version 2, edited");
  await user.press("Export");
  await downloaded(`${recipeId}.json`);
  await user.press("Delete this recipe");
  await user.press("Import a recipe");
  await user.choose(join(scratch.path, `${recipeId}.json`));
  await user.press("Import");
  await user.sees("imported");
});

test("a CSV job runs, shows its failure, retries it and downloads its results", async () => {
  const path = join(scratch.path, "rows.csv");
  writeFileSync(path, "name,born\nZoë,1990-01-02\nJosé,soon\nMei,1985-11-30\n");
  model.play({ decision: [decide({ type: "give_up", reason: "That is no date." })] });
  await user.follow("Jobs");
  await user.press("New job");
  await user.choose(path);
  await user.type(
    "Task",
    'Fill "First name" with {{name}}, fill "Last name" with "Chen", fill "Date of birth" with {{born}}, fill "Medical ID" with "123456", click "Submit", then wait for "Thank you"',
  );
  await user.type("Start address", `${site.url}/intake`);
  await user.press("Start job");
  await user.sees("Retry the rest");
  await user.sees("That is no date");
  expect(await user.text()).toContain("2 of 3");

  model.play({ decision: [decide({ type: "give_up", reason: "It is still no date." })] });
  await user.press("Retry the rest");
  await user.sees("still no date");
  expect(site.received.intakes.map(({ firstName }) => firstName).sort()).toEqual(["Mei", "Zoë"]);
  await user.press("Results");
  expect(await downloaded(`${(await legwork.jobs.list()).data[0]!.id}.csv`)).toContain("José");
});

test("schedules and keys are made and removed", async () => {
  await user.follow("Schedules");
  await user.press("New schedule");
  await user.type("Task", "Read the page");
  await user.press("Schedule it");
  await user.press("Pause");
  await user.sees("Paused");
  await user.press("Delete this schedule");
  await user.sees("Nothing is scheduled");

  await user.follow("Keys");
  await user.press("New key");
  await user.type("Whose key is it?", "Billing");
  await user.press("Make key");
  await user.sees("not shown again");
  const tenant = new Legwork({ url: app.origin, apiKey: /lwk_\S+/.exec(await user.text())![0] });
  expect((await tenant.runs.list()).data).toEqual([]);
  await user.press("Done");
  await user.press("Revoke the key of Billing");
  await user.loses("Billing");
  await expect(tenant.runs.list()).rejects.toMatchObject({ status: 401 });
});

test("no view overflows a phone, and the reference lists every route", async () => {
  await user.page.setViewport({ width: 380, height: 800 });
  const [run, job] = [(await legwork.runs.list()).data[0]!, (await legwork.jobs.list()).data[0]!];
  const views = {
    "#/": "Never ask",
    "#/runs": "Succeeded",
    [`#/runs/${run.id}`]: "Step ",
    "#/jobs/new": "Start job",
    [`#/jobs/${job.id}`]: "Row 3",
    "#/usage": "scripted",
    docs: "Objects",
  };
  for (const [path, sign] of Object.entries(views)) {
    await user.page.goto(`${app.origin}/${path}`);
    await user.sees(sign);
    expect(await user.page.evaluate(() => document.documentElement.scrollWidth), path).toBe(380);
  }
  const reference = await user.text();
  const { paths } = await (await fetch(`${app.origin}/openapi.json`)).json();
  for (const [path, operations] of Object.entries<object>(paths)) {
    for (const method of Object.keys(operations)) expect(reference).toContain(`${method.toUpperCase()} ${path}`);
  }
});

test("the page is under a strict CSP, and unchanged files are not sent twice", async () => {
  const policy = (await fetch(app.origin)).headers.get("content-security-policy");
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toMatch(/unsafe|\*|http/);
  const { headers } = await fetch(`${app.origin}/console/app.js`);
  const again = await fetch(`${app.origin}/console/app.js`, { headers: { "if-none-match": headers.get("etag")! } });
  expect(again.status).toBe(304);
});
