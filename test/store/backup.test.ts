import { afterAll, expect, test } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readSettings } from "../../src/base/settings.ts";
import { backUp, restore } from "../../src/store/backup.ts";
import { startServer } from "../support/server.ts";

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
