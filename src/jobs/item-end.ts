import { setbackOf } from "../agent/setbacks/setback.ts";
import type { ItemEnd } from "../store/item-results.ts";
import type { RunRow } from "../store/runs.ts";
import { steppedBack } from "./learning.ts";

export const hasCrashed = ({ error }: RunRow): boolean =>
  error?.code === "interrupted" || error?.code === "browser_crashed";

/** Whether an item may run again after this run, and which of its budgets that uses. */
export function itemEndOf(run: RunRow, isSignIn: boolean): ItemEnd {
  const { status, error } = run;
  const { siteBusy, retryAfterMs, signedOut, refused, readBack } = setbackOf(error);
  const busy = siteBusy ? { retryAfterMs } : undefined;
  if (isSignIn && !hasCrashed(run)) return { again: "free", wasSignIn: true, busy };
  if (status !== "failed" || !error || error.code === "approval_denied") return { again: "never" };
  if (steppedBack(error)) return { again: "free" };
  if (busy) return { again: "free", wasCutOff: true, refused, readBack, busy };
  if (signedOut || hasCrashed(run)) return { again: "restarts", wasCutOff: true, refused, readBack };
  return { again: "retries", refused };
}
