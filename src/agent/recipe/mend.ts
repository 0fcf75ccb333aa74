import type { Intent } from "../../browser/types.ts";
import type { Failure } from "../../contract/errors.ts";
import type { RunContext } from "../context.ts";
import { alreadySent, isAmbiguousDate } from "../steps/guards.ts";
import type { TraceStep } from "../trace.ts";
import { endpointOf } from "../verifier/requests.ts";
import { lostWrite, type Submit, submitsOf } from "../verifier/submits.ts";

const FINAL_CODES = /^(?:blocked_secret|blocked_download|browser_crashed|outcome_unknown|file_not_found)$/;

/** Whether a model could only make it worse: by guessing at a date, or by sending again what may have been stored. */
export function isBeyondMending(run: RunContext, failure: Failure): boolean {
  const { submits } = submitsOf(run);
  const serverFailed = submits.some(
    ({ kind, fate, request }) => kind === "write" && fate === "rejected" && (request?.status ?? 0) >= 500,
  );
  return FINAL_CODES.test(failure.code) || serverFailed || isAmbiguousDate(failure) || lostWrite(submits) !== undefined;
}

const fieldOf = ({ outcome }: TraceStep): string | undefined => outcome.target?.name;

/** A form may go out again only with something that it lacked, or with other values if the site refused it. */
function isRepeatOf({ trace }: RunContext, { at, entries, fate }: Submit): boolean {
  const since = trace.steps.slice(at + 1).filter(({ entered }) => entered !== undefined);
  const earlier = new Map(entries.map((step) => [fieldOf(step), step.entered]));
  const addsField = since.some((step) => !earlier.has(fieldOf(step)));
  const answer = trace.pages.find((page) => page.at > at);
  if (fate === "rejected" || answer?.errors.length)
    return since.every((step) => earlier.get(fieldOf(step)) === step.entered);
  const isStillShown = answer?.fields.some(({ name }) => earlier.has(name)) ?? false;
  return !addsField || (!isStillShown && since.some((step) => earlier.has(fieldOf(step))));
}

/** A check that keeps a model from sending again what the replay has sent so far. */
export function guardAgainstRepeats(run: RunContext): (intent: Intent) => void {
  const sent = submitsOf(run).submits.filter(({ kind, request }) => kind === "write" && request);
  return ({ target, maySubmit }) => {
    const isSameForm = ({ step }: Submit): boolean =>
      endpointOf(step.from) === endpointOf(run.driver.url) &&
      fieldOf(step) === target?.name &&
      Bun.deepEquals(step.outcome.target?.row?.texts, target?.row?.texts);
    const repeated = maySubmit && sent.find((submit) => isSameForm(submit) && isRepeatOf(run, submit));
    if (repeated) throw alreadySent(repeated);
  };
}
