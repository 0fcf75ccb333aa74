import type { Action } from "../contract/actions.ts";
import type { Failure } from "../contract/errors.ts";
import { observe, type RunContext, withVars } from "./context.ts";
import type { RunOutcome } from "./host.ts";
import { takeStep } from "./steps/take-step.ts";
import { filesSavedBy, type TraceStep, unansweredDialog } from "./trace.ts";
import { checkRequests } from "./verifier/delivery.ts";
import { listed } from "./verifier/finding.ts";
import { sendingsOf, submitsOf } from "./verifier/submits.ts";
import { verifyLiteral } from "./verifier/verify.ts";

/** A step's own failure, or a question that the page asked and nobody answered. */
export function failureOf(step: TraceStep): Failure | undefined {
  const { result } = step.outcome;
  if (!result.ok) return result.error;
  const dialog = unansweredDialog(step);
  if (!dialog) return undefined;
  const message = `The page asked ${listed([dialog.message])}, and the ${dialog.type} was dismissed. Say how to answer it, with the action's "dialog".`;
  return { code: "dialog_dismissed", message };
}

/** "Accept the dialog" may have meant one drawn by the page, which is then still open. */
function missedDialog({ action, outcome }: TraceStep): Failure | undefined {
  if (!action.dialog || outcome.dialogs.length > 0) return undefined;
  return {
    code: "target_not_found",
    message: "No browser dialog appeared. If the page drew its own, click its button.",
  };
}

/** What the steps read, or else the files that they saved. One thing stands alone, several make a list. */
function resultOf(steps: TraceStep[]): unknown {
  const texts = steps.flatMap(({ action, outcome: { result } }) =>
    result.ok && (action.type === "read" || action.type === "find") ? [result.text ?? ""] : [],
  );
  const found = texts.length > 0 ? texts : filesSavedBy(steps);
  return found.length > 1 ? found : (found[0] ?? null);
}

/** The texts that were waited for after the last thing was done. */
function evidenceOf(run: RunContext): string[] {
  const lastWrite = sendingsOf(run).submits.findLast(({ kind }) => kind === "write");
  return run.trace.steps
    .slice(lastWrite?.at ?? 0)
    .flatMap(({ action }) =>
      action.type === "wait" && typeof action.text === "string" ? [withVars(run, action.text)] : [],
    );
}

/** A wait that times out, or a target that never comes, is seldom the cause: add what the page and the network say. */
async function explained(run: RunContext, failure: Failure): Promise<Failure> {
  if (failure.code !== "timeout" && failure.code !== "target_not_found") return failure;
  const { errors } = await observe(run);
  const causes = checkRequests(submitsOf(run).submits).map(({ reason }) => reason);
  if (errors.length > 0) causes.push(`The page shows an error: ${listed(errors)}.`);
  return { ...failure, message: [failure.message, ...causes].join(" ") };
}

/** Takes steps that the user spelled out. Gives the verdict, or the failure of the step that did not work. */
export async function followSteps(run: RunContext, actions: Action[]): Promise<RunOutcome | { stoppedBy: Failure }> {
  const steps: TraceStep[] = [];
  for (const [index, action] of actions.entries()) {
    const step = await takeStep(run, action, { isLast: index === actions.length - 1 });
    const failure = failureOf(step) ?? (run.request.actions ? undefined : missedDialog(step));
    if (failure) return { stoppedBy: await explained(run, failure) };
    steps.push(step);
  }
  return verifyLiteral(run, { result: resultOf(steps), evidence: evidenceOf(run) });
}
