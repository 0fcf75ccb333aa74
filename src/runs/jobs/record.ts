import type { Job, JobFields } from "../../contract/jobs.ts";
import { API_ROOT } from "../../contract/paths.ts";
import type { Allowance } from "../../store/job-items.ts";
import type { JobRow } from "../../store/jobs.ts";
import { timeOf } from "../run-record.ts";

/** How often an item may start again because Chrome or the server went down under it. */
const RESTARTS = 3;

export const allowanceOf = ({ retries = 0, confirm }: JobFields): Allowance => ({
  retries,
  restarts: RESTARTS,
  confirms: confirm ? RESTARTS : 0,
});

/** The job as users see it, but for the signature of its link. */
export function describeJob(row: JobRow): Job {
  const { total, queued, running, succeeded, failed, stopped, modelCalls, inputTokens, outputTokens } = row;
  return {
    id: row.id,
    sessionId: row.sessionId,
    scheduleId: row.scheduleId,
    status: row.status,
    task: row.task,
    counts: { total, queued, running, succeeded, failed, stopped },
    usage: { modelCalls, inputTokens, outputTokens },
    error: row.error,
    eventsUrl: `${API_ROOT}/jobs/${row.id}/events`,
    createdAt: new Date(row.createdAt).toISOString(),
    startedAt: timeOf(row.startedAt),
    endedAt: timeOf(row.endedAt),
  };
}

type Given = "id" | "tenantId" | "sessionId" | "scheduleId" | "machine" | "request" | "webhook" | "task" | "total";

export function newJobRow(given: Pick<JobRow, Given>): JobRow {
  const counts = { queued: given.total, running: 0, succeeded: 0, failed: 0, stopped: 0, failuresInRow: 0 };
  const usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0 };
  const times = { createdAt: Date.now(), startedAt: null, endedAt: null };
  return { ...given, status: "queued", halt: null, error: null, ...counts, ...usage, ...times };
}
