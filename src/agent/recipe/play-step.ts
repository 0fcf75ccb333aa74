import { namesIn } from "../../base/templates.ts";
import type { Intent, TargetFacts } from "../../browser/types.ts";
import type { Target } from "../../contract/actions.ts";
import type { Failure } from "../../contract/errors.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import type { StepAction } from "../../contract/runs.ts";
import { layoutOf, readAnchors } from "../../recipes/anchors.ts";
import { matchWhole } from "../../recipes/patterns.ts";
import { fieldTargetOf, isStable, meansTheSame, objectionTo } from "../../recipes/vet.ts";
import { truthOf } from "../../recipes/words.ts";
import { observe, type RunContext, withVars } from "../context.ts";
import { failureOf } from "../literal.ts";
import { StepFailure } from "../specialists/tool.ts";
import { takeStep } from "../steps/take-step.ts";
import type { TraceStep } from "../trace.ts";
import { exists, vetted } from "./vetting.ts";

/** By the time of a second try, the first has waited for the page. */
const RETRY_MS = 200;
const NOT_THERE = new Set(["target_not_found", "target_ambiguous"]);

export interface Played {
  /** With fresh targets, if it took another one to find the control. */
  step: RecipeStep;
  /** Its place in the trace, unless it was skipped or did not work. */
  at?: number;
  failure?: Failure;
}

function enteredHere({ trace: { steps } }: RunContext): TargetFacts[] {
  const since = steps.slice(steps.findLastIndex(({ outcome }) => outcome.navigated) + 1);
  return since.flatMap(({ entered, outcome }) => (entered !== undefined && outcome.target) || []);
}

function vet(
  run: RunContext,
  step: RecipeStep,
  intent: Intent,
  learned: Target | undefined,
  tried: Target | undefined,
): void {
  const { target, maySubmit } = intent;
  const situation = { vars: run.vars, page: run.trace.pages.at(-1), entered: enteredHere(run) };
  const isRenamed = target && learned?.name && tried?.field && !meansTheSame(learned.name, target, maySubmit);
  const objection = isRenamed ? `may no longer mean "${learned.name}"` : objectionTo(step, intent, situation);
  if (objection) throw new StepFailure("target_not_found", `"${target?.name ?? "The step"}" ${objection}.`);
  const field = fieldTargetOf(step)?.field;
  if (field && tried?.name && target && target.field !== field) {
    throw new StepFailure("target_stale", `"${target.name}" is no longer the field ${field}.`);
  }
}

/** The step with the ways to find its control as it is now. */
function healed(step: RecipeStep, { outcome }: TraceStep): RecipeStep {
  const [target, ...otherTargets] = outcome.target?.locators.filter(({ field }) => !field || isStable(field)) ?? [];
  const isSound =
    target &&
    step.action &&
    "target" in step.action &&
    !JSON.stringify([target, otherTargets, step.action.target]).includes("{{");
  return isSound ? { ...step, action: Object.assign({}, step.action, { target }), otherTargets } : step;
}

/** Takes an action by its first target that fits. Where the label and the id point at different controls, none does. */
async function takeByTargets(
  run: RunContext,
  step: RecipeStep,
  action: StepAction,
  targets: Target[],
): Promise<{ taken: TraceStep; step: RecipeStep }> {
  const [learned, ...others] = targets;
  const take = (target: Target | undefined, by: RecipeStep, more = {}): Promise<TraceStep> =>
    takeStep(
      vetted(run, (intent) => vet(run, by, intent, learned, target)),
      { ...action, ...more, ...(target && { target }) },
    );
  const codeOf = (taken: TraceStep): string => failureOf(taken)?.code ?? "";

  const first = await take(learned, step);
  const byField = fieldTargetOf(step);
  if (byField && codeOf(first) === "target_stale" && !first.maySubmit && !(await exists(run, byField))) {
    const taken = await take(learned, { ...step, otherTargets: [] }, { timeoutMs: RETRY_MS });
    return { taken, step: healed(step, taken) };
  }
  for (const target of NOT_THERE.has(codeOf(first)) && !first.maySubmit ? others : []) {
    const taken = await take(target, step, { timeoutMs: RETRY_MS });
    if (!NOT_THERE.has(codeOf(taken))) return { taken, step: healed(step, taken) };
  }
  return { taken: first, step };
}

function unmet(run: RunContext, { expect }: RecipeStep, { outcome }: TraceStep, isLast: boolean): string | undefined {
  if (expect?.file && outcome.files.length === 0) return "It saved no file.";
  const path = URL.parse(outcome.url)?.pathname ?? "";
  // After the last step, the evidence tells more than the address.
  const isElsewhere = expect?.path && !isLast && !matchWhole(expect.path, path, run.vars);
  return isElsewhere ? `It led to ${path}, not to ${expect.path}.` : undefined;
}

/** A var's empty value picks no radio, attaches no file, and leaves a list as it is unless that shows a choice. */
async function hasNothingToDo(
  run: RunContext,
  action: StepAction,
  target: Target | undefined,
  role: string | undefined,
): Promise<boolean> {
  const isEmpty = (text: unknown): boolean =>
    typeof text === "string" && namesIn(text).length > 0 && withVars(run, text).trim() === "";
  if (isEmpty(target?.name)) return /^(?:radio|checkbox)$/.test(role ?? "");
  if (action.type === "upload") return [action.files].flat().every(isEmpty);
  if (action.type !== "select" || ![action.option].flat().every(isEmpty)) return false;
  return (await observe(run)).fields.some(({ name, value }) => name === target?.name && value === "");
}

/** Takes one step of a recipe, through the same runner as any other. */
export async function playStep(
  run: RunContext,
  given: RecipeStep,
  action: StepAction & { target?: Target },
  isLast: boolean,
): Promise<Played> {
  const stop = (message: string): Played => ({ step: given, failure: { code: "target_not_found", message } });
  if (await hasNothingToDo(run, action, action.target, action.target?.role)) return { step: given };

  let targets = action.target ? [action.target, ...(given.otherTargets ?? [])] : [];
  if (given.expect?.row) await observe(run);
  if (given.nameFrom) {
    const name = String(readAnchors([given.nameFrom], layoutOf(await observe(run)), run.vars) ?? "");
    if (!name || name.includes("{{")) return stop("No single row has the value that was asked for.");
    targets = targets.map((target) => ({ ...target, name }));
  }
  const blank = [action.target?.name, action.target?.near].find((text) => text && !withVars(run, text).trim());
  if (blank) return stop(`${blank} is empty, so it names nothing.`);

  const checked = given.checkedIf && { checked: truthOf(run.vars.get(given.checkedIf) ?? "") };
  const clears =
    action.type === "select" && [action.option].flat().every((option) => withVars(run, String(option)).trim() === "");
  const { taken, step } = await takeByTargets(
    run,
    given,
    { ...action, ...checked, ...(clears && { timeoutMs: RETRY_MS }) },
    targets,
  );
  const failure = failureOf(taken);
  // A list with no empty option cannot be cleared, and keeps what it shows.
  if (failure) return { step: given, failure: clears && failure.code === "option_not_found" ? undefined : failure };
  const at = run.trace.steps.length - 1;
  const message = unmet(run, step, taken, isLast);
  if (!message) return { step, at };
  return {
    step: { ...step, expect: { ...step.expect, path: undefined } },
    at,
    failure: { code: "not_verified", message },
  };
}
