import { sleep } from "../../base/deadline.ts";
import type { BrowserPool } from "../../browser/types.ts";
import type { JobRow } from "../../store/jobs.ts";
import { isEndedCommand } from "../cluster/machines.ts";
import type { Context } from "../context.ts";
import { type Executor, interruption } from "../execution/executor.ts";
import { explain, inBackground } from "../failures.ts";
import { type Repeater, repeat } from "../repeat.ts";
import type { OpenBrowser } from "../sessions/browsers.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { Ledger } from "./ledger.ts";
import { runJob } from "./runner.ts";
import { createOwnWorkplaces, sessionWorkplace, type TakeWorkplace } from "./workplaces.ts";

/** How soon a machine joins in a job that another has taken in. */
const LOOK_EVERY_MS = 1000;
/** On a stop, an item that has submitted something gets this long to learn what came of it. */
const GRACE_MS = 700;

/** Keeps this machine at work on every open job that it may have a part in. */
export interface Crew {
  /** Resolves once the job has its place in its session's order, if it has a session. */
  lineUp(job: JobRow): Promise<void>;
  /** Lets no more items start, and stops those under way, on whichever machine. */
  stopJob(id: string): Promise<void>;
  /** Picks up the open jobs. `recoverRuns` is called at the point that keeps each session's work in order. */
  start(recoverRuns: () => Promise<void>): Promise<void>;
  /** Starts no more items, and resolves once those under way have ended. */
  stop(): Promise<void>;
}

export interface CrewParts {
  ledger: Ledger;
  executor: Executor;
  sessions: Sessions;
  pool: BrowserPool;
  openBrowser: OpenBrowser;
}

export function createCrew(context: Context, { ledger, executor, sessions, pool, openBrowser }: CrewParts): Crew {
  const { store, bus, machine, log } = context;
  const ownWorkplace = createOwnWorkplaces(pool, openBrowser);
  const working = new Map<string, Promise<void>>();
  const stopping = new AbortController();
  let recovered: Promise<void> = Promise.resolve();
  let lookout: Repeater | undefined;

  async function stopItems(id: string, committedToo: boolean): Promise<void> {
    for (const { runId } of await ledger.items.running(id)) {
      if (runId && (committedToo || !(await store.runs.get(runId))?.committed))
        bus.orders.publish(runId, { type: "stop" });
    }
  }

  async function windDown(id: string): Promise<void> {
    await ledger.halt(id);
    await stopItems(id, false);
    await ledger.reclaim(id);
    if ((await ledger.conclude(id))?.endedAt !== null) return;
    await sleep(GRACE_MS);
    // The job may have ended and been retried by now.
    if (!stopping.signal.aborted && (await ledger.jobs.get(id))?.halt) await stopItems(id, true);
  }

  async function work(job: JobRow, isLinedUp: () => void): Promise<void> {
    const { id, tenantId, sessionId } = job;
    if (job.request === null) return;
    const fields = store.vault.open(job.request);
    const stopped = new AbortController();
    // This is also how the end of its session reaches a job.
    using _orders = bus.orders.subscribe(id, () => {
      if (!stopped.signal.aborted) inBackground(windDown(id), log);
      stopped.abort();
    });
    const signal = AbortSignal.any([stopped.signal, stopping.signal]);
    const run = (takeWorkplace: TakeWorkplace): Promise<void> =>
      recovered.then(() => runJob(context, executor, ledger, { id, fields, takeWorkplace, signal }));
    if (!sessionId) {
      isLinedUp();
      return await run(ownWorkplace(job, fields));
    }
    const session = await sessions.find({ tenantId }, sessionId);
    session.pending.add(id);
    const turn = session.takeTurn(() => (session.isEnding ? windDown(id) : run(sessionWorkplace(session, fields))));
    isLinedUp();
    await turn.finally(() => session.pending.delete(id));
  }

  async function abandon(id: string, error: unknown): Promise<void> {
    await ledger.halt(id, explain(error, log).toFailure());
    await ledger.reclaim(id, machine);
    await ledger.conclude(id);
  }

  async function lineUp(job: JobRow): Promise<void> {
    const { id } = job;
    if (stopping.signal.aborted) return;
    const linedUp = Promise.withResolvers<void>();
    // A retry may come before the work on the stopped job has wound down.
    const earlier = working.get(id);
    if (earlier) linedUp.resolve();
    const done: Promise<void> = Promise.allSettled([earlier])
      .then(() => work(job, linedUp.resolve))
      .catch((error: unknown) => abandon(id, error))
      .finally(() => {
        linedUp.resolve();
        if (working.get(id) === done) working.delete(id);
      });
    working.set(id, done);
    inBackground(done, log);
    await linedUp.promise;
  }

  async function pickUp(isWanted: (job: JobRow) => boolean): Promise<void> {
    for (const job of await ledger.jobs.open()) {
      if (working.has(job.id) || !isWanted(job)) continue;
      if (job.machine === null || job.machine === machine) await lineUp(job);
      else if (isEndedCommand(job.machine)) await abandon(job.id, interruption("The command that ran it ended"));
    }
  }

  return {
    lineUp,
    async stopJob(id) {
      await ledger.halt(id);
      bus.orders.publish(id, { type: "stop" });
      if (!working.has(id)) inBackground(windDown(id), log);
    },
    async start(recoverRuns) {
      const runsRecovered = Promise.withResolvers<void>();
      recovered = runsRecovered.promise;
      await pickUp((job) => job.status === "running" && job.machine === machine);
      await recoverRuns().finally(runsRecovered.resolve);
      await pickUp(() => true);
      lookout = repeat(() => pickUp(() => true), LOOK_EVERY_MS, log);
    },
    async stop() {
      stopping.abort();
      await lookout?.stop();
      await Promise.allSettled(working.values());
    },
  };
}
