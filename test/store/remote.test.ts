import { afterAll, expect, test } from "bun:test";
import { sql } from "drizzle-orm";
import { openDatabase } from "../../src/store/database.ts";
import { createGroupCommit } from "../../src/store/group-commit.ts";
import { scratchFolder, servePages } from "../support/browser.ts";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/server.ts";
import { startLibsqlServer } from "./libsql-server.ts";

const remote = startLibsqlServer();
const site = servePages({ "/": "<h1>Home</h1>" });
const model = startScriptedModel({ decision: [decide({ type: "done", result: "Home", evidence: ["Home"] })] });
const server = await startServer({ ...model.env, DATABASE_URL: remote.url, DATABASE_TIMEOUT_MS: "1000" });
afterAll(async () => {
  await Promise.all([server.close(), model[Symbol.asyncDispose]()]);
  for (const each of [remote, site]) each[Symbol.dispose]();
});
const count = (table: string) => remote.db.prepare(`SELECT count(*) AS n FROM ${table}`).get().n;

test("150 reads go side by side, and health stays up", async () => {
  // The other server's short deadline could pass on a busy machine.
  using remote = startLibsqlServer();
  await using server = await startServer({ DATABASE_URL: remote.url });
  remote.latencyMs = 40;
  const reads = Array.from({ length: 150 }, () => server.call("GET", "/runs"));
  expect((await server.get("/health")).database).toBe("ok");
  expect(new Set((await Promise.all(reads)).map(({ status }) => status))).toEqual(new Set([200]));
  expect(remote.mostAtOnce).toBeGreaterThan(10);
});

test("an unanswered read holds up nothing else, and ends with the setting's name", async () => {
  remote.once(/from \\"recipes\\"/, "lost");
  const lost = server.call("GET", "/recipes");
  const others = Promise.all([server.get("/runs"), server.post("/keys", { name: "Meanwhile" })]);
  expect(await Promise.race([others.then(() => "others"), lost])).toBe("others");
  expect(await lost).toMatchObject({
    status: 503,
    body: { error: { message: expect.stringContaining("TIMEOUT_MS") } },
  });
});

test.each(["lost", "unanswered"] as const)(
  "a run whose write is %s still ends, with each event once",
  async (fault) => {
    remote.once(/step\.finished/, fault);
    const run = await server.run({ actions: [site.goto(), { type: "wait", ms: 5000 }], screenshots: "off" });
    expect(run.error.code).toBe("storage_failed");
    const events = await Array.fromAsync(server.events(`/runs/${run.id}/events`));
    expect(events.map(({ id }) => id)).toEqual(events.map((_, index) => index + 1));
    expect(events.filter(({ event }) => event === "step.finished")).toHaveLength(1);
  },
);

test("writes that got no answer are not sent again, and the next ones go on", async () => {
  const db = await openDatabase({ DATA_DIR: scratchFolder(), DATABASE_URL: remote.url, DATABASE_TIMEOUT_MS: 300 });
  await db.run(sql`CREATE TABLE t (n INTEGER)`);
  const commit = createGroupCommit(db);
  const insert = (n: number) => commit([db.run(sql`INSERT INTO t VALUES (${n})`)]);
  remote.once(/INSERT INTO t /, "unanswered");
  expect(await Promise.allSettled([insert(1), insert(2)])).toMatchObject([
    { status: "rejected" },
    { status: "rejected" },
  ]);
  await insert(3);
  expect(count("t")).toBe(3);
});

test("with foreign keys off, what belongs to a run or a job goes with it", async () => {
  const job = await server.post("/jobs?wait=true", { task: "What is the heading?", url: site.url, items: [{ n: 1 }] });
  expect([job.status, count("job_items"), count("model_calls") > 0]).toEqual(["succeeded", 1, true]);
  await server.call("DELETE", `/jobs/${job.id}`);
  expect(["job_items", "model_calls", "memories"].map(count)).toEqual([0, 0, 0]);
});

test("every ON DELETE CASCADE has a trigger that does the same", () => {
  const cascades = remote.db
    .prepare(`SELECT t.name AS child, k."table" AS parent FROM sqlite_master t, pragma_foreign_key_list(t.name) k
      WHERE t.type = 'table' AND k.on_delete = 'CASCADE'`)
    .all();
  const triggers = remote.db.prepare("SELECT sql FROM sqlite_master WHERE type = 'trigger'").all();
  const isCovered = ({ child, parent }) =>
    triggers.some(({ sql }) => sql.includes(`AFTER DELETE ON ${parent} `) && sql.includes(`DELETE FROM ${child} `));
  expect(cascades.length).toBeGreaterThan(3);
  expect(cascades.filter((cascade) => !isCovered(cascade))).toEqual([]);
});
