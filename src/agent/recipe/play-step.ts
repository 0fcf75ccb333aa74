import { sleep } from "../../base/deadline.ts";
import { namesIn } from "../../base/templates.ts";
import type { Target } from "../../contract/actions.ts";
import type { Failure } from "../../contract/errors.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import type { StepAction } from "../../contract/runs.ts";
import { layoutOf, readAnchors } from "../../recipes/anchors.ts";
import { formatted, WHOLE_NUMBER } from "../../recipes/formats.ts";
import { matchWhole, type Values } from "../../recipes/patterns.ts";
import { formProblem } from "../../recipes/receipts/form.ts";
import { missingSubject } from "../../recipes/receipts/subject.ts";
import { asAnswer, truthOf } from "../../recipes/words.ts";
import { observe, type RunContext, withVars } from "../context.ts";
import type { Moves } from "../moves.ts";
import { entriesBefore, failureOf, type TraceStep } from "../trace.ts";
import { awaitWrites } from "../writes/waiting.ts";
import { RETRY_MS, takeByTargets } from "./find-target.ts";

/** How long a page is given to show the record that was asked for. */
const SUBJECT_MS = 2000;
const POLL_MS = 100;

/** A recipe's step, and how its replay went. */
export interface PlayedStep {
  /** With fresh targets, if it took another one to find the control. */
  step: RecipeStep;
  /** What a group or a loop played, and for a round of a loop the vars that it had. */
  inner?: PlayedStep[];
  vars?: Values;
  /** The step is optional, and its control was not there. */
  wasAbsent?: boolean;
  /** The step is a loop, and no row met its rule. */
  hadNothingToDo?: boolean;
  /** The step's position in the trace, unless it was skipped or failed. */
  at?: number;
  failure?: Failure;
}

type Action = StepAction & { target?: Target };

function unmetExpectation(
  run: RunContext,
  { expect }: RecipeStep,
  { outcome }: TraceStep,
  isLast: boolean,
): string | undefined {
  if (expect?.file && outcome.files.length === 0) return "It saved no file.";
  const path = URL.parse(outcome.url)?.pathname ?? "";
  // After the last step, the evidence tells more than the address.
  const isElsewhere = expect?.path && !isLast && !matchWhole(expect.path, path, run.vars);
  return isElsewhere ? `It led to ${path}, not to ${expect.path}.` : undefined;
}

const isEmptyVar = (run: RunContext, text: unknown): boolean =>
  typeof text === "string" && namesIn(text).length > 0 && withVars(run, text).trim() === "";

/** A var's empty value picks no radio and attaches no file. */
function hasNothingToDo(run: RunContext, { type, target, files }: Action): boolean {
  if (isEmptyVar(run, target?.name)) return /^(?:radio|checkbox)$/.test(target?.role ?? "");
  return type === "upload" && [files].flat().every((file) => isEmptyVar(run, file));
}

/** Whether an empty value's field is empty already, or absent: a form may show it on demand. */
async function isAlreadyEmpty(run: RunContext, { type, target, value, option }: Action): Promise<boolean> {
  const texts = type === "fill" || type === "select" ? [value ?? option].flat().map(String) : [];
  const hasEmptyValue = texts.length > 0 && texts.every((text) => isEmptyVar(run, text));
  if (!hasEmptyValue || !target?.name) return false;
  const fields = (await observe(run)).fields.filter(({ name }) => name === target.name);
  return fields.length > 0 ? fields.every((field) => field.value === "") : type === "fill" && target.exact === true;
}

/** Why a write must not be sent: the page is another record's, or the form lacks a value. */
async function problemBeforeSending(run: RunContext, step: RecipeStep): Promise<string | undefined> {
  const { subject = [], holds, keeps } = step.expect ?? {};
  if (subject.length === 0 && !holds && !keeps) return undefined;
  const { trace, vars } = run;
  const entered = entriesBefore(trace, trace.steps.length).flatMap(({ outcome: { target, shown } }) =>
    target && shown !== undefined ? { field: target.name, shown } : [],
  );
  await awaitWrites(run);
  for (const deadline = Date.now() + SUBJECT_MS; ; await sleep(POLL_MS, run.host.signal)) {
    const page = await observe(run);
    const missing = missingSubject(subject, page.text, vars);
    if (!missing) return formProblem(step, page, entered, vars);
    if (Date.now() > deadline) return `The page is not that of "${vars.get(missing)}", so nothing was sent.`;
  }
}

/** The run with the step's var in the step's format, or the reason why that would be a guess. */
function withValueFitted(run: RunContext, { yesOrNo, format, action }: RecipeStep): RunContext | string {
  if (yesOrNo) return { ...run, vars: new Map(run.vars).set(yesOrNo, asAnswer(run.vars.get(yesOrNo) ?? "")) };
  const [name] = format && action?.type === "fill" ? namesIn(action.value) : [];
  if (!format || name === undefined) return run;
  const given = run.vars.get(name) ?? "";
  const value = formatted(run.host.dateOf?.(given)?.slice(0, 10) ?? given, format);
  if (value !== undefined) return { ...run, vars: new Map(run.vars).set(name, value) };
  if (format !== WHOLE_NUMBER) return `"${given}" cannot be written as ${format} without a guess.`;
  return `The recipe has entered only whole numbers here, so how the site would read "${given}" is not known.`;
}

async function targetsOf(run: RunContext, step: RecipeStep, action: Action): Promise<Target[] | string> {
  const blank = [action.target?.name, action.target?.near].find((text) => text && !withVars(run, text).trim());
  if (blank) return `${blank} is empty, so it names nothing.`;
  const targets = action.target ? [action.target, ...(step.otherTargets ?? [])] : [];
  if (!step.nameFrom) return targets;
  const name = String(readAnchors([step.nameFrom], layoutOf(await observe(run)), run.vars) ?? "");
  if (!name || name.includes("{{")) return "No single row has the value that was asked for.";
  return targets.map((target) => ({ ...target, name }));
}

/** Takes one step of a recipe, through the same runner as any other. */
export async function* playStep(given: RunContext, step: RecipeStep, isOpenEnded: boolean): Moves<PlayedStep> {
  const action: Action | undefined = step.action;
  if (!action) throw new Error("The step has no action.");
  const skipped = { step };
  const stop = (code: Failure["code"], message: string): PlayedStep => ({
    ...skipped,
    failure: { code, reason: "unfamiliar", message },
  });
  if (hasNothingToDo(given, action) || (await isAlreadyEmpty(given, action))) return skipped;
  const run = withValueFitted(given, step);
  if (typeof run === "string") return stop("value_rejected", run);
  const problem = await problemBeforeSending(given, step);
  if (problem) return stop("not_verified", problem);
  if (step.expect?.row) await observe(run);
  const targets = await targetsOf(run, step, action);
  if (typeof targets === "string") return stop("target_not_found", targets);

  const checked = step.checkedIf && { checked: truthOf(run.vars.get(step.checkedIf) ?? "") };
  const clears =
    action.type === "select" && [action.option].flat().every((each) => !withVars(run, String(each)).trim());
  const fitted = { ...action, ...checked, ...(clears && { timeoutMs: RETRY_MS }) };
  const { taken, step: found } = yield* takeByTargets(run, step, fitted, targets);
  const failure = failureOf(taken);
  // A list with no empty option cannot be cleared, and keeps what it shows.
  if (clears && failure?.code === "option_not_found") return skipped;
  if (failure?.reason === "already_open") return skipped;
  if (failure && failure.code !== step.failsWith) return { ...skipped, failure };
  const played = { step: found, at: run.trace.steps.length - 1 };
  const message = unmetExpectation(run, found, taken, isOpenEnded);
  if (!message) return played;
  const astray = { ...found, expect: { ...found.expect, path: undefined } };
  return { ...played, step: astray, failure: { code: "not_verified", reason: "other_page", message } };
}
