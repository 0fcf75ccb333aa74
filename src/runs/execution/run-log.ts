import type { Log } from "../../base/log.ts";
import type { RunEvent } from "../../contract/events.ts";
import type { Run, Step } from "../../contract/runs.ts";
import type { RunRow } from "../../store/runs.ts";

const MAX_LINE = 300;

function stepLine({ index, action, targetName, result, durationMs }: Step): string {
  const { target, url, key } = action;
  const name = targetName ?? (typeof target === "object" && target ? Object.values(target)[0] : (url ?? key));
  const outcome = result.ok ? `${Math.round(durationMs)} ms` : `${result.error.code}: ${result.error.message}`;
  return `Step ${index + 1}: ${action.type}${name ? ` "${name}"` : ""} (${outcome})`;
}

function endLine({ status, result, error }: Run): string {
  if (error) return `Failed: ${error.code}: ${error.message}`;
  return status === "stopped" ? "Stopped" : `Succeeded${result === null ? "" : `: ${JSON.stringify(result)}`}`;
}

function lineFor(event: RunEvent): string | undefined {
  switch (event.event) {
    case "run.started":
      return `Started${event.data.task ? `: ${event.data.task}` : ""}`;
    case "plan":
      return event.data.done === 0 ? `Plan: ${event.data.steps.join("; ")}` : undefined;
    case "step.finished":
      return stepLine(event.data);
    case "run.waiting":
      return `Waiting: ${event.data.message}`;
    case "run.finished":
      return endLine(event.data);
    default:
      return undefined;
  }
}

/** One line for each plan, step and result. The steps of a job's items would drown the rest, so they are `debug`. */
export function logRunEvent(log: Log, run: Pick<RunRow, "id" | "jobId" | "tenantId">, event: RunEvent): void {
  const level = run.jobId && event.event !== "run.finished" ? "debug" : "info";
  const line = log.isLevelEnabled(level) && lineFor(event);
  if (line) log[level]({ tenantId: run.tenantId, runId: run.id, event: event.event }, line.slice(0, MAX_LINE));
}
