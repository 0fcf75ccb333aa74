// One tenant plays every costly input while another does ordinary runs. Linux only.
//   bun bench/neighbours.ts [part of a case's name]
import { loadavg } from "node:os";
import { join } from "node:path";
import { startSite } from "../test/server/site.ts";
import { spawnServer } from "../test/support/server.ts";
import { CASES } from "./neighbours/cases.ts";
import { descendantsOf, megabytesOf } from "./support/processes.ts";

const MACHINE_MB = 2048;
const TARGETS = { slowdown: 3, healthMs: 1000, serverMb: 600 };
const RUNS_ALONE = 20;
/** A case that is over at once still gets this many runs beside or just after it. */
const LEAST_RUNS = 3;

// These are the defaults on a machine of that size. The data is on a small file system of the server's own.
const settings = { POOL_MAX: "4", POOL_MAX_MB: `${MACHINE_MB - 600}`, LOG_LEVEL: "warn" };
await using server = await spawnServer(settings, { diskMb: 2000 });
using site = startSite();
// Its storage is not limited, so that it can reach the end of the disk.
const hog = await server.post("/keys", { name: "Hog", limits: { storageMb: 100_000 } });
const neighbour = await server.post("/keys", { name: "Neighbour" });

const told = new Map<string, () => void>();
using receiver = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request) {
    told.get(new URL(request.url).pathname)?.();
    return new Response();
  },
});

/** The time from the request until its webhook has come. Undefined if the run was lost. */
async function ordinaryRun(): Promise<number | undefined> {
  const name = crypto.randomUUID();
  const heard = new Promise<void>((resolve) => told.set(`/${name}`, resolve));
  const actions = [...site.submit(name), { type: "wait", text: "Thank you" }];
  const began = performance.now();
  const run = await server
    .run({ actions, webhook: `${receiver.url}${name}` }, { as: neighbour.key })
    .catch((error: Error) => ({ error }));
  if (run.error) return void console.error(run.error);
  await heard;
  return site.received.filter((each) => each === name).length === 1 ? performance.now() - began : undefined;
}

async function repeatUntil(isOver: () => boolean, everyMs: number, work: () => unknown): Promise<void> {
  while (!isOver()) {
    await work();
    await Bun.sleep(everyMs);
  }
}

/** Runs the neighbour's work and watches the server for as long as `beside` takes. */
async function measure(leastRuns: number, beside: Promise<unknown>) {
  const seen = { waits: [] as number[], lost: 0, healthMs: 0, serverMb: 0, allMb: 0 };
  let hasEnded = false;
  void beside.finally(() => (hasEnded = true));
  const isOver = () => hasEnded && seen.waits.length + seen.lost >= leastRuns;
  await Promise.all([
    repeatUntil(isOver, 0, async () => {
      const wait = await ordinaryRun();
      if (wait === undefined) seen.lost++;
      else seen.waits.push(wait);
    }),
    repeatUntil(isOver, 50, async () => {
      const began = performance.now();
      const { status } = await server.call("GET", "/health");
      seen.healthMs = Math.max(seen.healthMs, status === 200 ? performance.now() - began : Number.POSITIVE_INFINITY);
    }),
    repeatUntil(isOver, 250, () => {
      const all = [server.pid, ...descendantsOf(server.pid)].reduce((sum, pid) => sum + megabytesOf(pid, "Pss"), 0);
      seen.serverMb = Math.max(seen.serverMb, megabytesOf(server.pid, "Rss"));
      seen.allMb = Math.max(seen.allMb, all);
      // As the kernel would on a machine of that size.
      if (all > MACHINE_MB) void server.kill("SIGKILL");
    }),
  ]);
  const waits = seen.waits.toSorted((a, b) => a - b);
  return {
    ...seen,
    runs: waits.length,
    median: waits[waits.length >> 1] ?? Number.NaN,
    slowest: waits.at(-1) ?? Number.NaN,
  };
}

async function play(name: string): Promise<{ answer: string; isAsDocumented: boolean }> {
  const env = { ...process.env, ORIGIN: server.origin, KEY: hog.key, CASE: name };
  const player = Bun.spawn([process.execPath, join(import.meta.dir, "neighbours/play.ts")], { env, timeout: 300_000 });
  return { answer: (await player.stdout.text()).trim(), isAsDocumented: (await player.exited) === 0 };
}

function report(name: string, seen: Awaited<ReturnType<typeof measure>>, answer = ""): void {
  const { runs, lost, median, slowest, healthMs, serverMb, allMb } = seen;
  const figures = [runs, lost, median, slowest, healthMs, serverMb, allMb].map(Math.round);
  console.log(`| ${[name, ...figures, loadavg()[0]?.toFixed(1), answer].join(" | ")} |`);
}

console.log("| case | runs | lost | median ms | slowest ms | health ms | server MB | all MB | load | answer |");
await ordinaryRun();
const alone = await measure(RUNS_ALONE, Promise.resolve());
report("alone", alone);

const misses: string[] = [];
for (const name of Object.keys(CASES).filter((each) => each.includes(process.argv[2] ?? ""))) {
  const playing = play(name);
  const seen = await measure(LEAST_RUNS, playing);
  const { answer, isAsDocumented } = await playing;
  report(name, seen, answer);
  const checks = {
    "the answer": isAsDocumented,
    "lost runs": seen.lost === 0,
    "the median wait": seen.median <= TARGETS.slowdown * alone.median,
    "the slowest wait": seen.slowest <= TARGETS.slowdown * alone.slowest,
    health: seen.healthMs < TARGETS.healthMs,
    memory: seen.serverMb < TARGETS.serverMb,
  };
  misses.push(...Object.entries(checks).flatMap(([what, holds]) => (holds ? [] : `${name}: ${what}`)));
}

// The samples above can miss a short peak, which the kernel keeps.
const peakMb = Number((await Bun.file(`/proc/${server.pid}/status`).text()).match(/VmHWM:\s+(\d+)/)?.[1]) / 1024;
console.log(`The server's peak was ${Math.round(peakMb)} MB.`);
if (!(peakMb < TARGETS.serverMb)) misses.push("the server's peak");
if (server.log().includes("Unexpected error")) misses.push(`the log:\n${server.log()}`);
console.log(misses.length > 0 ? `Missed:\n${misses.join("\n")}` : "Every target was met.");
process.exitCode = misses.length > 0 ? 1 : 0;
