import { afterAll, beforeEach, expect, test } from "bun:test";
import { startServer, until } from "../support/server.ts";
import { ADD, busy, page, rows, startOfficeSite } from "./office-site.ts";

const site = startOfficeSite();
const server = await startServer({ POOL_MAX: "2" });
afterAll(() => Promise.all([server, site].map((each) => each[Symbol.asyncDispose]())));
beforeEach(() => {
  site.reset();
  site.needsLogin = false;
});

const request = { task: ADD, url: site.url, maxFailures: 2 };
const runJob = (fields: object) => server.post("/jobs?wait=true", { ...request, ...fields });
const resultsOf = async (job: { id: string }) => (await server.get(`/jobs/${job.id}/results`)).data;
const retry = (job: { id: string }, body: object) => server.call("POST", `/jobs/${job.id}/retry?wait=true`, { body });

test("rows that get 429 go again by themselves, and not before Retry-After", async () => {
  let [refusedAt, nextAt] = [0, 0];
  site.before = ({ post, data }) => {
    if (refusedAt) nextAt ||= Date.now();
    if (!post || data.code !== "00001" || refusedAt) return undefined;
    refusedAt = Date.now();
    return busy(429, 3);
  };
  const job = await runJob({ items: rows(3), concurrency: 1 });
  expect(job).toMatchObject({ status: "succeeded", resumesAt: null });
  expect(site.stored).toEqual(rows(3));
  expect(nextAt - refusedAt).toBeGreaterThanOrEqual(3000);
  const waits = (await Array.fromAsync(server.events(job.eventsUrl))).filter(({ event }) => event === "job.waiting");
  expect(waits).toMatchObject([{ data: { resumesAt: expect.any(String) } }]);
});

test("a script's 429 is tried again too, but not if the page does that itself", async () => {
  const send = "fetch('/people', { method: 'POST', body: new URLSearchParams(new FormData(form)) })";
  const scripted = (
    onRefusal: string,
  ) => `<form id="form"><label>Name <input name="name"></label><label>Code <input name="code"></label><button>Send</button></form>
    <script>const send = () => ${send}.then(({ ok }) => (ok ? form.append("Thank you") : ${onRefusal}));
    form.onsubmit = (event) => { event.preventDefault(); send(); }</script>`;
  for (const onRefusal of ["null", "setTimeout(send, 1500)"]) {
    let posts = 0;
    site.stored.length = 0;
    site.before = ({ path, post }) =>
      path === "/new" ? page(scripted(onRefusal)) : post && ++posts === 1 && busy(429, 1);
    expect((await runJob({ items: rows(1) })).status).toBe("succeeded");
    expect([posts, site.stored]).toEqual([2, rows(1)]);
  }
});

test("a job outlasts a site that answers 503 and then takes no connections", async () => {
  let isBusy = false;
  site.before = ({ path }) => {
    if (path !== "/new" || site.stored.length !== 2 || isBusy) return undefined;
    isBusy = true;
    setTimeout(() => site.goDown(4000), 500);
    return busy(503);
  };
  expect((await runJob({ items: rows(4), concurrency: 1 })).status).toBe("succeeded");
  expect(site.stored).toEqual(rows(4));
});

test("a form that finds no connection was refused; one that gets 503 may have been stored", async () => {
  site.before = ({ path, data }) => {
    if (data.code === "00002") return site.stored.push(data) && busy(503, 1);
    if (path !== "/new" || site.stored.length !== 1 || site.passwords.length > 0) return undefined;
    site.passwords.push("has gone down");
    setTimeout(() => site.goDown(2500), 100);
    return undefined;
  };
  const task = ADD.replace('click "Send"', 'wait 1 second, click "Send"');
  const job = await runJob({ task, items: rows(4), concurrency: 1 });
  expect(site.stored).toEqual(rows(4));
  expect(job.counts).toMatchObject({ succeeded: 3, failed: 1 });
  expect((await resultsOf(job))[2]).toMatchObject({
    committed: true,
    refused: false,
    error: { code: "outcome_unknown" },
  });
});

test("a site that asks for more than an hour ends the job with its rows untouched", async () => {
  site.before = () => busy(429, 7200);
  const job = await runJob({ items: rows(2), concurrency: 1 });
  expect(job).toMatchObject({ status: "failed", error: { reason: "site_busy" }, counts: { stopped: 2 } });
});

test("perMinute spreads the starts, and a paused job starts nothing until it is resumed", async () => {
  const job = await server.post("/jobs", { ...request, items: rows(4), perMinute: 60, concurrency: 1 });
  await until(() => site.stored.length > 0);
  expect((await server.post(`/jobs/${job.id}/pause`)).status).toBe("paused");
  const { counts } = await until(async () => {
    const now = await server.get(`/jobs/${job.id}`);
    return now.counts.running === 0 && now;
  });
  await Bun.sleep(1500);
  expect(await server.get(`/jobs/${job.id}`)).toMatchObject({ status: "paused", counts });
  expect((await server.post(`/jobs/${job.id}/resume`)).status).toBe("running");
  expect((await server.get(`/jobs/${job.id}?wait=true`)).status).toBe("succeeded");
  const starts = (await server.get(`/runs?jobId=${job.id}`)).data.map((run) => Date.parse(run.createdAt));
  expect(Math.min(...starts.slice(1).map((start, at) => starts[at] - start))).toBeGreaterThan(900);
  expect((await server.call("POST", `/jobs/${job.id}/pause`)).status).toBe(409);
});

test("a retry takes chosen items with mended vars, and forces only those named", async () => {
  const task = 'Fill "Name" with {{name}}, fill "Code" with {{code}}, then click "Send"';
  const answers = { "00001": 422, "00002": 500, "00003": 500 };
  site.before = ({ data }) => answers[data.code] && page("Nej", { status: answers[data.code] });
  const job = await runJob({ task, items: rows(4), maxFailures: 5 });
  expect((await resultsOf(job)).map(({ refused }) => refused)).toEqual([false, true, false, false]);
  site.before = undefined;

  for (const [body, message] of [
    [{ items: [0] }, "has succeeded"],
    [{ items: [2] }, "may have arrived"],
    [{ force: [9] }, "no item 9"],
    [{ items: [{ index: 1, vars: { kode: "x" } }] }, 'no var "kode"'],
  ] as const) {
    expect((await retry(job, body)).body.error.message).toContain(message);
  }
  await retry(job, { items: [{ index: 1, vars: { code: "00009" } }] });
  expect((await retry(job, { force: [3] })).body.counts).toMatchObject({ succeeded: 3, failed: 1 });
  expect(site.stored.map(({ code }) => code)).toEqual(["00000", "00009", "00003"]);
  expect((await resultsOf(job))[1].vars).toEqual({ name: "Zoë Peña 1", code: "00009" });
});

test("a job says once which columns it ignores", async () => {
  const job = await runJob({ items: rows(2).map((row) => ({ ...row, Afdeling: "Salg" })) });
  expect(job.notes).toEqual(['The task does not use "Afdeling", so this column was ignored.']);
});
