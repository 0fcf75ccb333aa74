import type { Jobs } from "../jobs/jobs.ts";
import type { Context } from "../runs/context.ts";
import type { Dispatcher } from "../runs/dispatcher.ts";
import { explain } from "../runs/failures.ts";
import { type Repeater, repeat } from "../runs/repeat.ts";
import type { Write } from "../store/database.ts";
import type { JobStore } from "../store/jobs.ts";
import type { ScheduleRow, ScheduleStore, Tick } from "../store/schedules.ts";
import { type Alarms, createLocalAlarms, type Ring } from "./alarms.ts";
import { tickAfter } from "./timing.ts";

/** A tick whose machine died while firing it is fired by another after this long. */
const HOLD_MS = 15_000;
/** Alarms are set from the store this often, for twice as far ahead, so that one that is lost is set again. */
const WIND_EVERY_MS = 5000;

/** Fires each tick once, on one machine. */
export interface Clock {
  /** Call it whenever a schedule's next tick has changed. */
  wind(tick: Tick): Promise<void>;
  start(): Promise<void>;
  stop(): Promise<void>;
}

export interface ClockParts {
  schedules: ScheduleStore;
  jobStore: JobStore;
  dispatcher: Dispatcher;
  jobs: Jobs;
}

export function createClock({ store, machine, log, redis }: Context, parts: ClockParts): Clock {
  const { schedules, jobStore, dispatcher, jobs } = parts;
  const firing = new Set<Promise<unknown>>();
  let running: { own: Alarms; shared: Alarms; winder: Repeater } | undefined;

  async function wind({ id, machine: home, nextAt, heldUntil }: Tick): Promise<void> {
    if (nextAt === null || nextAt > Date.now() + 2 * WIND_EVERY_MS || (home ?? machine) !== machine) return;
    // A tick that is long overdue must not go on waiting for a Redis that is away.
    const isOwn = home !== null || nextAt < Date.now() - WIND_EVERY_MS;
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
    await wind({ ...schedule, nextAt, heldUntil: 0 });
  }

  const ring: Ring = async (id) => {
    if (!running) return;
    const fired = fire(id).catch((error: unknown) => explain(error, log));
    firing.add(fired);
    await fired;
    firing.delete(fired);
  };

  async function windAll(): Promise<void> {
    for (const tick of await schedules.dueBy(Date.now() + 2 * WIND_EVERY_MS)) await wind(tick);
  }

  return {
    wind,
    async start() {
      const own = createLocalAlarms(ring);
      // BullMQ is large, so one machine alone never loads it.
      const shared = redis ? (await import("./bull-alarms.ts")).createBullAlarms(redis, ring) : own;
      running = { own, shared, winder: repeat(windAll, WIND_EVERY_MS, log) };
    },
    async stop() {
      const stopped = running;
      running = undefined;
      await Promise.all([stopped?.winder.stop(), ...firing]);
      await Promise.all([stopped?.own.close(), stopped?.shared.close()]);
    },
  };
}
