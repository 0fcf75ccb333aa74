import type { FileInfo } from "../contract/actions.ts";
import type { Failure } from "../contract/errors.ts";
import type { RunContext } from "./context.ts";
import { stepLine } from "./planner/history.ts";
import { recordScreenshot } from "./steps/screenshots.ts";
import { takeStep } from "./steps/take-step.ts";
import { describeSubmission, lostWriteOf } from "./writes/unanswered.ts";

const STEPS_TOLD = 8;

/** Puts a write that got no answer at the head of any failure, since it may have been stored. */
function withLostWrite(run: RunContext, failure: Failure): Failure {
  const lost = lostWriteOf(run);
  if (!lost || /^blocked_|^browser_crashed$|^outcome_unknown$/.test(failure.code)) return failure;
  const advice = "Check on the site whether it was stored before trying again.";
  const message = `${describeSubmission(lost)}. ${advice} ${failure.message}`;
  return { code: "outcome_unknown", reason: "write_unanswered", message, details: failure.details };
}

/** Takes the picture as a step if the limit allows, so that it is listed with the other steps. */
async function closingScreenshot(run: RunContext): Promise<FileInfo | undefined> {
  if (run.request.screenshots === "off" || !run.budget.hasSteps) return recordScreenshot(run, "failure", "failure");
  return (await takeStep(run, { type: "look" }, { by: "user", isAfterFailure: true })).screenshot;
}

/** Adds what was tried, and a picture of where it ended. */
export async function reportFailure(run: RunContext, failure: Failure): Promise<Failure> {
  const { steps } = run.trace;
  const error = withLostWrite(run, failure);
  if (steps.length === 0 && !run.driver.url.startsWith("http")) return error;
  const tried = steps.slice(-STEPS_TOLD).map(stepLine);
  const screenshot = steps.at(-1)?.screenshot ?? (await closingScreenshot(run));
  return { ...error, details: { ...error.details, tried, screenshot } };
}
