import type { JobContext } from "../agent/host.ts";
import { parseInstructions } from "../agent/instructions/parse.ts";
import { LegworkError } from "../base/errors.ts";
import type { JobFields } from "../contract/jobs.ts";
import type { RunRequest, Vars } from "../contract/runs.ts";
import type { ItemRow } from "../store/job-items.ts";
import type { JobRow } from "../store/jobs.ts";
import { isoDateOf } from "./items/dates.ts";

const DEFAULT_CONCURRENCY = 4;
const DEFAULT_MAX_FAILURES = 5;
const LONGEST_OUTAGE_MS = 3_600_000;

/** What a job's fields mean for the running of its items. */
export interface Plan {
  isolates: boolean;
  isLiteral: boolean;
  /** The least time between the starts of two items. */
  gapMs: number;
  /** `here` is the page that the job's session or sign-in has left. */
  requestFor(vars: Vars, here?: string): RunRequest;
  /** Reads an item's dates: by what its workbook says, or else by the job's `dateOrder`. */
  datesOf(item: ItemRow): JobContext["dateOf"];
  /** How many items a machine may have under way. */
  room(job: JobRow): number;
  /** Whether there are items to start, now or after a wait. */
  hasWorkFor(job: JobRow): boolean;
  /** Why the job must end before it has tried every item. */
  failureOf(job: JobRow): LegworkError | undefined;
  waitsForSite(job: JobRow): JobContext["waitsForSite"];
}

function failureOf(
  { failuresInRow, troubledSince, nextStartAt }: JobRow,
  maxFailures: number,
): LegworkError | undefined {
  if (troubledSince !== null && nextStartAt - troubledSince > LONGEST_OUTAGE_MS) {
    const message = "The site has been busy or down for an hour, or asks for a longer wait. Retry the job later.";
    return new LegworkError("unavailable", message).because("site_busy");
  }
  if (failuresInRow < maxFailures) return undefined;
  const advice = "Read their errors in the results, mend the cause, then retry the job.";
  const message = `${failuresInRow} items in a row failed, so the rest were not started. ${advice}`;
  return new LegworkError("limit_exceeded", message, { limit: "maxFailures" });
}

export function planOf(fields: JobFields): Plan {
  const { concurrency = DEFAULT_CONCURRENCY, maxFailures = DEFAULT_MAX_FAILURES, isolate = true, ...rest } = fields;
  const { sheet: _sheet, encoding: _encoding, columns: _columns, resend: _resend, ...ofWork } = rest;
  const { retries: _retries, webhook: _webhook, dateOrder, perMinute, ...shared } = ofWork;
  const steps = shared.actions ?? parseInstructions(shared.task ?? "");
  const namesStart = steps ? steps[0]?.type === "goto" : !!shared.recipe || /https?:\/\//.test(shared.task ?? "");
  const start = shared.url ?? (steps?.[0]?.type === "goto" ? steps[0].url : "");
  const hasManySites = /^(?:\w+:\/\/)?[^/]*\{\{/.test(start);
  return {
    isolates: isolate,
    isLiteral: steps !== undefined && !shared.recipe,
    gapMs: perMinute ? Math.ceil(60_000 / perMinute) : 0,
    requestFor: (vars, here) => ({
      screenshots: "failures",
      ...(!namesStart && here?.startsWith("http") && { url: here }),
      ...shared,
      vars: { ...shared.vars, ...vars },
    }),
    datesOf({ dates }) {
      const known = new Map(Object.entries(dates ?? {}));
      return (value) => known.get(value) ?? (dateOrder && isoDateOf(value, dateOrder));
    },
    room({ failuresInRow, troubledSince }) {
      if (troubledSince !== null) return 1;
      // After a failure, start no more items than may still fail before `maxFailures`.
      return failuresInRow > 0 ? Math.min(concurrency, maxFailures - failuresInRow) : concurrency;
    },
    hasWorkFor: (job) => job.queued > 0 && !job.halt && job.status !== "paused" && !failureOf(job, maxFailures),
    failureOf: (job) => failureOf(job, maxFailures),
    // A site that has never answered is more likely a wrong address than an outage.
    waitsForSite({ succeeded, troubledSince }) {
      if (hasManySites) return undefined;
      return succeeded > 0 || troubledSince !== null ? "busy or down" : "busy";
    },
  };
}
