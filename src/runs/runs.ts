import { invalid, LegworkError } from "../base/errors.ts";
import { mapPage, type Page, type PageQuery } from "../contract/lists.ts";
import type { Answer, ModelCallRecord, Run, RunFilter, RunSettings, Step } from "../contract/runs.ts";
import { numberIn, pageOf } from "../store/paging.ts";
import type { RunRow } from "../store/runs.ts";
import { Elsewhere } from "./cluster/machines.ts";
import type { Context } from "./context.ts";
import { type EventSource, eventsAfter, readUntil } from "./events/follow.ts";
import type { Executor } from "./execution/executor.ts";
import { describeRun } from "./run-record.ts";
import type { Screen } from "./sessions/screen.ts";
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
  stopAll(tenantId: string): Promise<void>;
  answer(principal: Principal, id: string, answer: Answer): Promise<Run>;
  /** Throws `conflict` unless the run has a browser now. */
  screen(principal: Principal, id: string): Promise<Screen>;
}

export function createRuns(context: Context, executor: Executor): Runs {
  const { store, bus, machine } = context;

  async function find(principal: Principal, id: string): Promise<RunRow> {
    return owned(principal, executor.unsaved(id) ?? (await store.runs.get(id)), "run", id);
  }

  const get = async (principal: Principal, id: string): Promise<Run> => describeRun(await find(principal, id));

  function wait(principal: Principal, id: string, signal: AbortSignal): Promise<Run> {
    const read = (): Promise<Run> => get(principal, id);
    return readUntil(context, { streamId: id, finalEvent: FINAL_EVENT, read, isDone: (run) => !!run.endedAt }, signal);
  }

  async function orderStop(row: RunRow): Promise<void> {
    // A queued run may be in nobody's hands yet, or in the hands of a machine that is waiting for a browser.
    if (row.status === "queued") await executor.end(row, { status: "stopped" });
    bus.orders.publish(row.id, { type: "stop" });
  }

  return {
    get,
    wait,
    started(principal, id, signal) {
      const read = (): Promise<Run> => get(principal, id);
      return readUntil(context, { streamId: id, read, isDone: (run) => run.status !== "queued" }, signal);
    },
    async list({ tenantId, sessionId }, query) {
      if (sessionId && query.sessionId && query.sessionId !== sessionId) throw notFound("session", query.sessionId);
      return mapPage(await store.runs.list(tenantId, { ...query, ...(sessionId && { sessionId }) }), describeRun);
    },
    settings: async (principal, id) => (await find(principal, id)).settings ?? {},
    async steps(principal, id, query) {
      await find(principal, id);
      const events = await store.events.after(id, numberIn(query), query.limit + 1, "step.finished");
      return mapPage(
        pageOf(events, query, (event) => event.id),
        (event): Step => JSON.parse(event.data),
      );
    },
    async calls(principal, id, query) {
      await find(principal, id);
      return mapPage(await store.usage.callsOf(id, query), ({ id: _id, runId: _runId, createdAt, ...call }) => ({
        ...call,
        createdAt: new Date(createdAt).toISOString(),
      }));
    },
    async events(principal, id, lastId) {
      const hasEnded = (await find(principal, id)).endedAt !== null && !executor.unsaved(id);
      return eventsAfter(context, { streamId: id, finalEvent: FINAL_EVENT, hasEnded }, lastId);
    },
    async stop(principal, id) {
      await orderStop(await find(principal, id));
      return wait(principal, id, AbortSignal.timeout(STOP_WAIT_MS));
    },
    async stopAll(tenantId) {
      for (const run of await store.runs.open()) {
        if (run.tenantId === tenantId) await orderStop(await find({ tenantId }, run.id));
      }
    },
    async answer(principal, id, answer) {
      const { waiting } = await find(principal, id);
      if (waiting?.id === answer.id) {
        const field = waiting.kind === "approval" ? "approve" : "text";
        if (answer[field] === undefined) throw invalid(field, `The ${waiting.kind} needs it.`);
      }
      if (!(await store.runs.takeAnswer(id, answer.id))) {
        throw new LegworkError("conflict", "The run is not waiting for this answer. Read its `waiting` again.");
      }
      bus.orders.publish(id, { type: "answer", answer });
      return get(principal, id);
    },
    async screen(principal, id) {
      const row = await find(principal, id);
      const isUnderWay = row.startedAt !== null && row.endedAt === null;
      if (isUnderWay && row.machine && row.machine !== machine) throw new Elsewhere(row.machine);
      const screen = executor.screenOf(id);
      if (screen) return screen;
      throw new LegworkError("conflict", `The run is ${row.status}, so it has no browser. Ask while it is running.`);
    },
  };
}
