// Sends form rows as one job while Chromes, renderers and servers are killed at random. Linux only.
//   bun bench/chaos.ts [servers] [rows] [seed] [--no-confirm]     1 server and 1,000 rows unless given; 2 need redis-server
import { deepStrictEqual } from "node:assert";
import { mkdtempDisposableSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Job, JobItem } from "../src/contract/jobs.ts";
import { confirmAt, LITERAL, people, startFormSite } from "../test/jobs/form-site.ts";
import { chromesOf } from "../test/server/processes.ts";
import { programs } from "../test/support/programs.ts";
import { startRedis } from "../test/support/redis.ts";
import { spawnServer, until } from "../test/support/server.ts";
import { commandOf, descendantsOf } from "./support/processes.ts";
import { SetupError } from "./support/setup-error.ts";

/** About so many, spaced by rows, so that a slow machine gets as many as a fast one. */
const FAULTS_IN_ALL = 50;
type Server = Awaited<ReturnType<typeof spawnServer>>;

const [machines = 1, rows = 1000, seed = 1] = Bun.argv
  .slice(2)
  .filter((word) => !word.startsWith("--"))
  .map(Number);
const confirms = !Bun.argv.includes("--no-confirm");
let rolls = 0;
const roll = (sides: number): number => Bun.hash.xxHash32(String(rolls++), seed) % sides;

using scratch = mkdtempDisposableSync(join(tmpdir(), "legwork-chaos-"));
await using site = startFormSite();
if (machines > 1 && !programs.redis) throw new SetupError("redis-server is missing: apt-get install redis-server");
await using redis = machines > 1 ? await startRedis() : undefined;
const dataDir = join(scratch.path, "data");
const settings = { DATA_DIR: dataDir, LEGWORK_API_KEY: crypto.randomUUID(), REDIS_URL: redis?.url, LOG_LEVEL: "warn" };
await using running = new AsyncDisposableStack();
const servers: Server[] = [];
for (let count = 0; count < machines; count++) servers.push(running.use(await spawnServer(settings)));

/** Asks the servers in turn until one answers. */
const ask = <Answer>(call: (server: Server) => Promise<Answer>): Promise<NonNullable<Answer>> =>
  until(() => call(servers[Math.floor(Math.random() * machines)] as Server).catch(() => undefined), 120_000);

function kill(pid: number | undefined): boolean {
  try {
    return pid !== undefined && process.kill(pid, "SIGKILL");
  } catch {
    return false;
  }
}

function killOneOf(server: Server, isWanted: (command: string) => boolean): boolean {
  const found = descendantsOf(server.pid).filter((pid) => isWanted(commandOf(pid)));
  return kill(found[roll(found.length || 1)]);
}

/** Each says whether it found something to kill. */
const FAULTS: [name: string, strike: (server: Server) => boolean | Promise<boolean>][] = [
  ["renderers", (server) => killOneOf(server, (command) => command.includes("--type=renderer"))],
  [
    "Chromes",
    (server) => killOneOf(server, (command) => /--remote-debugging/.test(command) && !/--type=/.test(command)),
  ],
  [
    "servers",
    async (server) => {
      await server.kill("SIGKILL");
      servers[servers.indexOf(server)] = running.use(await spawnServer(server.settings));
      return true;
    },
  ],
];

/** The ids that a client hears when it follows a stream to its end, and resumes wherever it is cut off. */
async function follow(path: string, last: string): Promise<number[]> {
  const ids: number[] = [];
  async function listen(server: Server): Promise<boolean> {
    for await (const { id, event } of server.events(path, { headers: { "last-event-id": `${ids.at(-1) ?? 0}` } })) {
      if (id !== undefined) ids.push(id);
      if (event === last) return true;
    }
    return false;
  }
  while (!(await ask(async (server) => ({ ended: await listen(server).catch(() => false) }))).ended)
    await Bun.sleep(100);
  return ids;
}

async function listAll<Entry>(path: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await ask((server) => server.get(`${path}limit=1000${cursor && `&cursor=${cursor}`}`));
    entries.push(...page.data);
    cursor = page.nextCursor;
  }
  return entries;
}

const began = performance.now();
const items = people(rows);
const confirm = confirms ? confirmAt(site.url) : undefined;
const { id }: Job = await ask((server) => server.post("/jobs", { task: LITERAL, url: site.url, items, confirm }));
let hasEnded = false;
const heard = follow(`/jobs/${id}/events`, "job.finished").finally(() => {
  hasEnded = true;
});

const killed: string[] = [];
for (let next = 0; ; next = site.received.length) {
  next += 1 + roll(Math.ceil((2 * rows) / FAULTS_IN_ALL));
  await until(() => hasEnded || site.received.length >= next, 600_000);
  if (hasEnded) break;
  await Bun.sleep(roll(300));
  const [name = "", strike] = FAULTS[roll(FAULTS.length)] ?? [];
  if (await strike?.(servers[roll(machines)] as Server)) killed.push(name);
}

const results = await listAll<JobItem>(`/jobs/${id}/results?`);
const runs = await listAll<{ id: string }>(`/runs?jobId=${id}&`);
const streams = [await heard];
for (const run of runs) streams.push(await follow(`/runs/${run.id}/events`, "run.finished"));
for (const server of servers) await server.kill("SIGTERM");
await until(() => chromesOf(dataDir).length === 0, 10_000).catch(() => undefined);

const arrivals = Map.groupBy(site.received, (row) => row.code);
const hasArrived = (item: JobItem): boolean => arrivals.has(String(item.vars.code));
const count = (isCounted: (item: JobItem) => boolean): number => results.filter(isCounted).length;
const isReported = (item: JobItem): boolean => item.status === "failed" && item.error !== null;
const faults = {
  "rows that arrived twice": site.received.length - arrivals.size,
  "rows that arrived changed": site.received.filter((row) => !Bun.deepEquals(row, items[Number(row.code)])).length,
  "rows that neither arrived nor were reported": rows - count((item) => hasArrived(item) || isReported(item)),
  "rows that arrived and are not marked committed": count((item) => hasArrived(item) && !item.committed),
  "rows that succeeded and did not arrive": count((item) => item.status === "succeeded" && !hasArrived(item)),
  ...(confirms && {
    "rows that arrived and did not succeed": count((item) => hasArrived(item) && item.status !== "succeeded"),
  }),
  "streams with a gap or a repeat": streams.filter((ids) => ids.some((each, at) => each !== at + 1)).length,
  "processes left": chromesOf(dataDir).length,
  "profile folders left": readdirSync(join(dataDir, "browsers")).length,
};

const tally = (names: string[]): string =>
  [...Map.groupBy(names, String)].map(([name, group]) => `${group.length} ${name}`).join(", ") || "none";
const failures = results.filter(isReported);
console.log(
  `${rows} rows on ${machines} server(s) in ${((performance.now() - began) / 1000).toFixed(0)} s, seed ${seed}`,
);
console.log(`killed: ${tally(killed)}`);
console.log(
  `arrived: ${arrivals.size}; succeeded: ${count((item) => item.status === "succeeded")}; runs: ${runs.length}`,
);
console.log(`reported: ${tally(failures.map((item) => `${item.error?.code}${item.committed ? " (committed)" : ""}`))}`);
for (const [name, found] of Object.entries(faults)) console.log(`${name}: ${found}`);
deepStrictEqual(Object.values(faults).filter(Boolean), []);
