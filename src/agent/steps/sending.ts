import { isRead } from "../../browser/exchanges.ts";
import type { Hold } from "../../browser/types.ts";
import type { Traits } from "../../contract/actions.ts";
import { plain } from "../../text/normalize.ts";
import { occurrences } from "../../text/phrases.ts";
import { mustNotSend } from "../brief.ts";
import type { RunContext } from "../context.ts";
import { holdForDryRun } from "../dry-run.ts";
import { guardPassword } from "../sign-in/password.ts";
import { StepFailure } from "../specialists/tool.ts";
import { enteredBy, entriesBefore, isLastAction } from "../trace.ts";
import { carries, isGraphQlQuery } from "../writes/payload.ts";
import { guardRepeats, type PendingStep } from "../writes/repeats.ts";
import { isSignIn, type Submission, submissionsOf } from "../writes/submissions.ts";
import { describeSubmission, lostWriteOf } from "../writes/unanswered.ts";
import { approve } from "./approval.ts";

/** What a step has been cleared to do. */
export interface Sending {
  maySubmit: boolean;
  maySend: boolean;
  /** `committed` was stored for it. */
  isCommitted: boolean;
  hold?: Hold;
}

const forbidden = (message: string): StepFailure => new StepFailure("forbidden", message).because("must_not_send");

/**
 * For a run that must not send. A button may only open a section, so it is pressed, and any write
 * is stopped on its way out.
 */
function holdEverything(run: RunContext, { action, hasSocket }: PendingStep): Hold {
  const refusal = forbidden("This run must not send anything, so that was not sent.");
  if (hasSocket || action.type === "fetch") throw refusal;
  const entered = enteredBy(entriesBefore(run.trace, run.trace.steps.length));
  return (request) => {
    // A GET that holds the form's values may be the form itself.
    const isPlainRead = isRead(request) && !entered.some((value) => carries(request, value));
    return isPlainRead || isGraphQlQuery(request) ? undefined : refusal;
  };
}

function guardLostWrite(run: RunContext, submissions: Submission[]): void {
  const lost = lostWriteOf(run, submissions);
  if (!lost) return;
  const told = `${describeSubmission(lost)}, so it may have been stored.`;
  const message = `${told} Nothing more may be submitted: only look, by reload, goto or links.`;
  throw new StepFailure("outcome_unknown", message).because("write_unanswered");
}

/**
 * Whether a dry run may really send this: a search, or a sign-in. A password in the task's last
 * step may confirm a payment, so that is no sign-in.
 */
function isAllowedInDryRun(run: RunContext, { target }: PendingStep): boolean {
  const { trace, request } = run;
  const unhidden = enteredBy(entriesBefore(trace, trace.steps.length)).filter(
    (text) => !run.secrets.has(text.slice(2, -2)),
  );
  const hasSignedIn = request.signIn !== undefined || submissionsOf(run).some(({ kind }) => kind === "sign-in");
  const isLogin = isSignIn(run, trace.steps.length) && !isLastAction(trace) && unhidden.length <= (hasSignedIn ? 0 : 2);
  return target?.isSearch === true || isLogin;
}

/** Runs when a step's target is found and nothing has been sent: it guards, asks for approval and commits. */
export async function clearToSend(run: RunContext, attempt: PendingStep, traits: Traits): Promise<Sending> {
  const { action, target, maySubmit, by } = attempt;
  const { trace, request, hints, host, dryRun } = run;
  if (dryRun && !(maySubmit && isAllowedInDryRun(run, attempt))) {
    const hold = holdForDryRun(run, dryRun, attempt, traits.enters !== undefined && !maySubmit);
    return { maySubmit, maySend: maySubmit, isCommitted: false, hold };
  }
  if (maySubmit && run.isSigningIn) guardPassword(run);
  const isClick = action.type === "click" || action.type === "click_at";
  const followsLink = isClick && target?.href !== undefined && !target.isNavigation && trace.brief?.changes !== false;
  if (!maySubmit && !followsLink) return { maySubmit: false, maySend: false, isCommitted: false };

  const isLookup = target?.isSearch === true || isSignIn(run, trace.steps.length);
  const submissions = submissionsOf(run);
  if (maySubmit && mustNotSend(run) && !isLookup) {
    // A link whose words promise work may do it by a GET, which nothing could tell from a page.
    if (target?.href && !target.href.includes("#")) throw forbidden("This run must not send anything.");
    return { maySubmit, maySend: true, isCommitted: false, hold: holdEverything(run, attempt) };
  }
  const verb = hints.forbiddenVerbs.find((each) => occurrences(plain(target?.name ?? ""), each) > 0);
  if (maySubmit && verb && by !== "user") throw forbidden(`The task says not to ${verb}.`);
  if (maySubmit && !isLookup) guardLostWrite(run, submissions);
  const hold = by === "user" ? undefined : guardRepeats(run, submissions, attempt);

  if (maySubmit && request.approve === "submits") await approve(run, action, target);
  await (run.isSideTab ? host.commit() : host.expectWrite());
  return { maySubmit, maySend: true, isCommitted: true, hold };
}
