/** A crowd against a small pool, then the server's memory over many runs. Linux only. Exits 1 if a target is missed. */
import { readFileSync } from "node:fs";
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { startSite } from "../test/server/site.ts";
import { spawnServer } from "../test/support/server.ts";

const POOL = 4;
const HANG_MS = 900_000;
const MOST_GROWTH = 0.2;

const { values: flags } = parseArgs({
  options: {
    clients: { type: "string", default: "200" },
    runs: { type: "string", default: "1000" },
    /** One run in this many launches a browser of its own; the rest go to sessions. */
    "own-every": { type: "string", default: "10" },
  },
});

using site = startSite();
const count = (outcomes: string[]) =>
  Object.entries(Object.groupBy(outcomes, (outcome) => outcome)).map(([outcome, all]) => `${all?.length} × ${outcome}`);

/** Every other client posts a run and waits for it; the rest open a session, act in it and delete it. */
async function crowd(clients: number): Promise<boolean> {
  await using server = await spawnServer({ POOL_MAX: `${POOL}`, LOG_LEVEL: "warn" });
  const signal = AbortSignal.timeout(HANG_MS);

  async function client(index: number): Promise<string> {
    const actions = site.submit(`client ${index}`);
    if (index % 2) {
      const { status, body } = await server.call("POST", "/runs?wait=true", { body: { actions }, signal });
      return `run ${status} ${body.error?.code ?? body.status}`;
    }
    const made = await server.call("POST", "/sessions", { signal });
    if (made.status !== 201)
      return `session ${made.status}${made.headers.has("retry-after") ? " with Retry-After" : ""}`;
    const { results } = await server.post(`/sessions/${made.body.id}/actions`, { actions }, { signal });
    await server.call("DELETE", `/sessions/${made.body.id}`, { signal });
    return `session 201 ${results.at(-1).error?.code ?? "succeeded"}`;
  }

  const began = performance.now();
  let outcomes: string[] | undefined;
  const all = Array.from({ length: clients }, (_, index) => client(index).catch((error) => `no answer: ${error}`));
  void Promise.all(all).then((ended) => (outcomes = ended));
  const checks: { ms: number; status: number }[] = [];
  while (!outcomes) {
    const asked = performance.now();
    const { status } = await server.call("GET", "/health");
    checks.push({ status, ms: performance.now() - asked });
    await Bun.sleep(100);
  }

  const times = checks.map(({ ms }) => Math.round(ms)).sort((a, b) => a - b);
  const unhealthy = checks.filter(({ status }) => status !== 200).length;
  const succeeded = outcomes.filter((outcome) => outcome.endsWith("succeeded")).length;
  console.log(
    `${clients} clients, pool of ${POOL}, ${Math.round((performance.now() - began) / 1000)} s: ${count(outcomes).join(", ")}`,
  );
  console.log(`  the site received ${site.received.length} forms`);
  console.log(
    `  health: ${checks.length} checks, ${unhealthy} failed, median ${times[times.length >> 1]} ms, slowest ${times.at(-1)} ms`,
  );
  const allAnswered = outcomes.every((outcome) => /succeeded$|429 with Retry-After$/.test(outcome));
  return allAnswered && unhealthy === 0 && site.received.length === succeeded;
}

async function endurance(total: number, ownEvery: number): Promise<boolean> {
  await using server = await spawnServer({ POOL_MAX: `${POOL}`, LOG_LEVEL: "warn" });
  const sessions = await Promise.all([1, 2].map(() => server.post("/sessions")));
  const outcomes: string[] = [];
  let started = 0;

  /** The median of the resident size while the last runs before `upTo` end, since one reading depends on the collector. */
  async function megabytesAt(upTo: number): Promise<number> {
    const readings: number[] = [];
    const worker = async ({ id }: { id: string }) => {
      while (started < upTo) {
        const sessionId = ++started % ownEvery ? id : undefined;
        const run = await server.run({ sessionId, actions: site.submit(`run ${started}`) });
        outcomes.push(run.error?.code ?? run.status);
        readings.push(Number(readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmRSS:\s+(\d+)/)?.[1]) / 1024);
      }
    };
    await Promise.all(sessions.map(worker));
    const last = readings.slice(-21).sort((a, b) => a - b);
    return Math.round(last[last.length >> 1] ?? 0);
  }

  const sizes: number[] = [];
  for (let tenth = 1; tenth <= 10; tenth++) sizes.push(await megabytesAt((total * tenth) / 10));
  const growth = (sizes.at(-1) ?? 0) / (sizes[0] ?? 0) - 1;
  console.log(`${total} runs, one in ${ownEvery} with a browser of its own: ${count(outcomes).join(", ")}`);
  console.log(
    `  the server's resident MB after each ${total / 10}: ${sizes.join(", ")} (growth ${Math.round(growth * 100)}%)`,
  );
  return growth <= MOST_GROWTH && outcomes.every((outcome) => outcome === "succeeded");
}

const [clients, runs] = [Number(flags.clients), Number(flags.runs)];
const met = [!clients || (await crowd(clients)), !runs || (await endurance(runs, Number(flags["own-every"])))];
console.log(`Load average over the last five minutes: ${loadavg()[1]?.toFixed(1)}`);
process.exitCode = met.every(Boolean) ? 0 : 1;
