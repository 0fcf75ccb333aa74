import type { Jobs } from "../jobs/jobs.ts";
import type { Context } from "../runs/context.ts";
import type { Dispatcher } from "../runs/dispatcher.ts";
import { explain } from "../runs/failures.ts";
import { type Repeater, repeat } from "../runs/repeat.ts";
import type { Write } from "../store/database.ts";
import type { JobStore } from "../store/jobs.ts";
import type { ScheduleRow, ScheduleStore, Tick } from "../store/schedules.ts";
import { createLocalTimers, type OnDue, type Timers } from "./timers.ts";
import { tickAfter } from "./timing.ts";

/** A tick whose machine died while firing it is fired by another after this long. */
const HOLD_MS = 15_000;
/** Timers are set from the store this often, for twice as far ahead, so that one that is lost is set again. */
const REFRESH_MS = 5000;

/** Fires each tick once, on one machine. */
export interface Scheduler {
  /** Call it whenever a schedule's next tick has changed. */
  setTimer(tick: Tick): Promise<void>;
  start(): Promise<void>;
  stop(): Promise<void>;
}

export interface SchedulerParts {
  schedules: ScheduleStore;
  jobStore: JobStore;
  dispatcher: Dispatcher;
  jobs: Jobs;
}

export function createScheduler({ store, machine, log, redis }: Context, parts: SchedulerParts): Scheduler {
  const { schedules, jobStore, dispatcher, jobs } = parts;
  const firing = new Set<Promise<unknown>>();
  let running: { own: Timers; shared: Timers; refresher: Repeater } | undefined;

  async function setTimer({ id, machine: home, nextAt, heldUntil }: Tick): Promise<void> {
    if (nextAt === null || nextAt > Date.now() + 2 * REFRESH_MS || (home ?? machine) !== machine) return;
    // A tick that is long overdue must not go on waiting for a Redis that is away.
    const isOwn = home !== null || nextAt < Date.now() - REFRESH_MS;
    await running?.[isOwn ? "own" : "shared"].set(id, Math.max(nextAt, heldUntil));
  }

  async function lastStillRuns({ kind, lastId }: ScheduleRow): Promise<boolean> {
    return lastId !== null && (await (kind === "run" ? store.runs : jobStore).get(lastId))?.endedAt === null;
  }

  /** The run or job is stored in one commit with the move to the next tick. */
  async function startWork(schedule: ScheduleRow, nextAt: number | null): Promise<void> {
    const { id: scheduleId, tenantId } = schedule;
    const advance = (fields: Partial<ScheduleRow>): Write[] => schedules.advance(scheduleId, nextAt, fields);
    if (await lastStillRuns(schedule)) return store.commit(advance({}));
    const alongside = ({ id }: { id: string }): Write[] => advance({ lastId: id, lastAt: Date.now(), error: null });
    try {
      const { run, job } = store.vault.open(schedule.work);
      if (run) await dispatcher.submit({ tenantId }, run, { scheduleId, alongside });
      if (job) await jobs.submit({ tenantId }, job, { scheduleId, alongside });
    } catch (error) {
      const failure = explain(error, log).toFailure();
      log.warn({ tenantId, scheduleId }, `A schedule could not start its work: ${failure.message}`);
      await store.commit(advance({ error: failure }));
    }
  }

  async function fire(id: string): Promise<void> {
    const schedule = await schedules.claim(id, Date.now() + HOLD_MS);
    if (!schedule) return;
    const nextAt = tickAfter(schedule, Date.now(), schedule.nextAt ?? undefined);
    await startWork(schedule, nextAt);
    await setTimer({ ...schedule, nextAt, heldUntil: 0 });
  }

  const onDue: OnDue = async (id) => {
    if (!running) return;
    const fired = fire(id).catch((error: unknown) => explain(error, log));
    firing.add(fired);
    await fired;
    firing.delete(fired);
  };

  async function setAllTimers(): Promise<void> {
    for (const tick of await schedules.dueBy(Date.now() + 2 * REFRESH_MS)) await setTimer(tick);
  }

  return {
    setTimer,
    async start() {
      const own = createLocalTimers(onDue);
      // BullMQ is large, so one machine alone never loads it.
      const shared = redis ? (await import("./bull-timers.ts")).createBullTimers(redis, onDue) : own;
      running = { own, shared, refresher: repeat(setAllTimers, REFRESH_MS, log) };
    },
    async stop() {
      const stopped = running;
      running = undefined;
      await Promise.all([stopped?.refresher.stop(), ...firing]);
      await Promise.all([stopped?.own.close(), stopped?.shared.close()]);
    },
  };
}
