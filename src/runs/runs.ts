import { invalid, LegworkError } from "../base/errors.ts";
import { mapPage, type Page, type PageQuery } from "../contract/lists.ts";
import type { Answer, ModelCallRecord, Run, RunFilter, RunSettings, Step } from "../contract/runs.ts";
import { createHistory } from "../store/history.ts";
import { numberIn, pageBySize } from "../store/paging.ts";
import type { OpenRun, RunHead, RunRow } from "../store/runs.ts";
import { OtherMachineError } from "./cluster/machines.ts";
import type { Context } from "./context.ts";
import { type EventSource, eventsAfter, readUntil } from "./events/follow.ts";
import type { Executor } from "./execution/executor.ts";
import { describeRun, isOver, isUnderWay, isUnstarted } from "./run-record.ts";
import type { Screen } from "./sessions/screen.ts";
import type { Audit } from "./tenants/audit.ts";
import { notFound, owned, type Principal } from "./tenants/principal.ts";

const FINAL_EVENT = "run.finished";
const STOP_WAIT_MS = 5000;

/** Reads and steers runs, on whichever machine they are. Each method throws `not_found` for someone else's. */
export interface Runs {
  get(principal: Principal, id: string): Promise<Run>;
  /** The run once it has ended, or as it is when the signal aborts. */
  wait(principal: Principal, id: string, signal: AbortSignal): Promise<Run>;
  /** Likewise, once it has left the queue. */
  started(principal: Principal, id: string, signal: AbortSignal): Promise<Run>;
  list(principal: Principal, query: PageQuery & RunFilter): Promise<Page<Run>>;
  /** Empty for the item of a job, and for a run from before these were kept. */
  settings(principal: Principal, id: string): Promise<RunSettings>;
  steps(principal: Principal, id: string, query: PageQuery): Promise<Page<Step>>;
  calls(principal: Principal, id: string, query: PageQuery): Promise<Page<ModelCallRecord>>;
  /** The events after `lastId`, up to `run.finished`. Undefined if the run has ended and none is left. */
  events(principal: Principal, id: string, lastId: number): Promise<EventSource | undefined>;
  stop(principal: Principal, id: string): Promise<Run>;
  /** Says how many there were, not counting jobs' items. */
  stopAll(tenantId: string): Promise<number>;
  /** Throws `conflict` for a run that has not ended, or is a job's item. */
  remove(principal: Principal, id: string): Promise<void>;
  /** Throws unless the run is the principal's. */
  check(principal: Principal, id: string): Promise<unknown>;
  answer(principal: Principal, id: string, answer: Answer): Promise<Run>;
  /** Throws `conflict` unless the run has a browser now. */
  screen(principal: Principal, id: string): Promise<Screen>;
}

export function createRuns(context: Context, executor: Executor, audit: Audit): Runs {
  const { store, bus, machine, limits } = context;
  const history = createHistory(store);

  /** Without its result, which may be large. */
  async function find(principal: Principal, id: string): Promise<Omit<RunHead, "bytes"> & { bytes?: number }> {
    return owned(principal, executor.unsaved(id) ?? (await store.runs.head(id)), "run", id);
  }

  async function load(principal: Principal, id: string): Promise<RunRow> {
    await limits.paceOf(principal.tenantId)((await find(principal, id)).bytes ?? 0);
    return owned(principal, executor.unsaved(id) ?? (await store.runs.get(id)), "run", id);
  }

  const get = async (principal: Principal, id: string): Promise<Run> => describeRun(await load(principal, id));

  async function wait(principal: Principal, id: string, signal: AbortSignal): Promise<Run> {
    const read = async (): Promise<boolean> => isOver((await find(principal, id)).status);
    await readUntil(context, { streamId: id, finalEvent: FINAL_EVENT, read, isDone: Boolean }, signal);
    return get(principal, id);
  }

  async function requestStop({ id, status }: OpenRun): Promise<void> {
    // A queued run may be in nobody's hands yet, or in the hands of a machine that is waiting for a browser.
    const row = isUnstarted(status) ? await store.runs.get(id) : undefined;
    if (row && isUnstarted(row.status)) await executor.end(row, { status: "stopped" });
    bus.control.publish(id, { type: "stop" });
  }

  return {
    get,
    wait,
    check: find,
    started(principal, id, signal) {
      const read = (): Promise<Run> => get(principal, id);
      return readUntil(context, { streamId: id, read, isDone: (run) => !isUnstarted(run.status) }, signal);
    },
    async list({ tenantId, sessionId }, query) {
      if (sessionId && query.sessionId && query.sessionId !== sessionId) throw notFound("session", query.sessionId);
      return mapPage(
        await store.runs.list(tenantId, { ...query, ...(sessionId && { sessionId }) }, limits.paceOf(tenantId)),
        describeRun,
      );
    },
    settings: async (principal, id) => (await load(principal, id)).settings ?? {},
    async steps(principal, id, query) {
      await find(principal, id);
      const after = numberIn(query);
      const page = await pageBySize(query, {
        sizes: (limit) => store.events.sizes(id, after, limit, "step.finished"),
        load: (limit) => store.events.after(id, after, limit, "step.finished"),
        cursorOf: (event) => event.id,
        pace: limits.paceOf(principal.tenantId),
      });
      return mapPage(page, (event): Step => JSON.parse(event.data));
    },
    async calls(principal, id, query) {
      await find(principal, id);
      return mapPage(await store.usage.callsOf(id, query), ({ id: _id, runId: _runId, createdAt, ...call }) => ({
        ...call,
        createdAt: new Date(createdAt).toISOString(),
      }));
    },
    async events(principal, id, lastId) {
      const hasEnded = isOver((await find(principal, id)).status) && !executor.unsaved(id);
      return eventsAfter(
        context,
        { streamId: id, tenantId: principal.tenantId, finalEvent: FINAL_EVENT, hasEnded },
        lastId,
      );
    },
    async stop(principal, id) {
      await requestStop(await find(principal, id));
      return wait(principal, id, AbortSignal.timeout(STOP_WAIT_MS));
    },
    async stopAll(tenantId) {
      const open = (await store.runs.open()).filter((run) => run.tenantId === tenantId);
      // The queued go first, or each would start as the one before it stops.
      for (const run of open.toReversed()) await requestStop(run);
      return open.filter((run) => !run.jobId).length;
    },
    async remove(principal, id) {
      const { status, jobId, sessionId } = await find(principal, id);
      if (jobId) throw new LegworkError("conflict", `The run is an item of ${jobId}. Delete that job.`);
      if (!isOver(status) || executor.unsaved(id))
        throw new LegworkError("conflict", "The run has not ended. Stop it first.");
      await history.removeRun(id, sessionId);
    },
    async answer(principal, id, answer) {
      const { waiting } = await load(principal, id);
      if (waiting?.id === answer.id) {
        const field = waiting.kind === "approval" ? "approve" : "text";
        if (answer[field] === undefined) throw invalid(field, `The ${waiting.kind} needs it.`);
      }
      if (!(await store.runs.takeAnswer(id, answer.id))) {
        throw new LegworkError("conflict", "The run is not waiting for this answer. Read its `waiting` again.");
      }
      bus.control.publish(id, { type: "answer", answer });
      if (waiting?.kind === "approval") {
        const details = { question: answer.id, step: waiting.action?.type };
        await audit.record(principal, { action: answer.approve ? "run.approved" : "run.denied", subject: id, details });
      }
      return get(principal, id);
    },
    async screen(principal, id) {
      const row = await find(principal, id);
      if (isUnderWay(row.status) && row.machine && row.machine !== machine) throw new OtherMachineError(row.machine);
      const screen = executor.screenOf(id);
      if (screen) return screen;
      throw new LegworkError("conflict", `The run is ${row.status}, so it has no browser. Ask while it is running.`);
    },
  };
}
