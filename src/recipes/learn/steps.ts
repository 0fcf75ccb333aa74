import { namesIn, stringsIn, substitute } from "../../base/templates.ts";
import { type RecipeStep, recipeStepSchema } from "../../contract/recipes.ts";
import type { StepAction } from "../../contract/runs.ts";
import { decimalMarkOf, writtenNumbers } from "../../text/numbers.ts";
import { placesOf } from "../../text/phrases.ts";
import { formatOf, WHOLE_NUMBER } from "../formats.ts";
import { ANY } from "../patterns.ts";
import { type Bindings, typedBy } from "./bind.ts";
import { aroundVars, generalize, withoutBraces, withSlots } from "./generalize.ts";
import { type Analysis, isTick, roleOf, type SeenStep, tickedBy } from "./lesson.ts";
import { keyPickedBy } from "./rules.ts";
import { targetingOf } from "./targets.ts";
import { actionWithVars, assumesCode, NeedsModel } from "./values.ts";

/** Throws if a choice that no var made may differ next time. Any other is replayed as it was. */
function checkChoice(analysis: Analysis, seen: SeenStep, step: RecipeStep): void {
  const { wording, vars, claimed } = analysis;
  const name = seen.outcome.target?.name ?? "";
  const isVaried =
    step.checkedIf !== undefined ||
    stringsIn([step.action, step.expect]).some((text) => namesIn(text).some((each) => vars.has(each)));
  if (isVaried || seen.action.type === "fill" || seen.action.type === "select") return;
  if (roleOf(seen) === "radio" && assumesCode(analysis, name)) return;
  const isDateOrNumber = /^[^\p{L}]*\d|\d:\d\d|\b(?:19|20)\d\d\b/u.test(name) && !step.expect?.name;
  const isExempt = seen.action.type === "download" || /^(?:radio|checkbox|switch)$/.test(roleOf(seen));
  if (isDateOrNumber && !isExempt && seen.action.target && !wording.names(name))
    throw new NeedsModel("It picks a date, a time or a number that the task does not name.");
  const isChoice = /^(?:radio|option|link|clickable|text)$/.test(roleOf(seen));
  const isSettled = analysis.picked !== undefined && roleOf(seen) === "link";
  const mayBeCompared = wording.selects && (wording.compares || roleOf(seen) !== "link");
  if (isChoice && mayBeCompared && !isSettled && !wording.names(name))
    throw new NeedsModel("The task asks for a comparison.");
  const named = [...vars].some(
    ([each, value]) => claimed.has(each) && value.length > 3 && placesOf(name, value).length > 0,
  );
  if (named && roleOf(seen) === "option") throw new NeedsModel("It picks among suggestions.");
}

/** The page that a step led to, without the parts that depend on the run's data. */
function pathOf(analysis: Analysis, seen: SeenStep, dependsOnData: boolean): string | undefined {
  const [path, before] = [seen.outcome.url, seen.from].map((url) => URL.parse(url)?.pathname);
  if (!path || path === before || seen.action.type === "goto") return undefined;
  const segments = path
    .split("/")
    .map((part) => (generalize(part, analysis.vars) === part && !part.includes("%") ? part : ANY));
  if (!dependsOnData) return segments.join("/");
  return segments.length > 2 && segments[1] !== ANY ? `/${segments[1]}/${ANY}` : undefined;
}

/** The one var that a step enters whole. */
function varEntered({ vars }: Analysis, { value, option }: StepAction): string | undefined {
  const name = /^\{\{([^{}]+)\}\}$/.exec(String(value ?? option))?.[1];
  return name !== undefined && vars.has(name) ? name : undefined;
}

/** How a var's value must be written for its field. */
function formatFor(analysis: Analysis, seen: SeenStep, action: StepAction): Pick<RecipeStep, "format"> {
  const name = varEntered(analysis, action);
  const isText =
    seen.action.type === "fill" &&
    /^(?:text|tel)?$/.test(seen.outcome.target?.inputType ?? "") &&
    roleOf(seen) === "textbox";
  if (name === undefined || !isText) return {};
  const value = analysis.vars.get(name) ?? "";
  const typed = substitute(typedBy(seen) ?? "", (each) => analysis.vars.get(each));
  const format = formatOf(value, typed);
  if (format || !/^-?\d{1,9}$/.test(typed)) return { format };
  // A whole number says nothing of decimals, unless the site's pages write them with a point and never with a comma.
  const written = writtenNumbers([seen.before, ...analysis.pages].map((page) => page?.text).join("\n"));
  const marks = new Set(written.flatMap((each) => decimalMarkOf(each.written) ?? []));
  return { format: marks.has(".") && !marks.has(",") ? "0.#" : WHOLE_NUMBER };
}

/** A pattern for the chosen option's label, so that "Ana" does not pick "Ana Maria" on replay. */
function optionOf(analysis: Analysis, seen: SeenStep, action: StepAction): string | undefined {
  const name = action.type === "select" ? varEntered(analysis, action) : undefined;
  if (name === undefined || seen.outcome.shown === undefined) return undefined;
  const named = withSlots(withoutBraces(seen.outcome.shown), [[analysis.vars.get(name) ?? "", `{{${name}}}`]]);
  return namesIn(named).includes(name) ? aroundVars(named) : undefined;
}

/** Whether the model chose this step by comparing, with no rule or var that accounts for it. */
function isModelsChoice(analysis: Analysis, seen: SeenStep, bindings: Bindings): boolean {
  const picked = analysis.picked === undefined ? undefined : analysis.vars.get(analysis.picked);
  const isByRule = picked !== undefined && keyPickedBy(seen, [picked]) !== undefined;
  const followsPick = analysis.picked !== undefined && /^(?:button|textbox)$/.test(roleOf(seen));
  // A model marks all of a reply's actions as judged, even the button that only sends the form.
  const isOnlySending =
    analysis.brief !== undefined &&
    roleOf(seen) === "button" &&
    !seen.outcome.target?.row &&
    analysis.steps.some((each) => each.at < seen.at && each.judged && each.from === seen.from);
  const entersVar = bindings.typed.get(seen) !== undefined || /^\{\{[^{}]+\}\}$/.test(String(seen.action.value));
  return seen.judged && !isByRule && !followsPick && !isOnlySending && !entersVar;
}

function actionStep(analysis: Analysis, seen: SeenStep, bindings: Bindings): RecipeStep {
  if (isModelsChoice(analysis, seen, bindings))
    throw new NeedsModel("The model chose it by comparing what the page says.");
  if (JSON.stringify([seen.action.to, seen.action.next]).includes('"ref":'))
    throw new NeedsModel("It names a control by a ref.");
  const facts = seen.action.target === undefined ? undefined : seen.outcome.target;
  const targeting = facts && targetingOf(analysis, seen, facts, bindings.chosen.get(seen));
  if (targeting && "why" in targeting) throw new NeedsModel(targeting.why);

  const ticked = isTick(seen) ? tickedBy(seen) : undefined;
  const [target, ...otherTargets] = targeting?.targets ?? [];
  const action = { ...actionWithVars(analysis, seen, bindings.typed.get(seen)), target };
  const answer = seen.action.type === "select" || roleOf(seen) === "select" ? typedBy(seen) : facts?.name;
  const step = {
    action: ticked === undefined ? action : { type: "check", target, checked: ticked, dialog: seen.action.dialog },
    otherTargets: otherTargets.length > 0 ? otherTargets : undefined,
    nameFrom: targeting?.nameFrom,
    yesOrNo: /^(?:yes|no)$/i.test(answer ?? "") ? (bindings.chosen.get(seen) ?? bindings.typed.get(seen)) : undefined,
    checkedIf: bindings.ticked.get(seen),
    ...formatFor(analysis, seen, action),
    failsWith: seen.outcome.result.ok ? undefined : seen.outcome.result.error.code,
    expect: { ...targeting?.expect, option: optionOf(analysis, seen, action) },
  };
  const parsed = recipeStepSchema.safeParse(JSON.parse(JSON.stringify(step))).data;
  if (!parsed) throw new NeedsModel("It cannot be written down.");
  checkChoice(analysis, seen, parsed);
  return parsed;
}

/** Makes a recipe's step of a model's. `followsData`: a var or a choice has reached the site. */
export function learnStep(analysis: Analysis, seen: SeenStep, bindings: Bindings, followsData: boolean): RecipeStep {
  const { action, outcome, maySubmit, writes, before } = seen;
  let step: RecipeStep;
  try {
    step = actionStep(analysis, seen, bindings);
  } catch (error) {
    if (!(error instanceof NeedsModel)) throw error;
    step = {
      judged: {
        type: action.type,
        role: outcome.target?.role,
        inRow: outcome.target?.row ? true : undefined,
        why: error.message,
      },
    };
  }
  const filled = analysis.steps
    .slice(0, analysis.steps.indexOf(seen))
    .findLast((each) => each.action.type === "fill" || each.outcome.navigated);
  const form = filled?.outcome.navigated ? undefined : filled?.outcome.target?.form;
  const dependsOnData = followsData || maySubmit || step.judged !== undefined || JSON.stringify(step).includes("{{");
  const expect = {
    ...step.expect,
    sameForm: (maySubmit && form !== undefined && form === outcome.target?.form) || undefined,
    fields:
      writes && before?.fields.length ? [...new Set(before.fields.map(({ name }) => name))].slice(0, 300) : undefined,
    path: pathOf(analysis, seen, dependsOnData),
    closed: (step.action?.type === "click" && outcome.target?.isExpanded === false && !maySubmit) || undefined,
    file: outcome.files.length > 0 || undefined,
  };
  const expects = Object.values(expect).some((value) => value !== undefined);
  return { ...step, submits: maySubmit || writes || undefined, expect: expects ? expect : undefined };
}
