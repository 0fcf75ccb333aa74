import { namesIn, stringsIn, substitute } from "../../base/templates.ts";
import { type RecipeStep, recipeStepSchema } from "../../contract/recipes.ts";
import type { StepAction } from "../../contract/runs.ts";
import { decimalMarkOf, writtenNumbers } from "../../text/numbers.ts";
import { placesOf } from "../../text/phrases.ts";
import { formatOf, WHOLE_NUMBER } from "../formats.ts";
import { ANY } from "../patterns.ts";
import { type Bindings, typedBy } from "./bind.ts";
import { aroundVars, generalize, withoutBraces, withSlots } from "./generalize.ts";
import { isTick, roleOf, type SeenStep, type Study, tickedBy } from "./lesson.ts";
import { keyPickedBy } from "./rules.ts";
import { aimOf } from "./targets.ts";
import { assumesCode, Judged, valuesOf } from "./values.ts";

/** A radio or box that no var picked is the same every time, unless something else may have decided it. */
function checkChoice(study: Study, seen: SeenStep, step: RecipeStep): void {
  const { wording, vars, claimed } = study;
  const name = seen.outcome.target?.name ?? "";
  const isVaried =
    step.checkedIf !== undefined ||
    stringsIn([step.action, step.expect]).some((text) => namesIn(text).some((each) => vars.has(each)));
  if (isVaried || seen.action.type === "fill" || seen.action.type === "select") return;
  if (roleOf(seen) === "radio" && assumesCode(study, name)) return;
  const isSlot =
    /^[^\p{L}]*\d|\d:\d\d|\b(?:19|20)\d\d\b/u.test(name) &&
    !step.expect?.name &&
    seen.action.type !== "download" &&
    !/^(?:radio|checkbox|switch)$/.test(roleOf(seen));
  if (isSlot && seen.action.target && !wording.names(name))
    throw new Judged("It picks a date, a time or a number that the task does not name.");
  const isChoice = /^(?:radio|option|link|clickable|text)$/.test(roleOf(seen));
  const isSettled = study.picked !== undefined && roleOf(seen) === "link";
  if (
    isChoice &&
    wording.selects &&
    !isSettled &&
    !wording.names(name) &&
    (wording.compares || roleOf(seen) !== "link")
  )
    throw new Judged("The task asks for a comparison.");
  const named = [...vars].some(
    ([each, value]) => claimed.has(each) && value.length > 3 && placesOf(name, value).length > 0,
  );
  if (named && roleOf(seen) === "option") throw new Judged("It picks among suggestions.");
}

/** The page that a step led to, without the parts that depend on the run's data. */
function pathOf(study: Study, seen: SeenStep, dependsOnData: boolean): string | undefined {
  const [path, before] = [seen.outcome.url, seen.from].map((url) => URL.parse(url)?.pathname);
  if (!path || path === before || seen.action.type === "goto") return undefined;
  const segments = path
    .split("/")
    .map((part) => (generalize(part, study.vars) === part && !part.includes("%") ? part : ANY));
  if (!dependsOnData) return segments.join("/");
  return segments.length > 2 && segments[1] !== ANY ? `/${segments[1]}/${ANY}` : undefined;
}

/** The one var that a step enters whole. */
function varEntered({ vars }: Study, { value, option }: StepAction): string | undefined {
  const name = /^\{\{([^{}]+)\}\}$/.exec(String(value ?? option))?.[1];
  return name !== undefined && vars.has(name) ? name : undefined;
}

/** How a var's value must be written for its field. */
function enteringOf(study: Study, seen: SeenStep, action: StepAction): Pick<RecipeStep, "format"> {
  const name = varEntered(study, action);
  const isText =
    seen.action.type === "fill" &&
    /^(?:text|tel)?$/.test(seen.outcome.target?.inputType ?? "") &&
    roleOf(seen) === "textbox";
  if (name === undefined || !isText) return {};
  const value = study.vars.get(name) ?? "";
  const typed = substitute(typedBy(seen) ?? "", (each) => study.vars.get(each));
  const format = formatOf(value, typed);
  if (format || !/^-?\d{1,9}$/.test(typed)) return { format };
  // A whole number says nothing of decimals, unless the site's pages write them with a point and never with a comma.
  const written = writtenNumbers([seen.before, ...study.pages].map((page) => page?.text).join("\n"));
  const marks = new Set(written.flatMap((each) => decimalMarkOf(each.written) ?? []));
  return { format: marks.has(".") && !marks.has(",") ? "0.#" : WHOLE_NUMBER };
}

/** The label that an option must have. Where it was just the var's value, a longer one is another record. */
function optionOf(study: Study, seen: SeenStep, action: StepAction): string | undefined {
  const name = action.type === "select" ? varEntered(study, action) : undefined;
  if (name === undefined || seen.outcome.shown === undefined) return undefined;
  const named = withSlots(withoutBraces(seen.outcome.shown), [[study.vars.get(name) ?? "", `{{${name}}}`]]);
  return namesIn(named).includes(name) ? aroundVars(named) : undefined;
}

function actionStep(study: Study, seen: SeenStep, bindings: Bindings): RecipeStep {
  const picked = study.picked === undefined ? undefined : study.vars.get(study.picked);
  const isByRule = picked !== undefined && keyPickedBy(seen, [picked]) !== undefined;
  const isDone = study.picked !== undefined && /^(?:button|textbox)$/.test(roleOf(seen));
  // A decision is marked as a whole, so a button in it that only sends the form is no choice.
  const isOnlySending =
    study.brief !== undefined &&
    roleOf(seen) === "button" &&
    !seen.outcome.target?.row &&
    study.steps.some((each) => each.at < seen.at && each.judged && each.from === seen.from);
  if (
    seen.judged &&
    !isByRule &&
    !isDone &&
    !isOnlySending &&
    bindings.typed.get(seen) === undefined &&
    !/^\{\{[^{}]+\}\}$/.test(String(seen.action.value))
  )
    throw new Judged("The model chose it by comparing what the page says.");
  if (JSON.stringify([seen.action.to, seen.action.next]).includes('"ref":'))
    throw new Judged("It names a control by a ref.");
  const facts = seen.action.target === undefined ? undefined : seen.outcome.target;
  const aim = facts && aimOf(study, seen, facts, bindings.chosen.get(seen));
  if (aim && "why" in aim) throw new Judged(aim.why);

  const ticked = isTick(seen) ? tickedBy(seen) : undefined;
  const [target, ...otherTargets] = aim?.targets ?? [];
  const action = { ...valuesOf(study, seen, bindings.typed.get(seen)), target };
  const answer = seen.action.type === "select" || roleOf(seen) === "select" ? typedBy(seen) : facts?.name;
  const step = {
    action: ticked === undefined ? action : { type: "check", target, checked: ticked, dialog: seen.action.dialog },
    otherTargets: otherTargets.length > 0 ? otherTargets : undefined,
    nameFrom: aim?.nameFrom,
    yesOrNo: /^(?:yes|no)$/i.test(answer ?? "") ? (bindings.chosen.get(seen) ?? bindings.typed.get(seen)) : undefined,
    checkedIf: bindings.ticked.get(seen),
    ...enteringOf(study, seen, action),
    failsWith: seen.outcome.result.ok ? undefined : seen.outcome.result.error.code,
    expect: { ...aim?.expect, option: optionOf(study, seen, action) },
  };
  const parsed = recipeStepSchema.safeParse(JSON.parse(JSON.stringify(step))).data;
  if (!parsed) throw new Judged("It cannot be written down.");
  checkChoice(study, seen, parsed);
  return parsed;
}

/** One of the model's steps as a recipe's. `followsData` is true once a var or a choice has reached the site. */
export function learnStep(study: Study, seen: SeenStep, bindings: Bindings, followsData: boolean): RecipeStep {
  const { action, outcome, maySubmit, writes, before } = seen;
  let step: RecipeStep;
  try {
    step = actionStep(study, seen, bindings);
  } catch (error) {
    if (!(error instanceof Judged)) throw error;
    step = {
      judged: {
        type: action.type,
        role: outcome.target?.role,
        inRow: outcome.target?.row ? true : undefined,
        why: error.message,
      },
    };
  }
  const filled = study.steps
    .slice(0, study.steps.indexOf(seen))
    .findLast((each) => each.action.type === "fill" || each.outcome.navigated);
  const form = filled?.outcome.navigated ? undefined : filled?.outcome.target?.form;
  const expect = {
    ...step.expect,
    sameForm: (maySubmit && form !== undefined && form === outcome.target?.form) || undefined,
    fields:
      writes && before?.fields.length ? [...new Set(before.fields.map(({ name }) => name))].slice(0, 300) : undefined,
    path: pathOf(
      study,
      seen,
      followsData || maySubmit || step.judged !== undefined || JSON.stringify(step).includes("{{"),
    ),
    closed: (step.action?.type === "click" && outcome.target?.isExpanded === false && !maySubmit) || undefined,
    file: outcome.files.length > 0 || undefined,
  };
  const expects = Object.values(expect).some((value) => value !== undefined);
  return { ...step, submits: maySubmit || writes || undefined, expect: expects ? expect : undefined };
}
