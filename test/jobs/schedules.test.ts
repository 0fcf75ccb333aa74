import { afterAll, beforeEach, expect, test } from "bun:test";
import * as fc from "fast-check";
import { tickAfter } from "../../src/schedules/timing.ts";
import { startServer, until } from "../support/server.ts";
import { LITERAL, people, startFormSite } from "./form-site.ts";

const site = startFormSite();
const server = await startServer();
afterAll(() => Promise.all([server.close(), site[Symbol.asyncDispose]()]));
beforeEach(site.reset);

const form = { task: LITERAL, url: site.url };
const run = { ...form, vars: { name: "Ana", code: "1" } };

test("a tick is skipped while the last still runs, and none fires in a pause", async () => {
  const answer = Promise.withResolvers<void>();
  site.onSend = () => answer.promise;
  const { status, body: schedule } = await server.call("POST", "/schedules", {
    body: { run, everyMs: 1000, runOnStart: true },
  });
  expect(status).toBe(201);
  const path = `/schedules/${schedule.id}`;
  const runs = async () => (await server.get(`/runs?scheduleId=${schedule.id}`)).data;
  await until(() => site.received.length);
  const { nextAt } = await server.get(path);
  await until(async () => (await server.get(path)).nextAt > nextAt);
  expect(await runs()).toHaveLength(1);

  expect(await server.post(`${path}/pause`)).toMatchObject({ status: "paused", nextAt: null });
  answer.resolve();
  await server.get(`/runs/${(await runs())[0].id}?wait=true`);
  await Bun.sleep(1100);
  expect(await runs()).toHaveLength(1);

  await server.post(`${path}/resume`);
  await until(async () => (await runs()).length > 1);
  await server.call("DELETE", path);
  expect((await server.get("/schedules")).data).toEqual([]);
  await server.get(`/runs/${(await runs())[0].id}?wait=true`);
});

test("a schedule starts a job, and tells why it cannot once its session is gone", async () => {
  const session = await server.post("/sessions");
  const job = { ...form, sessionId: session.id, items: people(1) };
  const { id } = await server.post("/schedules", { job, cron: "* * * * * *" });
  await until(async () => (await server.get(`/jobs?scheduleId=${id}&status=succeeded`)).data.length);
  await server.call("DELETE", `/sessions/${session.id}`);
  expect(await until(async () => (await server.get(`/schedules/${id}`)).error)).toMatchObject({ code: "not_found" });
  await server.call("DELETE", `/schedules/${id}`);
});

test.each([
  [{ run, everyMs: 999 }, /^everyMs/],
  [{ run }, /everyMs or cron/],
  [{ everyMs: 1000 }, /run or job/],
  [{ run, cron: "every day" }, /^cron/],
  [{ run, cron: "0 0 30 2 *" }, /^cron/],
  [{ run, cron: "0 9 * * *", timezone: "Mars/Olympus" }, /^timezone/],
  [{ run: form, everyMs: 1000 }, /\{\{name\}\}/],
  [{ job: { ...form, items: [{ name: "Ana" }] }, everyMs: 1000 }, /\{\{code\}\}/],
])("a schedule that could not work is refused (%#)", async (body, message) => {
  const answer = await server.call("POST", "/schedules", { body });
  expect(answer.status).toBe(400);
  expect(answer.body.error.message).toMatch(message);
});

test("cron keeps its zone's clock time across a change to summer time", () => {
  const next = (cron: string, after: string) =>
    new Date(tickAfter({ cron, everyMs: null, timezone: "Europe/Berlin" }, Date.parse(after))!).toISOString();
  expect(next("0 9 * * *", "2027-03-26T12:00Z")).toBe("2027-03-27T08:00:00.000Z");
  expect(next("0 9 * * *", "2027-03-27T12:00Z")).toBe("2027-03-28T07:00:00.000Z");
  // 02:30 comes twice on that night, and fires once.
  expect(next("30 2 * * *", next("30 2 * * *", "2027-10-30T12:00Z"))).toBe("2027-11-01T01:30:00.000Z");
});

test("however many ticks were missed, the next lies ahead and in step", () => {
  const property = fc.property(fc.integer({ min: 1000 }), fc.nat(), fc.nat(), (everyMs, last, away) => {
    const next = tickAfter({ everyMs, cron: null, timezone: "UTC" }, last + away, last)!;
    expect(next - (last + away)).toBeWithin(1, everyMs + 1);
    expect((next - last) % everyMs).toBe(0);
  });
  fc.assert(property, { seed: 1 });
});

test("SCHEDULE_INTERVAL_MS runs the default task, until it is unset", async () => {
  const settings = {
    DATA_DIR: `${server.dataDir}-default`,
    DEFAULT_TASK: 'Wait for "Register"',
    DEFAULT_URL: site.url,
  };
  {
    await using scheduled = await startServer({
      ...settings,
      SCHEDULE_INTERVAL_MS: "3600000",
      SCHEDULE_RUN_ON_START: "true",
    });
    await until(async () => (await scheduled.get("/runs?scheduleId=sch_default&status=succeeded")).data.length);
  }
  await using plain = await startServer({ ...settings, POOL_MIN: "0" });
  expect((await plain.get("/schedules")).data).toEqual([]);
});
