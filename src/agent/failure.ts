import type { FileInfo } from "../contract/actions.ts";
import type { Failure } from "../contract/errors.ts";
import type { RunContext } from "./context.ts";
import { stepLine } from "./planner/history.ts";
import { recordScreenshot } from "./steps/screenshots.ts";
import { takeStep } from "./steps/take-step.ts";
import { describeRequest } from "./verifier/requests.ts";
import { describeStep, lostWrite, submitsOf } from "./verifier/submits.ts";

const STEPS_TOLD = 8;

/** Whatever ended the run, a submit that may have been stored is what its user must hear of first. */
function withLostWrite(run: RunContext, failure: Failure): Failure {
  const lost = lostWrite(submitsOf(run).submits);
  if (!lost?.request || failure.code === "outcome_unknown" || /^blocked_|^browser_crashed$/.test(failure.code))
    return failure;
  const told = `After ${describeStep(lost.step)}, ${describeRequest(lost.request)}.`;
  return {
    code: "outcome_unknown",
    message: `${told} Check on the site whether it was stored before trying again. ${failure.message}`,
  };
}

/** As a step, where one is left, so that whoever goes through the steps finds it. */
async function closingScreenshot(run: RunContext): Promise<FileInfo | undefined> {
  if (run.request.screenshots === "off" || !run.budget.hasSteps) return recordScreenshot(run, "failure", "failure");
  return (await takeStep(run, { type: "look" }, { isAfterFailure: true })).screenshot;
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
