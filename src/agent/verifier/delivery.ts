import type { RunContext } from "../context.ts";
import { shorten } from "../text.ts";
import { describeStep, unansweredDialog } from "../trace.ts";
import { wasOnlyNavigation } from "../writes/committed.ts";
import { decidingHopOf, describeExchange, judgeExchange } from "../writes/fate.ts";
import { carries, endpointOf } from "../writes/payload.ts";
import { type Submission, valuesSentBy } from "../writes/submissions.ts";
import { describeSubmission, lostWriteOf, mayBeIncidental } from "../writes/unanswered.ts";
import { doubt, type Finding, refusal } from "./finding.ts";

const MAX_QUOTED = 400;

const keyOf = (kind: string, url: string): string => `${kind} ${endpointOf(url).replace(/\d+/g, "0")}`.slice(0, 300);

/** Whether a later write succeeded in what this one failed to do. */
export function wasMended(run: RunContext, failed: Submission, all: Submission[]): boolean {
  const later = all.filter(({ at, fate }) => at > failed.at && fate === "accepted");
  const isSecondTry = (other: Submission): boolean =>
    other.kind === failed.kind &&
    (endpointOf(other.carrier.url) === endpointOf(failed.carrier.url) ||
      describeStep(other.step) === describeStep(failed.step));
  if (failed.kind === "work") {
    const values = failed.entries.flatMap(({ entered }) => entered || []);
    const carriedNone = values.length > 0 && valuesSentBy(failed).length === 0;
    const wentLater = later.some(({ carrier }) => values.some((value) => carries(carrier, value)));
    return later.some(isSecondTry) || (carriedNone && wentLater);
  }
  if (failed.kind === "field") {
    const isSameField = (other: Submission): boolean => describeStep(other.step) === describeStep(failed.step);
    return later.some((other) => other.kind === "work" || isSameField(other));
  }
  const wentOn = run.trace.steps.slice(failed.at + 1).some(({ outcome }) => outcome.result.ok && outcome.navigated);
  const mayHaveWorked = failed.fate === "unknown" && run.trace.brief?.changes === true;
  return later.some(isSecondTry) || (wentOn && !mayHaveWorked);
}

/** Doubts about a step's other writes, beside the one that carried its values. */
function checkOtherWrites({ step, carrier, rival, writes }: Submission): Finding[] {
  const told = (exchange: Submission["carrier"]): string =>
    `After ${describeStep(step)}, ${describeExchange(exchange)}, which may or may not matter.`;
  if (rival) {
    // The key includes the answer, so that excusing one refusal does not excuse every other.
    const said = shorten(rival.answer ?? "", MAX_QUOTED);
    const key = `${keyOf("rival", rival.url)} ${said && Bun.hash(said.replace(/\d+/g, "0"))}`.trim();
    return [doubt(key, `${told(rival)}${said && ` Its answer: ${said}`}`, rival.status ? "write_refused" : undefined)];
  }
  const broken = writes.find(
    (each) => endpointOf(each.url) !== endpointOf(carrier.url) && (decidingHopOf(each).status ?? 0) >= 500,
  );
  return broken ? [doubt(keyOf("beside", broken.url), told(broken))] : [];
}

function checkFailed(run: RunContext, submission: Submission): Finding {
  const { carrier, fate, kind, isTurnedAway } = submission;
  const told = describeSubmission(submission);
  const key = keyOf(fate, carrier.url);
  const reasonByFate = fate === "refused" ? "write_refused" : "write_unanswered";
  const reason = isTurnedAway ? "sign_in_page" : reasonByFate;
  const mayMatter = `${told}, which may or may not matter.`;
  if (mayBeIncidental(submission) && !carrier.status && !carrier.answer) return doubt(key, mayMatter);
  // A sign-in page is also where signing out, or asking for a new password, rightly ends.
  const onlyPageTells = judgeExchange(carrier).fate === "accepted";
  const isPartOfReading = run.trace.brief?.changes === false && valuesSentBy(submission).length === 0;
  if (onlyPageTells || isPartOfReading || carrier.isAbandoned || mayBeIncidental(submission)) {
    return doubt(key, mayMatter, reason);
  }
  if (fate === "refused") return refusal(`${told}, so the site did not take it, whatever the page says.`, reason);
  const code = kind === "search" || run.trace.brief?.changes === false ? "not_verified" : "outcome_unknown";
  return { ...refusal(`${told}, so it may or may not have been stored.`, reason), code };
}

/** Did the site take what was sent? A write with no answer is left to `checkProof`. */
export function checkDelivery(run: RunContext, submissions: Submission[]): Finding[] {
  const lost = lostWriteOf(run, submissions);
  const signedIn = submissions.find(({ kind, fate }) => kind === "sign-in" && fate === "accepted");
  return submissions.flatMap((submission) => {
    const { at, fate, kind, carrier, isTurnedAway } = submission;
    if (fate === "accepted") return checkOtherWrites(submission);
    if (submission === lost || (kind === "link" && fate === "refused" && wasOnlyNavigation(run, submission))) return [];
    // A login from this very run has not lapsed, so a button that ends it is a sign-out.
    const isSignOut = isTurnedAway && signedIn && signedIn.at < at && submission.entries.length === 0;
    const hasWorked = submissions.some((each) => each.at < at && each.kind === "work" && each.fate === "accepted");
    if (isSignOut && carrier.kind === "document" && (hasWorked || !run.trace.brief?.changes)) return [];
    if (!wasMended(run, submission, submissions)) return checkFailed(run, submission);
    const mayBeAnother = kind === "work" && run.trace.brief?.repeats;
    return mayBeAnother
      ? doubt("retried", `${describeSubmission(submission)}; a later try may be of another record.`)
      : [];
  });
}

/** Doubts a `done` that follows a failed step or a dismissed question. */
export function checkLastAttempt({ trace }: RunContext): Finding[] {
  const last = trace.steps.findLast(({ action, outcome }) => action.target ?? outcome.target ?? outcome.navigated);
  if (last && unansweredDialog(last)) {
    return [doubt("dismissed", `After ${describeStep(last)}, the page's question was dismissed.`)];
  }
  const result = last?.outcome.result;
  const hasMissed = result && !result.ok && /^(?:target|option|value)_/.test(result.error.code);
  return hasMissed ? [doubt("last_step", `The last step on the page failed: ${result.error.message}`)] : [];
}
