import { describeDuration } from "../client/describe.ts";
import type { JobCounts } from "../contract/jobs.ts";
import { say } from "./terminal.ts";

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
/** A pipe gets whole lines, so it gets few. */
const PIPED_LINE_MS = 5000;
const CLEAR_LINE = "\r\u001b[K";

const doneOf = ({ succeeded, failed }: JobCounts): number => succeeded + failed;

/**
 * `sinceFirstMs` counts from the first finished row, which may have been slow because it learned the task.
 * `doneThen` rows were finished by then, which in a retry are those of the earlier tries.
 */
export function progressLine(counts: JobCounts, sinceFirstMs: number, doneThen = 1): string {
  const done = doneOf(counts);
  const filled = Math.floor((BAR_WIDTH * done) / counts.total);
  const parts = [`${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${done}/${counts.total}`];
  if (counts.failed > 0) parts.push(`${counts.failed} failed`);
  if (done > doneThen && sinceFirstMs > 0) {
    const rowMs = sinceFirstMs / (done - doneThen);
    const left = counts.queued + counts.running;
    parts.push(rowMs > 1000 ? `${(60_000 / rowMs).toFixed(1)} rows/min` : `${(1000 / rowMs).toFixed(1)} rows/s`);
    if (left > 0) parts.push(`${describeDuration(Math.ceil((left * rowMs) / 1000) * 1000)} left`);
  }
  return parts.join(" · ");
}

export interface ProgressBar {
  update(counts: JobCounts): void;
  /** Prints a line that stays, above the bar. */
  note(line: string): void;
  end(counts: JobCounts): void;
}

export function createProgressBar(): ProgressBar {
  const { isTTY, columns } = process.stderr;
  let first: { at: number; done: number } | undefined;
  let drawnAt = 0;
  const lineOf = (counts: JobCounts): string => progressLine(counts, first ? Date.now() - first.at : 0, first?.done);
  function note(line: string): void {
    say(isTTY ? CLEAR_LINE + line : line);
    if (isTTY) drawnAt = 0;
  }
  return {
    note,
    update(counts) {
      if (doneOf(counts) > 0) first ??= { at: Date.now(), done: doneOf(counts) };
      if (Date.now() - drawnAt < (isTTY ? REDRAW_MS : PIPED_LINE_MS)) return;
      drawnAt = Date.now();
      if (isTTY) process.stderr.write(CLEAR_LINE + lineOf(counts).slice(0, columns ? columns - 1 : undefined));
      else say(lineOf(counts));
    },
    end: (counts) => note(lineOf(counts)),
  };
}
