import { afterAll, expect, test } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readSettings } from "../../src/base/settings.ts";
import { backUp, restore } from "../../src/store/backup.ts";
import { startSite } from "../server/site.ts";
import { startServer, until } from "../support/server.ts";

const root = mkdtempSync(join(tmpdir(), "legwork-backup-"));
afterAll(() => rmSync(root, { recursive: true }));

test("a backup of a running server restores its keys, encrypted data and files, and overwrites nothing", async () => {
  await using original = await startServer({ POOL_MIN: "0" });
  const { key, webhookSecret } = await original.post("/keys", { name: "tenant" });
  const upload = await original.post("/files?name=a.txt", "kept", { as: key });
  const [backup, DATA_DIR] = [join(root, "backup"), join(root, "restored")];
  const live = readSettings({ DATA_DIR: original.dataDir }, {});
  await backUp(live, backup);
  await expect(backUp(live, backup)).rejects.toThrow("not empty");
  await expect(restore(live, backup)).rejects.toThrow("has a database");
  await expect(restore(live, root)).rejects.toThrow("no finished backup");

  await restore(readSettings({ DATA_DIR }, {}), backup);
  await using restored = await startServer({ DATA_DIR, POOL_MIN: "0" });
  expect((await restored.get("/tenant", { as: key })).webhookSecret).toBe(webhookSecret);
  expect(await (await restored.fetch("GET", upload.url, { as: key })).text()).toBe("kept");
});

test("after a restore nothing is sent again until the operator resumes it", async () => {
  using site = startSite();
  const original = await startServer({ POOL_MIN: "0", POOL_MAX: "2" });
  const tenant = await original.post("/keys", { name: "tenant" });
  const asTenant = { as: tenant.key };
  const gate = site.gate();
  const caught = await original.post("/runs", { actions: [gate.action] }, asTenant);
  await until(gate.isReached);
  const job = await original.post("/jobs", { actions: site.submit("{{name}}"), items: [{ name: "row" }] }, asTenant);
  const run = await original.post("/runs", { actions: site.submit("run") }, asTenant);
  const schedule = await original.post("/schedules", { run: { actions: site.whoami }, everyMs: 3_600_000 }, asTenant);
  const [backup, DATA_DIR] = [join(root, "busy"), join(root, "busy-restored")];
  await backUp(readSettings({ DATA_DIR: original.dataDir }, {}), backup);
  await original.close();

  await restore(readSettings({ DATA_DIR }, {}), backup);
  await using restored = await startServer({ DATA_DIR });
  expect(await restored.get(`/runs/${caught.id}`, asTenant)).toMatchObject({
    committed: true,
    error: { code: "interrupted" },
  });
  expect((await restored.run({ actions: site.submit("new") }, asTenant)).status).toBe("succeeded");
  const paths = [`/jobs/${job.id}`, `/runs/${run.id}`, `/schedules/${schedule.id}`];
  for (const path of paths) expect((await restored.get(path, asTenant)).status).toBe("paused");
  for (const path of [paths[0], paths[2]])
    expect((await restored.call("POST", `${path}/resume`, asTenant)).status).toBe(403);
  expect((await restored.get("/restore")).data.map(({ id }) => id)).toEqual([job.id, run.id, schedule.id]);
  expect(site.received).toEqual(["new"]);

  expect(await restored.post("/restore/resume", { ids: [run.id] })).toEqual({ runs: 1, jobs: 0, schedules: 0 });
  await restored.get(`/runs/${run.id}?wait=true`, asTenant);
  expect(await restored.post("/restore/resume")).toEqual({ runs: 0, jobs: 1, schedules: 1 });
  await restored.get(`/jobs/${job.id}?wait=true`, asTenant);
  expect(site.received).toEqual(["new", "run", "row"]);
  expect((await restored.get(`/schedules/${schedule.id}`, asTenant)).status).toBe("active");
});
