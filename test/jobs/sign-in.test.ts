import { afterAll, beforeEach, expect, test } from "bun:test";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/server.ts";
import { register } from "./form-site.ts";
import { ADD, PASSWORD, page, rows, startOfficeSite } from "./office-site.ts";

const site = startOfficeSite();
const model = startScriptedModel();
const server = await startServer({ ...model.env, POOL_MAX: "2" });
afterAll(() => Promise.all([server, site, model].map((each) => each[Symbol.asyncDispose]())));
beforeEach(() => {
  site.reset();
  model.play({});
});

const request = { task: ADD, url: site.url, signIn: site.signIn, secrets: site.secrets() };
const runJob = (fields: object) => server.post("/jobs?wait=true", { ...request, ...fields });
const resultsOf = async (job: { id: string }) => (await server.get(`/jobs/${job.id}/results`)).data;
const [ana] = rows(1);

/** Ends every login the first time that a request fits. */
function endLoginAt(...moments: ((visit) => boolean)[]) {
  site.before = (visit) => moments[0]?.(visit) && moments.shift() && site.sessions.clear();
}

const signingIn = [
  { type: "fill", target: { name: "User" }, value: "ana" },
  { type: "fill", target: { name: "Password" }, value: "{{password}}" },
  { type: "click", target: { name: "Enter" } },
];

test("a job signs in once, and again for all tabs when a page, a form or a record is turned away", async () => {
  const decision = ({ user }) => {
    if (user.includes("Log ind"))
      return decide(...(user.includes("Home") ? [{ type: "done", result: "In", evidence: ["Home"] }] : signingIn));
    return decide(
      ...(user.includes("Thank you") ? [{ type: "done", result: null, evidence: ["Thank you"] }] : register()),
    );
  };
  model.play({ decision: [decision] });
  endLoginAt(
    ({ path }) => path === "/new" && site.stored.length >= 3,
    ({ post, data }) => post && data.code === "00008",
    ({ path }) => path === "/people/12",
  );
  const items = rows(14);
  const job = await runJob({
    task: "Opret personen",
    signIn: { ...site.signIn, task: "Log ind som ana med {{password}}" },
    items,
    concurrency: 3,
  });
  expect((await resultsOf(job)).filter(({ error }) => error)).toEqual([]);
  expect(job).toMatchObject({ status: "succeeded", counts: { succeeded: 14 }, usage: { modelCalls: 6 } });
  expect(site.sorted()).toEqual(items);
  expect(site.passwords).toHaveLength(4);
});

test("a wrong password ends the job at the first try, and a retry takes the right one", async () => {
  model.play({ decision: [decide(...signingIn)] });
  const signIn = { ...site.signIn, task: `${site.signIn.task}, then wait 1 second` };
  const job = await runJob({ signIn, secrets: site.secrets("forkert kode 9"), items: rows(3), retries: 2 });
  expect(job).toMatchObject({ status: "failed", error: { code: "sign_in_failed" }, counts: { stopped: 3 } });
  expect(job.error.message).toContain("Forkert kode");
  expect(await resultsOf(job)).toMatchObject(rows(3).map(() => ({ committed: false, runId: null })));
  expect(site.passwords).toEqual(["forkert kode 9"]);

  const retried = await server.post(`/jobs/${job.id}/retry?wait=true`, { secrets: site.secrets() });
  expect(retried.status).toBe("succeeded");
  expect(site.passwords).toEqual(["forkert kode 9", PASSWORD]);
});

test("a model cannot try a wrong password twice", async () => {
  model.play({ decision: [decide(...signingIn)] });
  const signIn = { ...site.signIn, task: "Kom ind med {{password}}" };
  const run = await server.run({ ...request, signIn, secrets: site.secrets("forkert kode 9"), vars: ana });
  expect(run).toMatchObject({ status: "failed", committed: false, error: { code: "sign_in_failed" } });
  expect(site.passwords).toHaveLength(1);
});

test("a password that is refused with no word of it is tried once too", async () => {
  site.before = ({ path, post, data }) =>
    path === "/login" && post && site.passwords.push(data.password) && page("<h1>Tak</h1>");
  const job = await runJob({ items: rows(6) });
  expect(job).toMatchObject({ status: "failed", error: { code: "sign_in_failed" }, counts: { failed: 0, stopped: 6 } });
  expect(site.passwords).toHaveLength(1);
});

test("a profile that is still signed in skips the sign-in, and one that is not does it", async () => {
  const fields = { ...request, vars: ana, session: { profile: "office" } };
  const first = await server.run(fields);
  expect(first).toMatchObject({ status: "succeeded", writes: [{ address: expect.stringContaining("/people") }] });
  expect((await runJob({ ...fields, items: rows(2) })).status).toBe("succeeded");
  expect(site.passwords).toHaveLength(1);
  site.sessions.clear();
  expect((await server.run(fields)).status).toBe("succeeded");
  expect(site.passwords).toHaveLength(2);
  // A page that shows to strangers too says nothing of the login.
  site.needsLogin = false;
  await server.run(fields);
  expect(site.passwords).toHaveLength(3);
});

test("a run that is turned away signs in again, and its record arrives once", async () => {
  endLoginAt(({ path }) => path === "/people");
  expect(await server.run({ ...request, vars: ana })).toMatchObject({ status: "succeeded", verified: "evidence" });
  endLoginAt(({ path }) => path === "/people/2");
  expect(await server.run({ ...request, vars: ana })).toMatchObject({ status: "succeeded", verified: "confirmed" });
  expect(site.stored).toEqual([ana, ana]);
});

test("a sign-in commits nothing, and a dry run does it", async () => {
  const job = await runJob({ items: rows(2), dryRun: true });
  const shown = rows(2).map(({ name, code }) => ({
    committed: false,
    result: { control: "Send", fields: { Name: name, Code: code } },
  }));
  expect(await resultsOf(job)).toMatchObject(shown);
  expect([site.stored, site.passwords]).toEqual([[], [PASSWORD]]);
});

test.each([
  [{ signIn: { url: site.signIn.url } }, "Give url and task"],
  [{ signIn: { recipe: "rcp_none" } }, "no recipe"],
  [{ secrets: {} }, "{{password}} must be in vars or secrets"],
  [{ signIn: { ...site.signIn, task: "Sign in as {{name}}" } }, "once for all items"],
])("a bad signIn is refused: %j", async (fields, message) => {
  const { body } = await server.call("POST", "/jobs", { body: { ...request, items: rows(1), ...fields } });
  expect(body.error.message).toContain(message);
});
