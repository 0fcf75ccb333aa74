import type { Intent, TargetFacts } from "../../browser/types.ts";
import type { Target } from "../../contract/actions.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import type { StepAction } from "../../contract/runs.ts";
import { layoutOf, readAnchors } from "../../recipes/anchors.ts";
import { matchWhole } from "../../recipes/patterns.ts";
import { fieldTargetOf, isStable, meansTheSame, objectionTo } from "../../recipes/target-checks.ts";
import { observe, type RunContext } from "../context.ts";
import { type Moves, take } from "../moves.ts";
import { StepFailure } from "../specialists/tool.ts";
import { expand } from "../steps/expand.ts";
import { failureOf, type TraceStep } from "../trace.ts";

/** A second target gets little time, since the first has already waited for the page. */
export const RETRY_MS = 200;
const NOT_THERE = new Set(["target_not_found", "target_ambiguous"]);

function enteredHere({ trace: { steps } }: RunContext): TargetFacts[] {
  const since = steps.slice(steps.findLastIndex(({ outcome }) => outcome.navigated) + 1);
  return since.flatMap(({ entered, outcome }) => (entered !== undefined && outcome.target) || []);
}

/** Throws if the control that was found by `tried` is not the one that was `learned`. */
function checkTarget(run: RunContext, step: RecipeStep, intent: Intent, learned?: Target, tried?: Target): void {
  const { target, maySubmit } = intent;
  const context = { vars: run.vars, page: run.trace.pages.at(-1), entered: enteredHere(run) };
  const isRenamed = target && learned?.name && tried?.field && !meansTheSame(learned.name, target, maySubmit);
  const objection = isRenamed ? `may no longer mean "${learned.name}"` : objectionTo(step, intent, context);
  if (objection) throw new StepFailure("target_not_found", `"${target?.name ?? "The step"}" ${objection}.`);
  if (step.expect?.closed && target?.isExpanded)
    throw new StepFailure("conflict", "It is open already.").because("already_open");
  const field = fieldTargetOf(step)?.field;
  if (field && tried?.name && target && target.field !== field) {
    throw new StepFailure("target_stale", `"${target.name}" is no longer the field ${field}.`);
  }
}

/** Whether the page has this target. A hover finds it, and is stopped before it touches it. */
async function exists(run: RunContext, target: Target): Promise<boolean> {
  const found = new StepFailure("conflict", "Found.");
  const beforeSend = (): Promise<never> => Promise.reject(found);
  const options = {
    files: run.host.files,
    signal: run.host.signal,
    allowedDomains: run.allowedDomains,
    beforeSend,
    keepsJournal: true,
  };
  return run.driver.act({ type: "hover", target: expand(run, target), timeoutMs: 0 }, options).then(
    ({ result }) => result.ok || result.error.code !== "target_not_found",
    (error: unknown) => (error === found ? true : Promise.reject(error)),
  );
}

/** Whether a step's control, or that of the first step in a group, is there to be used. Nothing is touched. */
export async function isThere(run: RunContext, node: RecipeStep): Promise<boolean> {
  const step: RecipeStep = node.steps?.[0] ?? node;
  const target = step.action && "target" in step.action ? step.action.target : undefined;
  if (!target) return true;
  if (step.nameFrom) return readAnchors([step.nameFrom], layoutOf(await observe(run)), run.vars) !== undefined;
  const page = step.expect?.row ? await observe(run) : undefined;
  let isRight = false;
  const found = new StepFailure("conflict", "Found.");
  async function beforeSend(intent: Intent): Promise<never> {
    const withoutFormChecks = { ...step, expect: { ...step.expect, sameForm: false, fields: undefined } };
    isRight = !objectionTo(withoutFormChecks, intent, { vars: run.vars, page, entered: [] });
    throw found;
  }
  const options = { files: run.host.files, signal: run.host.signal, beforeSend, keepsJournal: true };
  await run.driver
    .act({ type: "hover", target: expand(run, target), timeoutMs: 0 }, options)
    .catch((error: unknown) => {
      if (error !== found) throw error;
    });
  return isRight;
}

/** The step with the ways to find its control as it is now. */
function healed(step: RecipeStep, { outcome }: TraceStep): RecipeStep {
  const [target, ...otherTargets] = outcome.target?.locators.filter(({ field }) => !field || isStable(field)) ?? [];
  const { action } = step;
  if (!target || !action || !("target" in action)) return step;
  const dependsOnVars = JSON.stringify([target, otherTargets, action.target]).includes("{{");
  return dependsOnVars ? step : { ...step, action: Object.assign({}, action, { target }), otherTargets };
}

/**
 * Takes an action by the first of its targets that is found. Fails if the learned label and the
 * learned id now point at different controls.
 */
export async function* takeByTargets(
  run: RunContext,
  step: RecipeStep,
  action: StepAction,
  [learned, ...others]: Target[],
): Moves<{ taken: TraceStep; step: RecipeStep }> {
  const pattern = step.expect?.option;
  const acceptsOption = pattern ? (label: string) => matchWhole(pattern, label, run.vars) !== undefined : undefined;
  function takeBy(target: Target | undefined, asStep: RecipeStep, more = {}): Moves<TraceStep> {
    const check = (intent: Intent): void => checkTarget(run, asStep, intent, learned, target);
    return take(run, { ...action, ...more, ...(target && { target }) }, { by: "recipe", check, acceptsOption });
  }
  const codeOf = (taken: TraceStep): string => failureOf(taken)?.code ?? "";

  const first = yield* takeBy(learned, step);
  if (first.maySend) return { taken: first, step };
  const byField = fieldTargetOf(step);
  if (byField && codeOf(first) === "target_stale" && !(await exists(run, byField))) {
    const taken = yield* takeBy(learned, { ...step, otherTargets: [] }, { timeoutMs: RETRY_MS });
    return { taken, step: healed(step, taken) };
  }
  for (const target of NOT_THERE.has(codeOf(first)) ? others : []) {
    const taken = yield* takeBy(target, step, { timeoutMs: RETRY_MS });
    if (!NOT_THERE.has(codeOf(taken))) return { taken, step: healed(step, taken) };
  }
  return { taken: first, step };
}
