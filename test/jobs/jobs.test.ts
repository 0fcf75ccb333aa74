import { afterAll, beforeEach, expect, test } from "bun:test";
import { parse } from "csv-parse/sync";
import { servePages } from "../support/browser.ts";
import { startServer, until } from "../support/server.ts";
import { broken, LITERAL, people, startFormSite } from "./form-site.ts";

const site = startFormSite();
const server = await startServer({ POOL_MAX: "2" });
afterAll(() => Promise.all([server.close(), site[Symbol.asyncDispose]()]));
beforeEach(site.reset);

const form = { task: LITERAL, url: site.url };
const runJob = (fields: object, options?: object) => server.post("/jobs?wait=true", { ...form, ...fields }, options);
const resultsOf = async (job: { id: string }) => (await server.get(`/jobs/${job.id}/results`)).data;
const statusesOf = async (job: { id: string }) => (await resultsOf(job)).map((item) => item.status);

function multipart(file: string | Uint8Array, fields: object = form) {
  const body = new FormData();
  body.set("job", JSON.stringify(fields));
  body.set("items", new File([file], "people.csv"));
  return body;
}

test("items run side by side within the bound, and each arrives once", async () => {
  let [open, most] = [0, 0];
  site.onSend = async () => {
    most = Math.max(most, ++open);
    await until(() => most === 3);
    open--;
  };
  const items = people(7);
  const { status, body: job } = await server.call("POST", "/jobs", { body: { ...form, items, concurrency: 3 } });
  expect(status).toBe(202);
  const events = await Array.fromAsync(server.events(job.eventsUrl, { as: null }));

  expect(events.map(({ id }) => id)).toEqual(events.map((_, at) => at + 1));
  expect(events.map(({ event }) => event)).toEqual([
    "job.queued",
    "job.started",
    ...items.map(() => "item.finished"),
    "job.finished",
  ]);
  expect(events.slice(2, -1).map(({ data }) => data.counts.succeeded)).toEqual([1, 2, 3, 4, 5, 6, 7]);
  const counts = { total: 7, queued: 0, running: 0, succeeded: 7, failed: 0, stopped: 0 };
  expect(events.at(-2)!.data).toMatchObject({ status: "succeeded", committed: true, error: null, counts });
  expect(await server.get(`/jobs/${job.id}`)).toMatchObject({ status: "succeeded", counts, usage: { modelCalls: 0 } });
  expect(site.sorted()).toEqual(items);
  expect(most).toBe(3);

  const first = await server.get(`/jobs/${job.id}/results?limit=4`);
  const second = await server.get(`/jobs/${job.id}/results?cursor=${first.nextCursor}`);
  expect([...first.data, ...second.data]).toMatchObject(items.map((vars, index) => ({ index, vars, committed: true })));
  const steps = (await server.get(`/runs/${first.data[0].runId}/steps`)).data;
  expect(steps.filter((step) => step.screenshot)).toEqual([]);
  const resumed = await Array.fromAsync(server.events(`/jobs/${job.id}/events`, { headers: { "last-event-id": "8" } }));
  expect(resumed.map(({ id }) => id)).toEqual([9, 10]);

  await server.call("DELETE", `/jobs/${job.id}`);
  expect((await server.call("GET", `/jobs/${job.id}`)).status).toBe(404);
  expect((await server.call("GET", `/runs/${first.data[0].runId}`)).status).toBe(404);
});

test("a spreadsheet's file goes in, and results come out with no formula", async () => {
  const file = Buffer.from("People\r\n\r\nNAME;Code\r\nZoë;007\r\n;\r\n=1+1;\r\n", "latin1");
  const headers = { "idempotency-key": "people" };
  const job = await server.post("/jobs?wait=true", multipart(file), { headers });
  expect((await server.post("/jobs", multipart(file), { headers })).id).toBe(job.id);
  expect(site.sorted()).toEqual([
    { name: "=1+1", code: "" },
    { name: "Zoë", code: "007" },
  ]);

  const csv = await (await server.fetch("GET", `/jobs/${job.id}/results?format=csv`)).text();
  expect(parse(csv, { columns: true })).toMatchObject([
    { index: "0", name: "Zoë", code: "007", status: "succeeded", error: "" },
    { index: "1", name: "'=1+1", code: "", committed: "true" },
  ]);
  const lines = await (await server.fetch("GET", `/jobs/${job.id}/results?format=jsonl`)).text();
  expect(
    lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual(await resultsOf(job));
});

test("one bad item refuses the whole job", async () => {
  const refusal = async (body: unknown) => (await server.call("POST", "/jobs", { body })).body.error;
  expect(await refusal(multipart("name,code\nAna,1\nBo,2,3\n"))).toMatchObject({
    code: "invalid_request",
    message: expect.stringContaining("Line 3"),
  });
  expect((await refusal({ ...form, items: [...people(1), { name: "Bo" }] })).message).toMatch(
    /items\[1\].*\{\{code\}\}/,
  );
  expect((await refusal({ ...form, items: [] })).message).toStartWith("items");
  expect((await refusal(multipart("name,code\nAna,1", { ...form, speed: 2 }))).message).toStartWith("speed");
  expect(site.received).toEqual([]);
});

test("retries and a retry leave a committed item alone, unless forced", async () => {
  const items = people(3);
  const opened: string[] = [];
  site.onOpen = (url) => opened.push(url.search) && url.search === "?00001" && broken();
  site.onSend = ({ code }) => code === "00002" && broken();
  const task = 'Fill "Name" with {{name}}, fill "Code" with {{code}}, then click "Send"';
  const job = await runJob({ task, url: `${site.url}?{{code}}`, items, retries: 2 });
  expect(job).toMatchObject({ status: "failed", counts: { succeeded: 1, failed: 2 } });
  expect(opened.sort()).toEqual(["?00000", "?00001", "?00001", "?00001", "?00002"]);
  const [, unsent, sent] = await resultsOf(job);
  expect(unsent).toMatchObject({ committed: false, error: { code: "navigation_failed" } });
  expect(sent.committed).toBe(true);
  expect((await server.fetch("GET", sent.error.details.screenshot.url, { as: null })).status).toBe(200);

  site.onOpen = site.onSend = undefined;
  await server.post(`/jobs/${job.id}/retry?wait=true`);
  expect(await statusesOf(job)).toEqual(["succeeded", "succeeded", "failed"]);
  expect(site.sorted()).toEqual(items);

  expect((await server.post(`/jobs/${job.id}/retry?wait=true`, { force: true })).status).toBe("succeeded");
  expect(site.sorted()).toEqual([...items, items[2]]);
  const names = (await Array.fromAsync(server.events(`/jobs/${job.id}/events`))).map(({ event }) => event);
  expect(names.filter((name) => /retried|job.finished/.test(name))).toEqual([
    "job.retried",
    "job.retried",
    "job.finished",
  ]);
});

test("failures in a row end the job; scattered ones do not", async () => {
  site.onOpen = (url) => /[02345]$/.test(url.search) && broken();
  const job = await runJob({ url: `${site.url}?{{code}}`, items: people(7), concurrency: 1, maxFailures: 2 });
  expect(job).toMatchObject({ status: "failed", error: { details: { limit: "maxFailures" } } });
  expect(await statusesOf(job)).toEqual(["failed", "succeeded", "failed", "failed", "stopped", "stopped", "stopped"]);
});

test("a date with two readings fails its item before anything is sent", async () => {
  site.button = '<label>Born <input type="date" name="born"></label><button>Send</button>';
  const task = 'Fill "Code" with {{code}}, fill "Born" with {{born}}, click "Send", then wait for "Thank you"';
  const items = ["03/04/2026", "25/04/2026", "3 Apr 2026"].map((born, code) => ({ born, code }));
  const job = await runJob({ task, items, isolate: false, concurrency: 1 });
  const [unclear] = await resultsOf(job);
  expect(unclear).toMatchObject({ status: "failed", committed: false, error: { code: "value_rejected" } });
  expect(site.received.map(({ code }) => code)).toEqual(["1", "2"]);
});

test("a stopped job sends no more, and a retry finishes it", async () => {
  const items = people(5);
  let held = 0;
  site.onOpen = (url) => url.search > "?00001" && ++held && new Promise(() => {});
  const job = await server.post("/jobs", { ...form, url: `${site.url}?{{code}}`, items, concurrency: 2 });
  await until(() => held === 2);
  expect((await server.call("POST", `/jobs/${job.id}/retry`)).status).toBe(409);
  expect((await server.call("DELETE", `/jobs/${job.id}`)).status).toBe(409);
  expect(await server.post(`/jobs/${job.id}/stop`)).toMatchObject({
    status: "stopped",
    counts: { succeeded: 2, stopped: 3 },
  });

  site.onOpen = undefined;
  expect((await server.post(`/jobs/${job.id}/retry?wait=true`)).status).toBe("succeeded");
  expect(site.sorted()).toEqual(items);
});

test("each item gets a copy of the session's cookies, unless they are shared", async () => {
  const { id, token } = await server.post("/sessions");
  const actions = [`${site.url}login`, site.url].map((url) => ({ type: "goto", url }));
  await server.post(`/sessions/${id}/actions`, { actions });
  const fields = { url: undefined, items: people(2), concurrency: 1 };
  const job = await runJob(fields, { as: token });
  expect(job.sessionId).toBe(id);
  await runJob({ ...fields, isolate: false }, { as: token });
  expect(site.cookies).toEqual(["user=ana", "user=ana", "user=ana", "user=ana; last=00000"]);

  site.onOpen = () => new Promise(() => {});
  const last = await server.post("/jobs", { ...form, items: people(3) }, { as: token });
  await until(async () => (await server.get(`/jobs/${last.id}`)).counts.running);
  expect((await server.call("POST", `/sessions/${id}/actions`, { body: { actions } })).status).toBe(409);
  await server.call("DELETE", `/sessions/${id}`);
  expect(await server.get(`/jobs/${last.id}?wait=true`)).toMatchObject({ status: "stopped", counts: { stopped: 3 } });
});

test("an item finds nothing that the one before left, though it finds its scripts cached", async () => {
  const found: unknown[] = [];
  const loads = { script: 0, stock: 0 };
  const leaveTraces = `
    const databases = (await indexedDB.databases()).length, stock = await (await fetch("/stock")).text();
    const traces = [document.cookie, localStorage.length, sessionStorage.length, name, databases];
    await fetch("/found?" + JSON.stringify([...traces, stock]));
    onpagehide = () => (document.cookie = localStorage.a = sessionStorage.a = name = "a=1");
    indexedDB.open("a").onsuccess = () => (document.body.innerHTML = "<h1>Ready</h1>");`;
  let stockCache = "no-store";
  using traced = servePages({
    "/": '<script type="module" src="/traces.js"></script>',
    "/traces.js": () => {
      loads.script++;
      return new Response(leaveTraces, {
        headers: { "content-type": "text/javascript", "cache-control": "max-age=600" },
      });
    },
    "/stock": () => new Response(`${++loads.stock}`, { headers: { "cache-control": stockCache } }),
    "/found": ({ url }) => Response.json(found.push(JSON.parse(decodeURIComponent(url.split("?")[1])))),
  });
  const fields = { url: traced.goto().url, task: 'Wait for "Ready"', items: people(2), concurrency: 1 };
  await runJob(fields);
  expect(loads.script).toBe(1);

  // Data that the site lets a browser keep must not pass from one item to the next.
  stockCache = "max-age=600";
  await runJob(fields);
  expect(found).toEqual(["1", "2", "3", "4"].map((stock) => ["", 0, 0, "", 0, stock]));
});

test("long jobs take turns with each other, and with another tenant's run", async () => {
  // The session leaves one browser for everything else.
  const session = await server.post("/sessions");
  const { key } = await server.post("/keys", { name: "Other" });
  const long = await server.post("/jobs", { ...form, items: people(1000), concurrency: 1 });
  await until(() => site.received.length);
  const short = runJob({ items: people(1) });
  const run = await server.run({ ...form, vars: { name: "Other", code: "x" } }, { as: key });
  expect([run.status, (await short).status]).toEqual(["succeeded", "succeeded"]);

  const before = site.received.length;
  await until(() => site.received.length > before);
  expect((await server.call("GET", `/jobs/${long.id}`, { as: key })).status).toBe(404);
  expect((await server.post(`/jobs/${long.id}/stop`)).counts.failed).toBe(0);
  await server.call("DELETE", `/sessions/${session.id}`);
});
