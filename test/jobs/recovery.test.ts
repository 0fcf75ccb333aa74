import { afterAll, beforeEach, describe, expect, test } from "bun:test";
import { openDatabase, writeAll } from "../../src/store/database.ts";
import { createRunStore } from "../../src/store/runs.ts";
import { killChromesOf } from "../server/processes.ts";
import { programs } from "../support/programs.ts";
import { startRedis } from "../support/redis.ts";
import { freePort, spawnServer, startServer, until } from "../support/server.ts";
import { confirmAt, LITERAL, people, startFormSite } from "./form-site.ts";

const site = startFormSite();
afterAll(() => site[Symbol.asyncDispose]());
beforeEach(site.reset);

const items = people(5);
const request = { task: LITERAL, url: `${site.url}?{{code}}`, items, concurrency: 2 };
const never = new Promise(() => {});

/** Holds item 1 after its submit and item 2 before it, once each. Resolves when both are held. */
function holdTwoItems() {
  const held = new Set<string>();
  const hold = (code: string, wanted: string) => code === wanted && !held.has(code) && held.add(code) && never;
  site.onSend = ({ code }) => hold(code, "00001");
  site.onOpen = (url) => hold(url.search.slice(1), "00002");
  return until(() => held.size === 2);
}

async function expectOnlyTheSentOneLost(server, id: string, code: RegExp) {
  expect(await server.get(`/jobs/${id}?wait=true`)).toMatchObject({ counts: { succeeded: 4, failed: 1 } });
  const [lost] = (await server.get(`/jobs/${id}/results?status=failed`)).data;
  expect(lost).toMatchObject({ index: 1, committed: true, error: { code: expect.stringMatching(code) } });
  expect(site.sorted()).toEqual(items);
  const events = await Array.fromAsync<{ id?: number }>(server.events(`/jobs/${id}/events`));
  expect(events.map((event) => event.id)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
}

test.each(["SIGKILL", "SIGTERM"] as const)("after %s, jobs, schedules and webhooks go on", async (signal) => {
  const told: string[] = [];
  let isUp = false;
  using receiver = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(post) {
      if (isUp) told.push((await post.json()).type);
      return new Response(null, { status: isUp ? 204 : 503 });
    },
  });
  const webhook = receiver.url.href;
  const look = { actions: [{ type: "wait", ms: 0 }] };
  await using first = await spawnServer();
  const held = holdTwoItems();
  const job = await first.post("/jobs", { ...request, retries: 3, webhook });
  await held;
  await first.run({ ...look, webhook });
  await until(() => first.log().includes("The webhook to"));
  const schedule = await first.post("/schedules", { run: look, everyMs: 1000 });
  await first.kill(signal);

  isUp = true;
  const restartedAt = new Date().toISOString();
  await using second = await spawnServer(first.settings);
  await expectOnlyTheSentOneLost(second, job.id, /interrupted/);
  await until(async () => (await second.get(`/schedules/${schedule.id}`)).lastAt > restartedAt);
  await until(() => told.length === 2);
  expect(told.sort()).toEqual(["job.finished", "run.finished"]);
});

test("a Chrome that dies under a job is replaced", async () => {
  await using server = await startServer({ POOL_MIN: "0" });
  const held = holdTwoItems();
  const job = await server.post("/jobs", request);
  await held;
  killChromesOf(server.dataDir);
  await expectOnlyTheSentOneLost(server, job.id, /browser_crashed|outcome_unknown/);
});

test("a run that another machine has ended can no longer be committed", async () => {
  await using server = await startServer();
  const { id } = await server.run({ actions: [{ type: "wait", ms: 0 }] });
  const db = await openDatabase({ DATA_DIR: server.dataDir });
  const late = writeAll(db, [createRunStore(db).update(id, { committed: true })]).finally(() => db.$client.close());
  await expect(late).rejects.toThrow("the run has ended");
});

describe.skipIf(!programs.redis)("on two machines", () => {
  test("a job's items spread, a stop reaches both, and a tick fires once", async () => {
    await using redis = await startRedis();
    await using one = await startServer({ REDIS_URL: redis.url, PORT: `${freePort()}` });
    const shared = { DATA_DIR: one.dataDir, LEGWORK_API_KEY: one.key };
    await using two = await startServer({ ...shared, REDIS_URL: redis.url, PORT: `${freePort()}` });

    // With one item at a time on each machine, two can be under way only on both.
    let opened = 0;
    site.onOpen = () => ++opened && never;
    const job = await one.post("/jobs", { ...request, concurrency: 1 });
    await until(() => opened === 2);
    expect((await two.post(`/jobs/${job.id}/stop`)).counts.stopped).toBe(5);
    site.onOpen = undefined;
    expect((await two.post(`/jobs/${job.id}/retry?wait=true`)).status).toBe("succeeded");
    expect(site.sorted()).toEqual(items);

    const run = { actions: [{ type: "wait", ms: 0 }] };
    const schedule = await two.post("/schedules", { run, everyMs: 1000 });
    const runsSoFar = async () => (await one.get(`/runs?scheduleId=${schedule.id}`)).data;
    await until(async () => (await runsSoFar()).length >= 3);
    const tickOf = ({ createdAt }) => Math.floor((Date.parse(createdAt) - Date.parse(schedule.createdAt)) / 1000);
    const ticks = (await runsSoFar()).map(tickOf);
    expect(new Set(ticks).size).toBe(ticks.length);
  });
});

test("with confirm, an item that was sent before the server was killed is read back, and not sent again", async () => {
  await using first = await spawnServer();
  const held = holdTwoItems();
  const job = await first.post("/jobs", { ...request, confirm: confirmAt(site.url) });
  await held;
  await first.kill("SIGKILL");

  await using second = await spawnServer(first.settings);
  expect(await second.get(`/jobs/${job.id}?wait=true`)).toMatchObject({
    status: "succeeded",
    counts: { succeeded: 5 },
  });
  const { runId } = (await second.get(`/jobs/${job.id}/results`)).data[1];
  expect(await second.get(`/runs/${runId}`)).toMatchObject({ verified: "confirmed", committed: true });
  expect(site.sorted()).toEqual(items);
});
