import { Cron } from "croner";
import { invalid, messageOf } from "../base/errors.ts";
import type { ScheduleRow } from "../store/schedules.ts";

export type Timing = Pick<ScheduleRow, "everyMs" | "cron" | "timezone">;

/** The first tick after `now`, so that all the missed ones come to one. Intervals stay in step with `last`. */
export function tickAfter({ everyMs, cron, timezone }: Timing, now: number, last = now): number | null {
  if (everyMs) return last + everyMs * (Math.floor(Math.max(0, now - last) / everyMs) + 1);
  return new Cron(cron ?? "", { timezone }).nextRun(new Date(now))?.getTime() ?? null;
}

/** Throws `invalid_request` for a cron pattern that is malformed, or that never comes. */
export function firstTick(timing: Timing, now: number): number {
  let first: number | null;
  try {
    first = tickAfter(timing, now);
  } catch (error) {
    const cause = messageOf(error)
      .replace(/^Cron\w*: /, "")
      .replace(/\.$/, "");
    throw invalid("cron", `${cause}. For example, "0 9 * * 1-5" is 09:00 on weekdays.`);
  }
  if (first === null) throw invalid("cron", "No date in the future matches it.");
  return first;
}
