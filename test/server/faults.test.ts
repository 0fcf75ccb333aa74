import { afterAll, describe, expect, test } from "bun:test";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@libsql/client";
import { spawnServer, startServer, type TestServer, until } from "../support/server.ts";
import { chromesOf, killChromesOf } from "./processes.ts";
import { forever, startSite } from "./site.ts";

const site = startSite();
const root = mkdtempSync(join(tmpdir(), "legwork-faults-"));
afterAll(() => {
  site[Symbol.dispose]();
  rmSync(root, { recursive: true, force: true });
});

type Api = Pick<TestServer, "get" | "post" | "events">;

async function expectWholeEvents(server: Api, id: string) {
  const events = await Array.fromAsync(server.events(`/runs/${id}/events`));
  expect(events.map((event) => event.id)).toEqual(events.map((_, index) => index + 1));
  expect(events.at(-1)!.event).toBe("run.finished");
}

async function signedInSession(server: Api & { dataDir: string }, user: string) {
  const session = await server.post("/sessions");
  await server.post(`/sessions/${session.id}/actions`, { actions: [site.goto(`/login?as=${user}`)] });
  const db = createClient({ url: `file:${server.dataDir}/legwork.db`, timeout: 5000 });
  await until(async () => (await db.execute("SELECT saved FROM sessions WHERE id = ?", [session.id])).rows[0]!.saved);
  db.close();
  return session;
}

const whoami = async (server: Api, session: { id: string; token: string }) =>
  (await server.post(`/sessions/${session.id}/actions`, { actions: site.whoami }, { as: session.token })).results[1]
    .text;

describe.skipIf(process.platform !== "linux")("with processes killed", () => {
  test("a killed Chrome fails its run with the cause, and the session goes on signed in", async () => {
    await using server = await startServer({ POOL_MIN: "0" });
    const session = await signedInSession(server, "ana");
    const gate = site.gate();
    const { id } = await server.post("/runs", { sessionId: session.id, actions: [gate.action] });
    await until(gate.isReached);
    killChromesOf(server.dataDir);
    expect((await server.get(`/runs/${id}?wait=true`)).error.code).toBe("browser_crashed");
    expect(await whoami(server, session)).toContain("ana");
  });

  test("after kill -9, a run under way is interrupted, queued ones go on, and nothing is left", async () => {
    await using first = await spawnServer({ POOL_MAX: "2" });
    const session = await signedInSession(first, "bea");
    const caught = await first.post("/runs", { actions: [...site.submit("caught"), forever] });
    await until(() => site.received.includes("caught"));
    const queued = await first.post("/runs", { actions: site.submit("queued") });
    expect(chromesOf(first.dataDir)).not.toEqual([]);
    await first.kill("SIGKILL");
    await until(() => chromesOf(first.dataDir).length === 0);

    await using second = await spawnServer(first.settings);
    expect(await second.get(`/runs/${caught.id}`)).toMatchObject({ committed: true, error: { code: "interrupted" } });
    expect((await second.get(`/runs/${queued.id}?wait=true`)).status).toBe("succeeded");
    for (const { id } of [caught, queued]) await expectWholeEvents(second, id);
    expect(site.received).toEqual(["caught", "queued"]);
    expect(await whoami(second, session)).toContain("bea");
    expect(readdirSync(`${first.dataDir}/browsers`).filter((name) => name.startsWith(`${first.pid}-`))).toEqual([]);
  });

  test("SIGTERM lets a started run end, refuses new ones and keeps the queued for the next start", async () => {
    await using first = await spawnServer({ DRAIN_TIMEOUT_MS: "60000" });
    const sessionId = (await first.post("/sessions")).id;
    const gate = site.gate();
    const draining = first.run({ sessionId, actions: [gate.action, site.goto("/login?as=cleo")] });
    await until(gate.isReached);
    const queued = await first.post("/runs", { sessionId, actions: site.whoami });
    const exit = first.kill("SIGTERM");
    await until(async () => (await first.call("GET", "/health")).status === 503);
    expect((await first.call("POST", "/runs", { body: { actions: [forever] } })).body.error.code).toBe("unavailable");
    gate.open();
    expect((await draining).status).toBe("succeeded");
    expect(await exit).toBe(0);
    expect(chromesOf(first.dataDir)).toEqual([]);

    await using second = await startServer({ ...first.settings, PORT: "0" });
    expect((await second.get(`/runs/${queued.id}?wait=true`)).result).toContain("cleo");
  });
});

test("a run whose events cannot be stored fails before it submits, and is stored whole once they can", async () => {
  await using server = await startServer();
  const gate = site.gate();
  const { id } = await server.post("/runs", { actions: [gate.action, ...site.submit("unrecorded")] });
  await until(gate.isReached);
  const db = createClient({ url: `file:${server.dataDir}/legwork.db`, timeout: 5000 });
  await db.execute("CREATE TRIGGER broken BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'disk I/O error'); END");
  gate.open();
  const { error } = await until(() => server.get(`/runs/${id}`).then((run) => run.endedAt && run));
  expect(error).toMatchObject({ code: "storage_failed", message: expect.stringContaining("disk I/O error") });
  const refused = await server.call("POST", "/runs", { body: { actions: site.whoami } });
  expect([refused.status, refused.body.error.code]).toEqual([503, "storage_failed"]);
  expect(site.received).not.toContain("unrecorded");
  expect(await server.get("/health")).toMatchObject({ status: "degraded", database: "unwritable" });

  await db.execute("DROP TRIGGER broken");
  await expectWholeEvents(server, id);
  expect((await server.get("/runs")).data).toMatchObject([{ id, status: "failed" }]);
});

test("a Chrome that will not launch is named by the run, the session and health", async () => {
  await using server = await startServer({ CHROME_PATH: join(root, "no-chrome"), POOL_MIN: "0" });
  expect(await server.call("GET", "/health")).toMatchObject({
    status: 503,
    body: { status: "down", pool: { launchError: expect.stringContaining("CHROME_PATH") } },
  });
  expect((await server.run({ actions: site.whoami })).error).toMatchObject({
    code: "browser_crashed",
    message: expect.stringContaining("CHROME_PATH"),
  });
  expect((await server.call("POST", "/sessions")).status).toBe(503);
});

test("the first start makes a key that lasts, and a second server on its data is refused", async () => {
  const env = { DATA_DIR: join(root, "data"), LEGWORK_API_KEY: undefined, POOL_MIN: "0" };
  const first = await startServer(env);
  await expect(startServer(env)).rejects.toThrow("Another server is using DATA_DIR");
  await first.close();
  await using second = await startServer(env);
  expect(second.key).toBe("");
  expect((await second.get("/tenant", { as: first.key })).operator).toBe(true);
});
