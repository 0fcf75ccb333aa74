import { sleep, unlessAborted } from "../../base/deadline.ts";
import { isPending } from "../../browser/exchanges.ts";
import type { Activity } from "../../browser/types.ts";
import type { RunContext } from "../context.ts";
import { lastActingStep } from "../trace.ts";
import { decidingHopOf } from "./fate.ts";
import { type Submission, submissionsOf, unsentEntries } from "./submissions.ts";
import { mayBeIncidental } from "./unanswered.ts";

const ANSWER_MS = 10_000;
/** Many messages on a socket get no answer at all. */
const INCIDENTAL_MS = 3000;
/** How long a site that answered 202 is given to finish. */
const WORKING_MS = 15_000;
const POLL_MS = 50;
const ACCEPTED_FOR_LATER = 202;

/** How long after the last action the page's timers are waited for. */
export interface WaitLimits {
  /** While something that was entered or pressed has not been sent. */
  unsentMs?: number;
  /** In that case, also for the page's `setInterval` timers, by which some sites save. */
  intervalsMs?: number;
  /** Even though all has been sent. */
  alwaysMs?: number;
}

/** Covers a pause before saving, and the time in which a site offers to undo. */
export const AT_THE_END: WaitLimits = { unsentMs: 10_000 };

function awaitsAnswer(submission: Submission, { unsentMs }: WaitLimits): boolean {
  const { carrier, rival, kind } = submission;
  // A field's own write does not hold up the next field.
  if (kind === "link" || (kind === "field" && !unsentMs)) return false;
  const limit = mayBeIncidental(submission) ? INCIDENTAL_MS : ANSWER_MS;
  return [carrier, rival].some((each) => each && isPending(each) && Date.now() < each.sentAt + limit);
}

const isAcceptedForLater = ({ carrier }: Submission): boolean => decidingHopOf(carrier).status === ACCEPTED_FOR_LATER;

function hasUnsent(run: RunContext, submissions: Submission[]): boolean {
  const { steps } = run.trace;
  const pressedAt = steps.findLastIndex(({ maySubmit }) => maySubmit);
  const wasPressedInVain = pressedAt >= 0 && !submissions.some(({ kind }) => kind === "work");
  const isSilent = wasPressedInVain && !submissions.some(({ at }) => at >= pressedAt);
  return isSilent || unsentEntries(run, submissions).length > 0;
}

/** The kinds of activity that are worth waiting for now. */
function awaitedKinds(run: RunContext, submissions: Submission[], limits: WaitLimits): (keyof Activity)[] {
  const { unsentMs = 0, intervalsMs = 0, alwaysMs = 0 } = limits;
  const last = submissions.findLast(({ kind }) => kind !== "link");
  if (last && isAcceptedForLater(last) && Date.now() < last.carrier.sentAt + WORKING_MS) return ["owed", "polling"];
  const elapsed = Date.now() - (lastActingStep(run.trace)?.endedAt ?? 0);
  const isUnsent = elapsed < unsentMs && hasUnsent(run, submissions);
  if (isUnsent && elapsed < intervalsMs) return ["owed", "ticking"];
  return isUnsent || elapsed < alwaysMs ? ["owed"] : [];
}

/** Waits until no write is pending or about to go, and the page has shown what came of them. */
export async function awaitWrites(run: RunContext, limits: WaitLimits = {}): Promise<Submission[]> {
  const { driver, host } = run;
  async function isUnfinished(): Promise<boolean> {
    const submissions = submissionsOf(run);
    if (submissions.some((each) => awaitsAnswer(each, limits))) return true;
    const kinds = awaitedKinds(run, submissions, limits);
    if (kinds.length === 0) return false;
    const activity = await unlessAborted(driver.activity(), host.signal);
    return kinds.some((kind) => activity[kind] > 0);
  }
  while (await isUnfinished()) {
    do await sleep(POLL_MS, host.signal);
    while (await isUnfinished());
    await unlessAborted(driver.settle(), host.signal);
  }
  return submissionsOf(run);
}
