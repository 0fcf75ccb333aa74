import { LegworkError } from "../../base/errors.ts";
import type { Intent, Outcome } from "../../browser/types.ts";
import { FIELD_ACTIONS } from "../../contract/actions.ts";
import type { StepAction } from "../../contract/runs.ts";
import { observe, type RunContext, withVars } from "../context.ts";
import type { RunOutcome } from "../host.ts";
import { tools } from "../specialists/index.ts";
import { type Performed, StepFailure, type Tool } from "../specialists/tool.ts";
import type { TraceStep } from "../trace.ts";
import { hasWritten } from "../verifier/requests.ts";
import { approve } from "./approval.ts";
import { guardNames, guardPortal, guardSubmit, guardVision, isAmbiguousDate } from "./guards.ts";
import { recordScreenshot } from "./screenshots.ts";

export interface StepOptions {
  /** A model chose it. Guards against repeats, unknown names and detours hold only then. */
  byModel?: boolean;
  judged?: boolean;
  /** What the model was shown. */
  snapshot?: string;
  /** The run ends here if it works, so it gets the closing screenshot. */
  isLast?: boolean;
  /** The run has failed, and this step is there to carry the picture. */
  isAfterFailure?: boolean;
  /** The request's own `url`, which needs no approval. */
  isOpening?: boolean;
}

export interface TakenStep extends TraceStep {
  /** Set when the step was a `done` that the verifier accepted. */
  accepted?: RunOutcome;
}

/** The verifier needs each page as it was before anything changed it. Between two fields of a form one look is enough. */
function needsLook({ trace: { steps, pages }, driver }: RunContext, tool: Tool): boolean {
  if (tool.onlyLooks || !driver.url.startsWith("http") || pages.at(-1)?.at === steps.length) return false;
  const previous = steps.at(-1);
  const staysInForm = previous && FIELD_ACTIONS.has(previous.action.type) && previous.outcome.requests.length === 0;
  return !(staysInForm && FIELD_ACTIONS.has(tool.type));
}

function enteredIn(run: RunContext, action: StepAction, { result, target }: Outcome): string | undefined {
  if (!result.ok || !(FIELD_ACTIONS.has(action.type) || action.type === "type")) return undefined;
  if (action.type === "check") return `${target?.name} ${target?.row?.texts.join(" ") ?? ""}: ${action.checked}`;
  return withVars(run, [action.value ?? action.text ?? action.option ?? action.files].flat().join(", "));
}

/** A date of the user's that reads two ways ends the run: a model would only guess, and submit the guess. */
function unguessable(run: RunContext, { value }: StepAction, { result }: Performed): LegworkError | undefined {
  if (result.ok || !isAmbiguousDate(result.error) || typeof value !== "string") return undefined;
  const isUsers =
    value.includes("{{") || [run.request.task, ...run.vars.values()].some((text) => text?.includes(value));
  return isUsers ? new LegworkError(result.error.code, result.error.message) : undefined;
}

/** Guards, approves and performs. An error that ends the run comes back as `fatal`, so that the step is still recorded. */
async function attempt(
  run: RunContext,
  tool: Tool,
  action: StepAction,
  { byModel = false, isOpening }: StepOptions,
): Promise<{ performed: Performed; maySubmit: boolean; fatal?: LegworkError }> {
  let maySubmit = false;
  async function beforeSend({ target, maySubmit: submits }: Intent): Promise<void> {
    if (!submits) return;
    await guardSubmit(run, action, target, byModel);
    if (run.request.approve === "submits") await approve(run, action, target);
    await run.host.commit();
    maySubmit = true;
  }
  try {
    guardVision(run, action);
    if (byModel) {
      guardNames(run, action);
      guardPortal(run, action);
    }
    if (run.request.approve === "all" && !tool.onlyLooks && !isOpening) await approve(run, action);
    // What an earlier run left in the tab is no part of this one.
    if (!isOpening && needsLook(run, tool)) await observe(run);
    const performed = await tool.perform(action, {
      run,
      beforeSend,
      takeStep: (inner, each) => takeStep(inner, each, { byModel }),
    });
    return { performed, maySubmit, fatal: unguessable(run, action, performed) };
  } catch (error) {
    run.host.signal.throwIfAborted();
    if (!(error instanceof LegworkError)) throw error;
    const performed: Performed = { result: { ok: false, error: error.toFailure() } };
    return { performed, maySubmit, fatal: error instanceof StepFailure ? undefined : error };
  }
}

/**
 * The one way in which any action of a run is taken, whoever chose it. A step that fails is returned; what is
 * thrown ends the run: a limit, a refused approval, a model that failed, or the reason of the host's signal.
 */
export async function takeStep(run: RunContext, action: StepAction, options: StepOptions = {}): Promise<TakenStep> {
  const { host, driver, budget, trace } = run;
  const tool = tools.get(action.type);
  if (!tool) throw new LegworkError("invalid_request", `There is no action "${action.type}".`);
  host.signal.throwIfAborted();
  const heading = { index: budget.takeStep(), specialist: tool.specialist, action };
  const from = driver.url;
  const began = performance.now();
  host.emit("step.started", heading);

  const { performed, maySubmit, fatal } = await attempt(run, tool, action, options);
  const { data, accepted, ...facts } = performed;
  const outcome = {
    url: driver.url,
    navigated: false,
    requests: [],
    dialogs: [],
    files: [],
    stillLoading: false,
    ...facts,
  };
  // A switch or a field may save by itself.
  if (hasWritten(outcome) && !maySubmit && !tool.onlyLooks) await host.commit();

  const durationMs = Math.round(performance.now() - began);
  const { index } = heading;
  const { judged = false, snapshot, isLast = false } = options;
  const moment = !outcome.result.ok || options.isAfterFailure ? "failure" : isLast || accepted ? "end" : "step";
  const screenshot = await recordScreenshot(run, `step-${index}`, moment);
  const step = {
    index,
    action,
    outcome,
    from,
    maySubmit,
    entered: enteredIn(run, action, outcome),
    judged,
    snapshot,
    data,
    screenshot,
    endedAt: Date.now(),
  };
  trace.steps.push(step);
  const box = outcome.navigated ? undefined : outcome.target?.box;
  const { result, url } = outcome;
  host.emit("step.finished", {
    ...heading,
    targetName: outcome.target?.name,
    result,
    url,
    durationMs,
    screenshot,
    box,
    snapshot,
    usage: budget.takeUsage(),
  });
  if (fatal) throw fatal;
  return { ...step, accepted };
}
