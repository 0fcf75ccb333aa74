import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { cpSync, mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@libsql/client";
import { migrate } from "../../src/store/migrate.ts";
import { ROOT } from "../support/cli.ts";
import { apiAt, startServer, until } from "../support/server.ts";

/** What the server that wrote first-data.sql answered. */
const FIRST = {
  key: "lwk_eGdMFhbXCZQr8fKUfOE79G938wRQHafneQqgST5SNTQ",
  sessionToken: "lwt_cEkA_2Wa-jTuKX-fc7t2UcInqxhm1TgGfH_iqXBEokw",
  webhookSecret: "whsec_khk8IXgdO2VdudE4bBF/78NFrrd2Aax5c50JFDHN0Sw=",
  recipeSignature: "qFLEzJUfE_rmBW4AFbboMwNutrnQyEs0EcmVQTufkAy-rHZf4E5v9KfuUv1_0DQJnLegGZSYGKgHmzoUWsm1AA",
  queuedRun: "run_01a2c3d1250176a0beccc73c5e324c69",
};

async function writeFirstDatabase(folder: string) {
  const [path, migrations] = [join(folder, "legwork.db"), join(folder, "migrations")];
  cpSync(join(ROOT, "migrations"), migrations, {
    recursive: true,
    filter: (name) => !/00(0[7-9]|[1-9]\d)_/.test(name),
  });
  const client = createClient({ url: `file:${path}` });
  await migrate(client, migrations);
  client.close();
  using db = new Database(path);
  db.run(readFileSync(join(import.meta.dir, "first-data.sql"), "utf8"));
  db.run("UPDATE sessions SET expires_at = ?", [Date.now() + 3_600_000]);
  db.run("UPDATE schedules SET every_ms = 1000");
}

test("a database at migration 0006 opens whole, with its encrypted values", async () => {
  using data = mkdtempDisposableSync(join(tmpdir(), "legwork-upgrade-"));
  await writeFirstDatabase(data.path);
  await using server = await startServer({ DATA_DIR: data.path, LEGWORK_SECRET: "first-secret", POOL_MIN: "0" });
  const tenant = apiAt(server.origin, FIRST.key);
  const listed = async (path: string) => (await tenant.get(path)).data;
  const ended = (id: string) =>
    until(async () => {
      const run = await tenant.get(`/runs/${id}`);
      return run.endedAt && run;
    });

  expect(await tenant.get("/tenant")).toMatchObject({ name: "Zoë", webhookSecret: FIRST.webhookSecret });
  const [recipe] = await listed("/recipes");
  expect((await tenant.get(`/recipes/${recipe.id}/export`)).signature).toBe(FIRST.recipeSignature);
  const [job] = await listed("/jobs");
  expect(await listed(`/jobs/${job.id}/results`)).toMatchObject([{ status: "succeeded", vars: { name: "Ana" } }]);
  expect(await listed("/profiles")).toMatchObject([{ name: "club" }]);
  // Its cursors were bare names.
  expect(await listed("/profiles?cursor=club")).toEqual([]);

  // Each of these opens an encrypted request, session or login.
  expect((await ended(FIRST.queuedRun)).status).toBe("succeeded");
  const [session] = await listed("/sessions");
  expect((await tenant.get(`/sessions/${session.id}`, { as: FIRST.sessionToken })).id).toBe(session.id);
  const idle = { actions: [{ type: "wait", ms: 0 }], screenshots: "off" };
  expect((await tenant.run({ ...idle, session: { profile: "club" } })).status).toBe("succeeded");

  const [, , cutOff, learned] = await listed("/runs");
  expect(cutOff.error.code).toBe("interrupted");
  expect(learned).toMatchObject({ result: 31, recipeId: recipe.id });
  expect(await listed(`/runs/${learned.id}/steps`)).not.toEqual([]);

  const [schedule] = await listed("/schedules");
  await tenant.post(`/schedules/${schedule.id}/resume`);
  const tick = await until(async () => (await tenant.get(`/schedules/${schedule.id}`)).lastId);
  expect((await ended(tick)).status).toBe("succeeded");
});
