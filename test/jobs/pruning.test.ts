import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { startServer, type TestServer, until } from "../support/server.ts";

const picture = { actions: [{ type: "screenshot" }], screenshots: "off" };
const isGone = async (server: TestServer, path: string) => (await server.call("GET", path)).status === 404;
const filesOnDisk = (server: TestServer) => readdirSync(join(server.dataDir, "files")).length;

test("MAX_RUNS keeps the newest runs, and the newest jobs whole", async () => {
  await using server = await startServer({ MAX_RUNS: "1" });
  const job = await server.post("/jobs?wait=true", { ...picture, items: [{}, {}] });
  const [old, newest] = [await server.run(picture), await server.run(picture)];
  await until(() => isGone(server, `/runs/${old.id}`));
  expect((await server.get("/runs")).data).toMatchObject([{ id: newest.id }]);
  expect((await server.get(`/jobs/${job.id}/results`)).data.map((item) => item.files.length)).toEqual([1, 1]);
  expect(filesOnDisk(server)).toBe(3);
});

test("RUN_TTL_MS removes what has ended, with its files, and nothing that runs", async () => {
  await using server = await startServer({ RUN_TTL_MS: "300" });
  const running = await server.post("/runs", { actions: [{ type: "wait", ms: 600_000 }] });
  const [run, job] = await Promise.all([
    server.run(picture),
    server.post("/jobs?wait=true", { ...picture, items: [{}] }),
  ]);
  expect([run.files.length, job.counts.succeeded]).toEqual([1, 1]);
  await until(async () => (await isGone(server, `/runs/${run.id}`)) && isGone(server, `/jobs/${job.id}`));
  expect(filesOnDisk(server)).toBe(0);
  expect((await server.get(`/runs/${running.id}`)).status).toBe("running");
});
