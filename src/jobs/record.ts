import type { Job, JobFields } from "../contract/jobs.ts";
import { API_ROOT } from "../contract/paths.ts";
import { timeOf } from "../runs/run-record.ts";
import type { RetryBudget } from "../store/job-items.ts";
import type { JobRow, ListedJob } from "../store/jobs.ts";

/** How often an item may start again because Chrome or the server went down under it, or its login lapsed. */
const RESTARTS = 3;

export const allowanceOf = ({ retries = 0, confirm }: JobFields): RetryBudget => ({
  retries,
  restarts: RESTARTS,
  confirms: confirm ? RESTARTS : 0,
});

const RESTORED_NOTE =
  "It comes from a backup. Items that are not done here may have been sent after the backup was made.";

function ignoredNote(names: string[]): string {
  const list = names.map((name) => JSON.stringify(name)).join(", ");
  const columns = names.length > 1 ? "these columns were" : "this column was";
  return `The task does not use ${list}, so ${columns} ignored.`;
}

/** The job as users see it, but for the signature of its link. */
export function describeJob(row: ListedJob): Job {
  const { total, queued, running, succeeded, failed, stopped, modelCalls, inputTokens, outputTokens } = row;
  return {
    id: row.id,
    sessionId: row.sessionId,
    scheduleId: row.scheduleId,
    status: row.status,
    task: row.task,
    fileName: row.fileName,
    dryRun: row.dryRun,
    skipped: row.skipped,
    counts: { total, queued, running, succeeded, failed, stopped },
    usage: { modelCalls, inputTokens, outputTokens },
    error: row.error,
    notes: [
      ...row.notes,
      ...(row.ignored.length > 0 ? [ignoredNote(row.ignored)] : []),
      ...(row.restored ? [RESTORED_NOTE] : []),
    ],
    resumesAt: row.troubledSince !== null && row.status === "running" ? timeOf(row.nextStartAt) : null,
    eventsUrl: `${API_ROOT}/jobs/${row.id}/events`,
    createdAt: new Date(row.createdAt).toISOString(),
    startedAt: timeOf(row.startedAt),
    endedAt: timeOf(row.endedAt),
  };
}

type Given = "id" | "tenantId" | "sessionId" | "scheduleId" | "machine" | "request" | "webhook" | "task" | "settings";
type OfItems = "total" | "fileName" | "skipped" | "notes" | "ignored";

export function newJobRow(given: Pick<JobRow, Given | OfItems>): JobRow {
  const counts = { queued: given.total, running: 0, succeeded: 0, failed: 0, stopped: 0, failuresInRow: 0 };
  const usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0 };
  const times = { createdAt: Date.now(), startedAt: null, endedAt: null, nextStartAt: 0, troubledSince: null };
  return {
    ...given,
    status: "queued",
    halt: null,
    error: null,
    dryRun: given.settings?.dryRun === true,
    restored: false,
    itemBytes: 0,
    ...counts,
    ...usage,
    ...times,
  };
}
