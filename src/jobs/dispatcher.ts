import { sleep } from "../base/deadline.ts";
import type { BrowserPool } from "../browser/types.ts";
import type { Failure } from "../contract/errors.ts";
import { isEndedCommand } from "../runs/cluster/machines.ts";
import type { Context } from "../runs/context.ts";
import { type Executor, interruption } from "../runs/execution/executor.ts";
import { explain, inBackground } from "../runs/failures.ts";
import { type Repeater, repeat } from "../runs/repeat.ts";
import type { OpenBrowser } from "../runs/sessions/browsers.ts";
import type { Sessions } from "../runs/sessions/sessions.ts";
import { sessionExpired } from "../runs/sessions/sessions.ts";
import type { Shares } from "../runs/sessions/shares.ts";
import type { ListedJob } from "../store/jobs.ts";
import { createOwnBrowsers, sessionBrowser, type TakeBrowser } from "./browsers.ts";
import { runJob } from "./runner.ts";
import type { JobStates } from "./states.ts";

/** How soon a machine joins in a job that another has taken in. */
const LOOK_EVERY_MS = 1000;
/** On a stop, an item that has submitted something gets this long to learn what came of it. */
const GRACE_MS = 700;

/** Runs this machine's share of every open job. */
export interface JobDispatcher {
  /** Resolves once the job has its place in its session's order, if it has a session. */
  enqueue(job: ListedJob): Promise<void>;
  /** Lets no more items start, and stops those under way, on whichever machine. */
  stopJob(id: string): Promise<void>;
  /**
   * Picks up the open jobs. Calls `recoverRuns` between the jobs that were running and the rest,
   * which keeps each session's work in order.
   */
  start(recoverRuns: () => Promise<void>): Promise<void>;
  /** Starts no more items, and resolves once those under way have ended. */
  stop(): Promise<void>;
}

export interface JobDispatcherParts {
  states: JobStates;
  executor: Executor;
  sessions: Sessions;
  pool: BrowserPool;
  shares: Shares;
  openBrowser: OpenBrowser;
}

export function createJobDispatcher(
  context: Context,
  { states, executor, sessions, pool, shares, openBrowser }: JobDispatcherParts,
): JobDispatcher {
  const { store, bus, machine, log } = context;
  const ownBrowser = createOwnBrowsers(pool, shares, openBrowser);
  const working = new Map<string, Promise<void>>();
  const stopping = new AbortController();
  let recovered: Promise<void> = Promise.resolve();
  let poller: Repeater | undefined;

  async function stopItems(id: string, committedToo: boolean): Promise<void> {
    for (const { runId } of await states.items.running(id)) {
      if (runId && (committedToo || !(await store.runs.get(runId))?.committed))
        bus.control.publish(runId, { type: "stop" });
    }
  }

  async function windDown(id: string, failure?: Failure): Promise<void> {
    await states.halt(id, failure);
    await stopItems(id, false);
    await states.reclaim(id);
    if ((await states.conclude(id))?.endedAt !== null) return;
    await sleep(GRACE_MS);
    // The job may have ended and been retried by now.
    if (!stopping.signal.aborted && (await states.jobs.get(id))?.halt) await stopItems(id, true);
  }

  async function work(id: string, isLinedUp: () => void): Promise<void> {
    const job = await states.jobs.get(id);
    if (!job?.request) return;
    const { tenantId, sessionId } = job;
    const fields = store.vault.open(job.request);
    const stopped = new AbortController();
    // This is also how the end of its session reaches a job.
    using _orders = bus.control.subscribe(id, (order) => {
      if (!stopped.signal.aborted && order.type === "stop") inBackground(windDown(id, order.failure), log);
      stopped.abort();
    });
    const signal = AbortSignal.any([stopped.signal, stopping.signal]);
    const run = (takeBrowser: TakeBrowser): Promise<void> =>
      recovered.then(() => runJob(context, executor, states, { id, fields, takeBrowser, signal }));
    if (!sessionId) {
      isLinedUp();
      return await run(ownBrowser(job, fields));
    }
    // The session may have expired while the server was down.
    if (!(await store.sessions.get(sessionId))) throw sessionExpired(sessionId);
    const session = await sessions.find({ tenantId }, sessionId);
    session.pending.add(id);
    const turn = session.takeTurn(() =>
      session.ending ? windDown(id, session.ending.failure) : run(sessionBrowser(session, fields)),
    );
    isLinedUp();
    await turn.finally(() => session.pending.delete(id));
  }

  async function abandon(id: string, error: unknown): Promise<void> {
    await states.halt(id, explain(error, log).toFailure());
    await states.reclaim(id, machine);
    await states.conclude(id);
  }

  async function enqueue({ id }: ListedJob): Promise<void> {
    if (stopping.signal.aborted) return;
    const linedUp = Promise.withResolvers<void>();
    // A retry may come before the work on the stopped job has wound down.
    const earlier = working.get(id);
    if (earlier) linedUp.resolve();
    const done: Promise<void> = Promise.allSettled([earlier])
      .then(() => work(id, linedUp.resolve))
      .catch((error: unknown) => abandon(id, error))
      .finally(() => {
        linedUp.resolve();
        if (working.get(id) === done) working.delete(id);
      });
    working.set(id, done);
    inBackground(done, log);
    await linedUp.promise;
  }

  async function pickUp(isWanted: (job: ListedJob) => boolean): Promise<void> {
    for (const job of await states.jobs.open()) {
      if (working.has(job.id) || !isWanted(job)) continue;
      if (job.machine === null || job.machine === machine) await enqueue(job);
      else if (isEndedCommand(job.machine)) await abandon(job.id, interruption("The command that ran it ended"));
    }
  }

  return {
    enqueue,
    async stopJob(id) {
      await states.halt(id);
      bus.control.publish(id, { type: "stop" });
      if (!working.has(id)) inBackground(windDown(id), log);
    },
    async start(recoverRuns) {
      const runsRecovered = Promise.withResolvers<void>();
      recovered = runsRecovered.promise;
      await pickUp((job) => job.status === "running" && job.machine === machine);
      await recoverRuns().finally(runsRecovered.resolve);
      await pickUp(() => true);
      poller = repeat(() => pickUp(() => true), LOOK_EVERY_MS, log);
    },
    async stop() {
      stopping.abort();
      await poller?.stop();
      await Promise.allSettled(working.values());
    },
  };
}
