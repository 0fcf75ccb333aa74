import type { Action } from "../../contract/actions.ts";
import type { Failure } from "../../contract/errors.ts";
import { canAskModel, observe, type RunContext } from "../context.ts";
import { failed, type RunOutcome } from "../host.ts";
import { leaveToPlanner, type Moves, take } from "../moves.ts";
import { open } from "../steps/open.ts";
import { failureOf, filesSavedBy, type TraceStep } from "../trace.ts";
import { checkDelivery } from "../verifier/delivery.ts";
import { checkComplaints } from "../verifier/page-signs.ts";
import { submissionsOf } from "../writes/submissions.ts";
import { verifySteps } from "./verify-steps.ts";

const TAKING_OVER = "The steps above were taken for you. Go on from where they stopped, and repeat none that worked.";

/** "Accept the dialog" may have meant one drawn by the page, which is then still open. */
function missedDialog({ action, outcome }: TraceStep): Failure | undefined {
  if (!action.dialog || outcome.dialogs.length > 0) return undefined;
  const message = "No browser dialog appeared. If the page drew its own, click its button.";
  return { code: "target_not_found", message };
}

/** What the steps read, or else the files that they saved. One thing stands alone, several make a list. */
function resultOf(steps: TraceStep[]): unknown {
  const texts = steps.flatMap(({ traits, outcome: { result } }) =>
    result.ok && traits.answers ? [result.rows ?? result.text ?? ""] : [],
  );
  const found = texts.length > 0 ? texts : filesSavedBy(steps);
  return found.length > 1 ? found : (found[0] ?? null);
}

/** Adds the page's and the network's complaints to a timeout or a missing target, as its cause. */
async function explained(run: RunContext, failure: Failure): Promise<Failure> {
  if (failure.code !== "timeout" && failure.code !== "target_not_found") return failure;
  const page = await observe(run);
  const causes = [...checkDelivery(run, submissionsOf(run)), ...checkComplaints(run, page, [])];
  const message = [failure, ...causes].map((each) => each.message).join(" ");
  return { ...failure, reason: failure.reason ?? causes[0]?.reason, message };
}

/** Takes the steps of a list until one fails. */
export async function* takeAll(run: RunContext, actions: Action[], endsRun: boolean): Moves<TraceStep[] | Failure> {
  const steps: TraceStep[] = [];
  for (const [index, action] of actions.entries()) {
    run.trace.ahead = actions.slice(index).map((each) => ({ action: each }));
    const step = yield* take(run, action, { by: "user", isLast: endsRun && index === actions.length - 1 });
    const failure = failureOf(step) ?? (run.request.actions ? undefined : missedDialog(step));
    if (failure) return explained(run, failure);
    steps.push(step);
  }
  return steps;
}

/** Takes the steps that the user spelled out. If one fails, the planner goes on from there. */
export async function* followSteps(run: RunContext, actions: Action[]): Moves<RunOutcome> {
  run.host.update({ via: "instructions" });
  yield* open(run, run.request.url);
  const taken = yield* takeAll(run, actions, true);
  if (Array.isArray(taken)) return verifySteps(run, resultOf(taken));
  const isFinal = /^blocked_|^browser_crashed$/.test(taken.code) || taken.reason === "must_not_send";
  if (isFinal || run.request.actions || !canAskModel(run)) return failed(taken);
  const hasSent = submissionsOf(run).some(({ kind }) => kind === "work");
  return (yield* leaveToPlanner(run, { warning: TAKING_OVER, verdict: hasSent ? "wanted" : undefined })).outcome;
}
