import { afterAll, expect, test } from "bun:test";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@libsql/client";
import { readSettings } from "../../src/base/settings.ts";
import { rotateSecret } from "../../src/store/rotation.ts";
import { openStore } from "../../src/store/store.ts";
import { opensWith } from "../../src/store/vault.ts";
import { legwork } from "../support/cli.ts";
import { startServer } from "../support/server.ts";

const root = mkdtempSync(join(tmpdir(), "legwork-secret-"));
afterAll(() => rmSync(root, { recursive: true }));

const newData = () => ({ DATA_DIR: mkdtempSync(join(root, "data-")), LEGWORK_API_KEY: "key", POOL_MIN: "0" });
const open = (env: Record<string, string>) => openStore(readSettings(env, {}));
const idle = { actions: [{ type: "wait", ms: 0 }], screenshots: "off" };

/** How many values anywhere in the database this secret opens. */
async function sealedUnder(secret: string, dataDir: string) {
  const db = createClient({ url: `file:${dataDir}/legwork.db` });
  const tables = (await db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")).rows;
  const all = await Promise.all(tables.map(({ name }) => db.execute(`SELECT * FROM ${name}`)));
  db.close();
  return all.flatMap(({ rows }) => rows.flatMap(Object.values)).filter((value) => opensWith(secret, String(value)))
    .length;
}

test("a wrong or missing secret stops the start and loses nothing, and a new one opens all that the old one did", async () => {
  const env = { ...newData(), POOL_MAX: "1" };
  const first = await startServer({ ...env, LEGWORK_SECRET: "old" });
  const once = { headers: { "idempotency-key": "a" } };
  const { webhookSecret } = await first.get("/tenant");
  await first.post("/sessions", { profile: "office" });
  await first.post("/schedules", { run: idle, everyMs: 3_600_000 });
  const [run, job] = [await first.post("/runs", idle, once), await first.post("/jobs", { ...idle, items: [{}] })];
  await first.close();

  await expect(startServer({ ...env, LEGWORK_SECRET: "wrong" })).rejects.toThrow("LEGWORK_SECRET is not the secret");
  await expect(startServer(env)).rejects.toThrow("LEGWORK_SECRET is not set");
  expect(existsSync(join(env.DATA_DIR, "secret"))).toBe(false);
  expect(await sealedUnder("old", env.DATA_DIR)).toBe(9);

  // A change that has begun needs both.
  const both = { ...env, LEGWORK_SECRET: "new", LEGWORK_PREVIOUS_SECRET: "old" };
  await (await open(both)).close();
  for (const LEGWORK_SECRET of ["old", "new"])
    await expect(open({ ...env, LEGWORK_SECRET })).rejects.toThrow("cut short");

  const second = await startServer(both);
  expect(await sealedUnder("old", env.DATA_DIR)).toBe(0);
  expect((await second.get(`/runs/${run.id}?wait=true`)).status).toBe("succeeded");
  expect((await second.get(`/jobs/${job.id}?wait=true`)).status).toBe("succeeded");
  expect((await second.post("/runs", idle, once)).id).toBe(run.id);
  expect((await second.get("/tenant")).webhookSecret).toBe(webhookSecret);
  expect((await second.fetch("GET", run.eventsUrl, { as: null })).status).toBe(401);
  await expect(legwork(["rotate-secret"], { cwd: root, env: both })).resolves.toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Stop it"),
  });
  await second.close();
  await (await open({ ...env, LEGWORK_SECRET: "new" })).close();
});

test("a database from before the keyring is held to its secret too, which can be replaced or given up", async () => {
  const env = newData();
  const store = await open(env);
  const row = { id: "operator", name: "", keyHash: null, createdAt: 0, revokedAt: null, limits: {}, storedBytes: 0 };
  await store.commit([store.tenants.add({ ...row, webhookSecret: store.vault.seal("kept") })]);
  await store.db.$client.execute("DELETE FROM keyring");
  await store.close();
  await expect(open({ ...env, LEGWORK_SECRET: "wrong" })).rejects.toThrow("LEGWORK_SECRET");

  const old = readFileSync(join(env.DATA_DIR, "secret"), "utf8");
  expect(await rotateSecret(readSettings(env, {}))).toBe(1);
  expect(await sealedUnder(old, env.DATA_DIR)).toBe(0);
  const rotated = await open(env);
  expect(rotated.vault.open((await rotated.tenants.get("operator"))!.webhookSecret)).toBe("kept");
  expect(rotated.vault.sign("signer")).toBe(store.vault.sign("signer"));
  await rotated.close();

  const fresh = { ...env, LEGWORK_SECRET: "fresh" };
  expect(await rotateSecret(readSettings(fresh, {}), { lost: true })).toBe(1);
  await (await open(fresh)).close();
});
