import { LegworkError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { RunRequest } from "../contract/runs.ts";
import type { Schedule, ScheduleRequest } from "../contract/schedules.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { Admission } from "../runs/admission.ts";
import type { Context } from "../runs/context.ts";
import { timeOf } from "../runs/run-record.ts";
import { redactorFor, secretsIn } from "../runs/secrets.ts";
import type { Sessions } from "../runs/sessions/sessions.ts";
import { requireOperatorToResume } from "../runs/tenants/access.ts";
import type { SaveAnswer } from "../runs/tenants/idempotency.ts";
import type { Principal } from "../runs/tenants/principal.ts";
import { notFound } from "../runs/tenants/principal.ts";
import type { JobStore } from "../store/jobs.ts";
import type { ScheduleRow, ScheduleStore } from "../store/schedules.ts";
import { OPERATOR } from "../store/tenants.ts";
import type { Scheduler } from "./scheduler.ts";
import { firstTick, tickAfter } from "./timing.ts";

const MOST_SCHEDULES = 1000;
/** The operator's schedule that SCHEDULE_INTERVAL_MS keeps. */
const DEFAULT_ID = "sch_default";

/** Each method that takes an id throws `not_found` for another tenant's. */
export interface Schedules {
  create(tenantId: string, request: ScheduleRequest, saveAnswer?: SaveAnswer<Schedule>): Promise<Schedule>;
  get(tenantId: string, id: string): Promise<Schedule>;
  list(tenantId: string, query: PageQuery): Promise<Page<Schedule>>;
  /** Ticks that fall into a pause are not made up for. Only the operator resumes what a restore has paused. */
  setPaused(tenantId: string, id: string, paused: boolean, by?: Principal): Promise<Schedule>;
  /** Says how many were active. */
  pauseAll(tenantId: string): Promise<number>;
  remove(tenantId: string, id: string): Promise<void>;
  /** Makes, changes or removes the schedule of the default task, as the settings say. */
  applySettings(): Promise<void>;
}

export interface ScheduleParts {
  schedules: ScheduleStore;
  scheduler: Scheduler;
  admission: Admission;
  sessions: Sessions;
  jobs: Jobs;
  jobStore: JobStore;
}

function describe(row: Omit<ScheduleRow, "work">, lastOutcome: Schedule["lastOutcome"] = null): Schedule {
  const { id, kind, task, everyMs, cron, timezone, lastId, error } = row;
  const status = row.paused ? "paused" : "active";
  const times = {
    nextAt: timeOf(row.nextAt),
    lastAt: timeOf(row.lastAt),
    createdAt: new Date(row.createdAt).toISOString(),
  };
  return { id, kind, status, task, everyMs, cron, timezone, lastId, lastOutcome, error, ...times };
}

export function createSchedules({ store, settings, machine }: Context, parts: ScheduleParts): Schedules {
  const { schedules, scheduler, admission, sessions, jobs, jobStore } = parts;

  /** Refuses now what every tick would fail on. */
  async function checkWork(tenantId: string, { run = {}, job }: ScheduleRequest): Promise<RunRequest> {
    const work = job ? (await jobs.check({ tenantId }, job)).fields : await admission.admit({ tenantId }, run);
    if (!job) admission.checkWork(work, await admission.varsNeeded({ tenantId }, work));
    if (work.sessionId !== undefined) await sessions.find({ tenantId }, work.sessionId);
    return work;
  }

  function newRow(id: string, tenantId: string, request: ScheduleRequest, work: RunRequest): ScheduleRow {
    const { run, job, everyMs = null, cron = null, timezone = "UTC" } = request;
    const createdAt = Date.now();
    const first = firstTick({ everyMs, cron, timezone }, createdAt);
    return {
      id,
      tenantId,
      machine: work.sessionId === undefined ? null : machine,
      kind: job ? "job" : "run",
      work: store.vault.seal({ run, job }),
      task: work.task === undefined ? null : redactorFor(secretsIn(work)).text(work.task),
      everyMs,
      cron,
      timezone,
      paused: false,
      nextAt: request.runOnStart ? createdAt : first,
      heldUntil: 0,
      lastAt: null,
      lastId: null,
      error: null,
      createdAt,
      restored: false,
    };
  }

  /** Only the latest of its runs or jobs can still be under way. */
  async function withOutcome(row: Omit<ScheduleRow, "work">): Promise<Schedule> {
    const query = { scheduleId: row.id, limit: 2 };
    const { data } = await (row.kind === "run" ? store.runs : jobStore).list(row.tenantId, query);
    const ended = data.find(({ endedAt }) => endedAt !== null);
    return describe(row, ended && { id: ended.id, status: ended.status, error: ended.error });
  }

  async function find(tenantId: string, id: string): Promise<ScheduleRow> {
    const row = await schedules.get(id);
    if (row?.tenantId !== tenantId) throw notFound("schedule", id);
    return row;
  }

  return {
    async create(tenantId, request, saveAnswer) {
      const row = newRow(newId("sch"), tenantId, request, await checkWork(tenantId, request));
      if ((await schedules.count(tenantId)) >= MOST_SCHEDULES) {
        throw new LegworkError("too_busy", `This key may have ${MOST_SCHEDULES} schedules. Delete one first.`);
      }
      await store.commit([schedules.put(row), ...(saveAnswer?.(describe(row)) ?? [])]);
      await scheduler.setTimer(row);
      return withOutcome(row);
    },
    get: async (tenantId, id) => withOutcome(await find(tenantId, id)),
    async list(tenantId, query) {
      const { data, nextCursor } = await schedules.list(tenantId, query);
      return { data: await Promise.all(data.map(withOutcome)), nextCursor };
    },
    async setPaused(tenantId, id, paused, by = { tenantId }) {
      const row = await find(tenantId, id);
      if (row.paused === paused) return describe(row);
      if (row.restored) requireOperatorToResume(by);
      const fields = { paused, restored: false, nextAt: paused ? null : tickAfter(row, Date.now()) };
      await store.commit([schedules.update(id, fields)]);
      await scheduler.setTimer({ ...row, ...fields });
      return withOutcome({ ...row, ...fields });
    },
    pauseAll: (tenantId) => schedules.pauseAll(tenantId),
    async remove(tenantId, id) {
      await store.disk.makeRoomToDelete();
      await store.commit([schedules.remove((await find(tenantId, id)).id)]);
    },
    async applySettings() {
      const { SCHEDULE_INTERVAL_MS: everyMs, SCHEDULE_RUN_ON_START: runOnStart, DEFAULT_TASK: task } = settings;
      if (!everyMs) return store.commit([schedules.remove(DEFAULT_ID)]);
      const row = newRow(DEFAULT_ID, OPERATOR, { run: {}, everyMs, runOnStart }, { task });
      const kept = await schedules.get(DEFAULT_ID);
      if (!kept) return store.commit([schedules.put(row)]);
      // A restart must not put off a tick that is due, or one that is days away would never come.
      const keepsTick = kept.paused || (kept.everyMs === everyMs && !runOnStart);
      await store.commit([schedules.update(DEFAULT_ID, { task, everyMs, ...(!keepsTick && { nextAt: row.nextAt }) })]);
    },
  };
}
