import { newId } from "../base/ids.ts";
import type { Redactor } from "../base/redactor.ts";
import { API_ROOT } from "../contract/paths.ts";
import type { Run, RunRequest } from "../contract/runs.ts";
import type { Write } from "../store/database.ts";
import type { ListedRun, RunRow } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { settingsOf } from "./settings.ts";

export type RunOwner = Pick<RunRow, "tenantId"> &
  Partial<Pick<RunRow, "sessionId" | "jobId" | "scheduleId" | "machine">>;

/** The id of every run's first event, `run.queued`. */
export const QUEUED_EVENT_ID = 1;

export const timeOf = (time: number | null): string | null => (time === null ? null : new Date(time).toISOString());

/** The run as users see it, but for the signatures of its links. */
export function describeRun(row: ListedRun): Run {
  return {
    id: row.id,
    sessionId: row.sessionId,
    jobId: row.jobId,
    scheduleId: row.scheduleId,
    status: row.status,
    task: row.task,
    via: row.via,
    result: row.result,
    verified: row.verified,
    evidence: row.evidence,
    committed: row.committed,
    writes: row.writes,
    waiting: row.waiting,
    error: row.error,
    finalUrl: row.finalUrl,
    files: row.files,
    recipeId: row.recipeId,
    recipeNote: row.recipeNote,
    usage: { modelCalls: row.modelCalls, inputTokens: row.inputTokens, outputTokens: row.outputTokens },
    eventsUrl: `${API_ROOT}/runs/${row.id}/events`,
    createdAt: new Date(row.createdAt).toISOString(),
    startedAt: timeOf(row.startedAt),
    endedAt: timeOf(row.endedAt),
  };
}

/** A queued run, and the writes that store it with its first event. */
export function newRun(
  store: Store,
  owner: RunOwner,
  request: RunRequest,
  redactor: Redactor,
): { row: RunRow; writes: Write[] } {
  const row: RunRow = {
    id: newId("run"),
    tenantId: owner.tenantId,
    sessionId: owner.sessionId ?? null,
    jobId: owner.jobId ?? null,
    scheduleId: owner.scheduleId ?? null,
    machine: owner.machine ?? null,
    status: "queued",
    request: store.vault.seal(request),
    settings: owner.jobId ? null : settingsOf(request, redactor),
    webhook: request.webhook ?? null,
    task: request.task === undefined ? null : redactor.text(request.task),
    via: null,
    result: null,
    verified: null,
    evidence: [],
    committed: false,
    writes: [],
    waiting: null,
    error: null,
    finalUrl: null,
    files: [],
    recipeId: null,
    recipeNote: null,
    modelCalls: 0,
    inputTokens: 0,
    outputTokens: 0,
    createdAt: Date.now(),
    startedAt: null,
    endedAt: null,
  };
  const queued = { id: QUEUED_EVENT_ID, event: "run.queued", data: JSON.stringify(describeRun(row)) };
  return { row, writes: [store.runs.add(row), store.events.add(row.id, queued)] };
}

export const isUnstarted = (status: Run["status"]): boolean => status === "queued" || status === "paused";
export const isUnderWay = (status: Run["status"]): boolean => status === "running" || status === "waiting";
export const isOver = (status: Run["status"]): boolean => !isUnstarted(status) && !isUnderWay(status);
