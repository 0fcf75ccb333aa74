import { LegworkError } from "../../base/errors.ts";
import type { ActOptions, Hold, Intent, Outcome } from "../../browser/types.ts";
import type { Rule } from "../../contract/recipes.ts";
import type { StepAction } from "../../contract/runs.ts";
import { observe, type RunContext, withVars } from "../context.ts";
import { dryRunEnd, lookBeforePress } from "../dry-run.ts";
import { setbackIn } from "../setbacks/guard.ts";
import { tools } from "../specialists/index.ts";
import { type Performed, StepFailure, type Tool } from "../specialists/tool.ts";
import type { TraceStep } from "../trace.ts";
import type { Verified, VerifyOptions } from "../verifier/judge.ts";
import { reportWrites } from "../writes/committed.ts";
import { AT_THE_END, awaitWrites } from "../writes/waiting.ts";
import { approve } from "./approval.ts";
import { valuesIn } from "./expand.ts";
import { guardNames, guardPortal, guardVision, guardWholeNames } from "./guards.ts";
import { type Moment, recordScreenshot } from "./screenshots.ts";
import { clearToSend, type Sending } from "./sending.ts";

export interface StepOptions {
  /** Who chose the action. Only a user's steps may repeat a write; a model's pass more guards. */
  by: TraceStep["by"];
  judged?: boolean;
  rule?: Rule;
  /** What the model was shown. */
  snapshot?: string;
  /** The run ends here if it works, so it gets the closing screenshot. */
  isLast?: boolean;
  /** The run has failed, and this step is there to carry the picture. */
  isAfterFailure?: boolean;
  /** The request's own `url`, which needs no approval. */
  isOpening?: boolean;
  /** May throw once the target is found, before anything is sent. */
  check?(intent: Intent): void;
  acceptsOption?: ActOptions["acceptsOption"];
  /** For a `done`: how its claim is verified. */
  verifyOptions?: VerifyOptions;
}

export interface TakenStep extends TraceStep {
  /** Set when the step was a `done` that the verifier accepted. */
  accepted?: Verified;
}

/** Whether to look at the page before a step, for the verifier. Not between a form's fields. */
function needsLook({ trace: { steps, pages }, driver }: RunContext, { traits }: Tool): boolean {
  if (traits.onlyLooks || !driver.url.startsWith("http") || pages.at(-1)?.at === steps.length) return false;
  const previous = steps.at(-1);
  const wasQuietField = previous?.traits.enters === "field" && previous.outcome.exchanges.length === 0;
  return !(wasQuietField && previous.outcome.result.ok && traits.enters === "field");
}

function enteredIn(run: RunContext, action: StepAction, tool: Tool, { result, target }: Outcome): string | undefined {
  if (!result.ok || !tool.traits.enters) return undefined;
  if (action.type === "check") return `${target?.name} ${target?.row?.texts.join(" ") ?? ""}: ${action.checked}`;
  return withVars(run, [action.value ?? action.text ?? action.option ?? action.files].flat().join(", "));
}

/** An ambiguous date of the user's ends the run: a model would only guess, and submit the guess. */
function ambiguousDateError(run: RunContext, { value }: StepAction, { result }: Performed): LegworkError | undefined {
  if (result.ok || result.error.reason !== "ambiguous_date" || typeof value !== "string") return undefined;
  const usersTexts = [run.request.task, ...run.vars.values()];
  const isUsers = value.includes("{{") || usersTexts.some((text) => text?.includes(value));
  return isUsers ? LegworkError.of(result.error) : undefined;
}

/** Guards, approves and performs. An error that ends the run comes back as `fatal`, so that the step is still recorded. */
async function attempt(
  run: RunContext,
  tool: Tool,
  action: StepAction,
  options: StepOptions,
): Promise<{ performed: Performed; sending?: Sending; fatal?: LegworkError }> {
  const { by, isOpening, check } = options;
  let sending: Sending | undefined;
  async function beforeSend(intent: Intent): Promise<Hold | undefined> {
    guardWholeNames(run, action, intent.target);
    check?.(intent);
    sending = await clearToSend(run, { ...intent, action, by }, tool.traits);
    return sending.hold;
  }
  try {
    guardVision(run, action);
    if (by === "model") {
      guardNames(run, action);
      guardPortal(run, action);
    }
    if (run.request.approve === "all" && !tool.traits.onlyLooks && !isOpening) {
      // The person is shown what the fields hold now.
      if (needsLook(run, tool)) await observe(run, by === "model" && run.request.learn !== false);
      await approve(run, action);
    }
    // What an earlier run left in the tab is no part of this one.
    if (!isOpening && !tool.traits.onlyLooks) {
      await awaitWrites(run, tool.traits.leaves ? AT_THE_END : {});
      if (needsLook(run, tool)) await observe(run, by === "model" && run.request.learn !== false);
      if (run.dryRun?.stop?.isCertain) throw dryRunEnd(run, false);
      if (run.dryRun && tool.traits.enters !== "field") await lookBeforePress(run, run.dryRun);
    }
    const takeOwnStep = (inner: RunContext, each: StepAction): Promise<TraceStep> => takeStep(inner, each, { by });
    const performed = await tool.perform(action, { run, options, beforeSend, takeStep: takeOwnStep });
    return { performed, sending, fatal: ambiguousDateError(run, action, performed) };
  } catch (error) {
    run.host.signal.throwIfAborted();
    if (!(error instanceof LegworkError)) throw error;
    const performed: Performed = { result: { ok: false, error: error.toFailure() } };
    return { performed, sending, fatal: error instanceof StepFailure ? undefined : error };
  }
}

function momentOf({ result, accepted }: Performed, options: StepOptions, endsDryRun: boolean): Moment {
  if (endsDryRun) return "end";
  if (!result.ok || options.isAfterFailure) return "failure";
  return options.isLast || accepted ? "end" : "step";
}

/**
 * The one way in which any action of a run is taken, whoever chose it. A step that fails is returned; what is
 * thrown ends the run: a limit, a refused approval, a model that failed, or the reason of the host's signal.
 */
export async function takeStep(run: RunContext, action: StepAction, options: StepOptions): Promise<TakenStep> {
  const { host, driver, budget, trace } = run;
  const { by, judged = false, rule, snapshot, isAfterFailure } = options;
  const tool = tools.get(action.type);
  if (!tool) throw new LegworkError("invalid_request", `There is no action "${action.type}".`);
  host.signal.throwIfAborted();
  const index = budget.takeStep();
  const heading = { index, specialist: tool.traits.specialist, action, values: valuesIn(run, action) };
  const from = driver.url;
  const began = performance.now();
  host.emit("step.started", heading);

  const { performed, sending, fatal } = await attempt(run, tool, action, options);
  const durationMs = Math.round(performance.now() - began);
  const { data, accepted, ...facts } = performed;
  const nothing = { exchanges: [], glimpses: [], dialogs: [], files: [], navigated: false, stillLoading: false };
  const outcome = { url: driver.url, ...nothing, ...facts };
  const step: TraceStep = {
    index,
    action,
    traits: tool.traits,
    by,
    outcome,
    from,
    judged,
    rule,
    snapshot,
    data,
    maySubmit: sending?.maySubmit ?? false,
    maySend: sending?.maySend ?? false,
    entered: enteredIn(run, action, tool, outcome),
    endedAt: Date.now(),
  };
  trace.steps.push(step);
  if (sending?.isCommitted) run.unsettledSteps.add(step);
  await reportWrites(run);

  const { result, url, target, navigated } = outcome;
  const stop = isAfterFailure ? undefined : dryRunEnd(run, !result.ok);
  const moment = momentOf(performed, options, stop !== undefined);
  step.screenshot = await recordScreenshot(run, `step-${index}`, moment);
  host.emit("step.finished", {
    ...heading,
    result,
    url,
    durationMs,
    snapshot,
    targetName: target?.name,
    screenshot: step.screenshot,
    box: navigated ? undefined : target?.box,
    usage: budget.takeUsage(),
  });
  const hasCrashed = !result.ok && result.error.code === "browser_crashed";
  const end =
    fatal ?? stop ?? (isAfterFailure || hasCrashed ? undefined : await setbackIn(run, !result.ok && by !== "recipe"));
  if (end) throw end;
  return { ...step, accepted };
}
