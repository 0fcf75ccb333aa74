import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { type Person, personIn, startWatchedServer } from "../support/person.ts";
import { type TestServer, until } from "../support/server.ts";
import { serveOffice } from "./site.ts";

const site = serveOffice();
let server: TestServer;
let person: Person;
let sessionId: string;
let path: string;

beforeAll(async () => {
  server = await startWatchedServer();
  sessionId = (await server.post("/sessions")).id;
  path = `/sessions/${sessionId}`;
  await server.post(`${path}/actions`, { actions: [site.goto("/short")] });
  await server.call("PUT", `${path}/files/terms.txt`, { body: new Blob(["Terms"]) });
  person = await personIn(server, sessionId);
});
afterEach(async () => {
  await server.call("DELETE", `${path}/recording`);
  site.received.length = 0;
});
afterAll(async () => {
  await person[Symbol.asyncDispose]();
  await server.close();
  site[Symbol.dispose]();
});

const start = (page: string) => server.post(`${path}/recording`, { url: site.url + page });
const sentences = async () => (await server.get(`${path}/recording`)).steps.map(({ text }: any) => text);
const finish = (body: object) => server.call("POST", `${path}/recording/finish`, { body });
const run = (request: object) => server.run({ screenshots: "off", ...request });
const secret = (fields: object) => ({ ...fields, domains: ["127.0.0.1"] });

test("a form that is shown once, with corrections and stray input, replays by its task with other values", async () => {
  await start("/new");
  await person.click("h1");
  await person.send({ type: "wheel", x: 300, y: 300, deltaX: 0, deltaY: 100 });
  await person.fill(".first", "Anx");
  await person.press("Backspace");
  await person.type("a");
  await person.press("Tab");
  await person.paste("ana@example.test");
  await person.choose("select", "Team");
  await person.click("label >> Newsletter");
  await person.fill("#city", "Li");
  await person.click("li >> Lisbon");
  for (const place of ["#starts", ".next", ".next", ".day >> 14", "[type=file]"])
    await person.click(place, { across: 0.2 });
  await person.send({ type: "files", files: ["terms.txt"] });
  await person.click(".first");
  await person.press("End");
  await person.type(" Silva");
  await person.click("button >> Save");
  await person.point("value", "p >> Reference", { across: 0.08 });
  await person.point("proof", "h1", { across: 0.05 });

  const { vars } = await server.get(`${path}/recording`);
  expect(await sentences()).toEqual([
    "Fill “Email” with {{email}}",
    "Select {{plan}} in “Plan”",
    "Check “Newsletter” if {{newsletter}} is yes",
    "Select {{city}} in “City”",
    "Fill “Starts” with {{starts}}",
    "Upload {{file}} in “Contract”",
    "Fill “Full name” with {{full_name}}",
    "Click “Save”",
    "Read “C-101” as reference",
    "Take “Customer saved” as the proof of success",
  ]);
  expect(vars).toMatchObject({ full_name: "Ana Silva", city: "Lisbon", starts: "2031-03-14", file: "terms.txt" });
  expect((await server.call("POST", "/runs", { body: { task: "Read the page", sessionId } })).status).toBe(409);
  const { status, body: recipe } = await finish({ task: "Add a customer" });
  expect([status, recipe.origin, recipe.needsModel]).toEqual([201, "recorded", false]);
  expect(recipe.steps.at(-1).receipts[0]).toMatchObject({ exchange: { method: "POST" }, proof: ["# Customer saved"] });
  expect((await server.call("GET", `${path}/recording`)).status).toBe(404);

  const files = [(await server.post("/files?name=other.txt", new Blob(["Other"]))).id];
  const other = { full_name: "Ben", email: "b@example.test", plan: "Firm", newsletter: "no", city: "Porto" };
  const replay = await run({
    task: "Add a customer",
    files,
    vars: { ...other, starts: "2031-02-03", file: "other.txt" },
  });
  expect(replay).toMatchObject({ status: "succeeded", via: "recipe", result: { reference: "C-102" } });
  expect(site.received[1]).toEqual({
    name: "Ben",
    email: "b@example.test",
    plan: "Firm",
    city: "Porto",
    starts: "3.2.2031",
    contract: "other.txt",
  });
});

test("a sign-in becomes the recipe's signIn, and its password and code are kept nowhere", async () => {
  await start("/private");
  await person.fill("[name=user]", "ana");
  await person.fill("#pw", "mistyped-one");
  await person.press("Enter");
  await person.sees("p >> No.");
  await person.fill("[name=user]", "ana");
  await person.click("#eye");
  await person.fill("#pw", "hunter2-long");
  await person.click("button >> Sign in");
  await person.fill("[name=z]", "804133");
  await person.press("Enter");
  await person.fill(".first", "Cleo");
  await person.press("Enter");
  await person.sees("h1 >> Customer saved");
  const shown = await server.get(`${path}/recording`);
  const { body: recipe } = await finish({ task: "Add {{name}}", vars: { name: "Cleo" } });
  expect(recipe).toMatchObject({ url: `${site.url}/private`, vars: ["name"], signIn: { url: `${site.url}/private` } });
  expect(recipe.secrets).toEqual({ password: ["127.0.0.1"], code: ["127.0.0.1"] });
  const stored = [...new Bun.Glob("*.db*").scanSync({ cwd: server.dataDir, absolute: true })].map((file) =>
    readFileSync(file, "latin1"),
  );
  expect(stored).not.toBeEmpty();
  expect(JSON.stringify([shown, recipe, server.log(), stored])).not.toMatch(/hunter2|mistyped|804133/);

  site.received.length = 0;
  const secrets = { password: secret({ value: "hunter2-long" }), code: secret({ totp: "JBSWY3DPEHPK3PXP" }) };
  const job = await server.post("/jobs?wait=true", {
    recipe: recipe.id,
    secrets,
    items: [{ name: "Dan" }, { name: "Eva" }],
    concurrency: 1,
  });
  expect(job.counts.succeeded).toBe(2);
  expect(site.received).toEqual([{ z: expect.stringMatching(/^\d{6}$/) }, { name: "Dan" }, { name: "Eva" }]);
});

test("a click in a row is asked about unless a var explains it, and the page's question waits for the person", async () => {
  await start("/people");
  await person.click("button >> Remove", { nth: 1 });
  expect((await server.get(`${path}/window`)).dialog).toMatchObject({ type: "confirm", message: "Remove Ben Okoro?" });
  await person.send({ type: "dialog", accept: true });
  await person.sees("#said >> removed");
  const asked = await finish({ task: "Remove a person" });
  expect([asked.status, asked.body.error.reason]).toEqual([409, "needs_answers"]);
  const [question] = asked.body.error.details.questions;
  expect(question.row).toEqual(["Ben Okoro", "90 €"]);
  await server.call("PATCH", `${path}/recording`, {
    body: { steps: [{ id: question.step, row: "Ben Okoro", var: "who" }] },
  });
  expect(await sentences()).toEqual([
    "Click “Remove” in the row that holds {{who}}, and answer “Remove Ben Okoro?” with yes",
  ]);
  const { body: recipe } = await finish({ task: "Remove a person" });
  expect((await run({ recipe: recipe.id, vars: { who: "Cleo Marsh" } })).evidence).toEqual(["The person was removed"]);
  expect(site.received).toEqual([{ removed: "Ben Okoro" }, { removed: "Cleo Marsh" }]);
});

test("a namesake, a day, a slider's handle and a paste of code are steps, and a choice by position is asked about", async () => {
  await start("/awkward");
  await person.click("a >> New");
  await person.click("button >> 30");
  await person.click(".upper");
  await person.press("ArrowLeft");
  await person.click("#code");
  await person.paste("if a:\n  b");
  await person.click("[role=radio]", { nth: 1 });
  expect((await server.get(`${path}/recording`)).vars).toMatchObject({ price: "70", code: "if a:\n  b" });
  const { questions } = (await finish({ task: "Do odd things" })).body.error.details;
  expect(questions).toMatchObject([{ why: "Only its position tells it from others." }]);
  const { body: recipe } = await finish({ task: "Do odd things", steps: [{ id: questions[0].step, removed: true }] });
  expect(recipe.steps.map(({ action }: any) => action.target)).toMatchObject([
    { name: "New", near: "Issues" },
    { name: "Day 30" },
    { name: "Price" },
    { name: "Code" },
  ]);
});

test("one item of a list stands for all its pages, wherever the person had got to", async () => {
  await start("/people");
  await person.click("a >> Weiter");
  await person.point("list", "td >> Dan Lee");
  const items = { type: "object", properties: { name: { type: "string" }, owes: { type: "number" } } };
  const { body: recipe } = await finish({ task: "List who owes what", schema: { type: "array", items } });
  const { result } = await run({ recipe: recipe.id });
  expect([result.length, result[0], result[4]]).toEqual([
    5,
    { name: "Ana Silva", owes: 90 },
    { name: "Eva Lund", owes: 80 },
  ]);
});

test("a text that is read on one page and retyped on another is read afresh by each run", async () => {
  await start("/request?id=1");
  await person.send(site.goto("/short"));
  await person.fill(".first", "Ben Okoro");
  await person.click("button >> Save");
  await person.sees("h1 >> Customer saved");
  await person.send(site.goto("/new"));
  await person.fill(".first", "Filed as C-101");
  await person.fill("[name=email]", "desk42@example.test");
  await person.click("button >> Save");
  await person.sees("p >> C-102");
  const task = "Register the applicant of request {{id}}, and add a note: Filed as its reference";
  const { body: recipe } = await finish({ task, vars: { id: "1" } });
  expect(recipe.notes).toContain('Every run types "desk42@example.test", with that same number.');
  expect((await run({ recipe: recipe.id, vars: { id: "2" } })).status).toBe("succeeded");
  expect(site.received.slice(2).map(({ name }) => name)).toEqual(["Cleo Marsh", "Filed as C-103"]);
});

test("a page cannot forge steps, and a refusal by the site is told until it is put right", async () => {
  await start("/short");
  await person.send(site.goto("/forged"));
  await person.sees("#forged");
  expect(await sentences()).toEqual([]);
  await person.fill(".first", "Taken");
  await person.click("button >> Save");
  await person.sees("p >> Sorry");
  const { status, body } = await finish({ task: "Add someone" });
  expect([status, body.error.code, body.error.reason]).toEqual([400, "not_verified", "write_refused"]);
  await person.sees("#forged");
  await person.fill(".first", "Free");
  await person.click("button >> Save");
  await person.sees("h1 >> Customer saved");
  expect(await sentences()).toEqual(["Fill “Full name” with {{full_name}}", "Click “Save”"]);
  expect((await finish({ task: "Add someone", vars: { name: "Fre" } })).body.error.details.field).toBe("vars.name");
});

test("downloads, hover menus, new tabs, frames, shadow roots and drags replay", async () => {
  await start("/desk");
  await person.click("a >> Report");
  await until(async () => (await server.get(`${path}/window`)).downloads.length > 0);
  await person.hover("#tools");
  await person.click("a >> Board");
  await person.fill("input", "Bring a ladder");
  await person.click("button >> Keep");
  await until(() => site.received.length === 1);
  await person.drag("li >> Mend the roof", "#done");
  const vars = { note: "Bring a ladder", card: "Mend the roof" };
  const { body: recipe } = await finish({ task: "Finish {{card}}", vars });
  expect(recipe.steps?.map(({ action }: any) => action.type) ?? recipe).toEqual([
    "download",
    "hover",
    "click",
    "fill",
    "click",
    "drag",
  ]);
  const replay = await run({ recipe: recipe.id, vars: { note: "Bring a brush", card: "Paint the door" } });
  expect([replay.error, replay.files.map(({ name }: any) => name)]).toEqual([null, ["report.csv"]]);
  expect(site.received.slice(2)).toEqual([{ note: "Bring a brush" }, { done: "Paint the door" }]);
  // What was downloaded by hand is the session's, and no later task's.
  await person.send({ type: "tab", op: "close" });
  expect((await run({ sessionId, actions: [site.goto("/short")] })).files).toEqual([]);
});

test("when a job stops on a page that has changed, showing that step mends the recipe", async () => {
  await start("/short");
  await person.fill(".first", "Ana");
  await person.fill("[name=email]", "a@example.test");
  await person.click("button >> Save");
  await person.sees("h1 >> Customer saved");
  const { body: recipe } = await finish({ task: "Register someone", vars: { name: "Ana", email: "a@example.test" } });
  // The stored recipe is made impatient, so that the test need not wait for the field that has gone.
  const steps = recipe.steps.with(0, { ...recipe.steps[0], action: { ...recipe.steps[0].action, timeoutMs: 100 } });
  await server.call("PATCH", `/recipes/${recipe.id}`, { body: { steps } });
  site.labels.name = "Who is it?";
  site.received.length = 0;
  const items = ["Ben", "Cleo"].map((name) => ({ name, email: `${name}@example.test` }));
  const job = await server.post("/jobs?wait=true", { recipe: recipe.id, items, screenshots: "off" });
  const [stopped] = (await server.get(`/jobs/${job.id}/results`)).data;
  const { mends } = await server.post(`${path}/recording`, { run: stopped.runId });
  expect(mends.step).toContain("Full name");
  await person.fill(".first", "Ben");
  await person.fill("[name=email]", "Ben@example.test");
  await person.click("button >> Save");
  await person.sees("h1 >> Customer saved");
  const { body: mended } = await finish({});
  expect([mended.id, mended.version, mended.steps.length]).toEqual([recipe.id, 3, 3]);
  await server.post(`/jobs/${job.id}/retry`);
  await server.get(`/jobs/${job.id}?wait=true`);
  // The row that was sent by hand is not sent again.
  expect(site.received).toEqual(items);
  site.labels.name = "Full name";
});

test("a file of Chrome's Recorder becomes a recipe, or names the step that cannot be taken over", async () => {
  const on = (...selectors: string[]) => ({ target: "main", selectors: selectors.map((each) => [each]) });
  const steps = [
    { type: "setViewport", width: 900, height: 700 },
    { type: "navigate", url: `${site.url}/short`, assertedEvents: [{ type: "navigation", url: `${site.url}/short` }] },
    { type: "click", ...on("aria/Full name", "p:nth-of-type(1) input"), offsetX: 5, offsetY: 5 },
    { type: "change", value: "A", ...on("aria/Full name", "p:nth-of-type(1) input") },
    { type: "keyUp", key: "a" },
    { type: "change", value: "Ana", ...on("aria/Full name", "p:nth-of-type(1) input") },
    { type: "click", ...on('aria/Save[role="button"]', "button", "text/Save") },
  ];
  const recipe = await server.post("/recipes/import", { title: "Add from Chrome", steps });
  expect([recipe.vars, recipe.steps.length]).toEqual([["full_name"], 2]);
  expect(await run({ task: "Add from Chrome", vars: { full_name: "Dan" } })).toMatchObject({
    status: "succeeded",
    verified: "actions",
  });
  expect(site.received).toEqual([{ name: "Dan", email: "" }]);
  for (const step of [
    { type: "waitForExpression", expression: "1" },
    { type: "click", ...on("tr:nth-of-type(2) a") },
  ]) {
    const { status, body } = await server.call("POST", "/recipes/import", {
      body: { title: "x", steps: [...steps, step] },
    });
    expect([status, body.error.details.field]).toEqual([400, "steps.7"]);
  }
});
