import { mapStrings, namesIn, stringsIn, substitute, substituteInUrl } from "../../base/templates.ts";
import { type RecipeStep, recipeStepSchema } from "../../contract/recipes.ts";
import type { StepAction } from "../../contract/runs.ts";
import { ANY, fold, literalOf, placesOf } from "../patterns.ts";
import type { Bindings } from "./bind.ts";
import { generalize, withSlots, withVarsNamed } from "./generalize.ts";
import { isTick, roleOf, type SeenStep, type Study, tickedBy } from "./lesson.ts";
import { aimOf } from "./targets.ts";

const TYPED_FIELDS = ["value", "text", "option", "files"];
const MOVING_KEY = /^(?:Arrow|Page|Home$|End$)/i;

/** Thrown to end the learning of one step: only a model can take it. */
class Judged extends Error {}

/** Typed text as vars and the task's own words. */
function explained(study: Study, text: string): string {
  const { wording, vars } = study;
  if (wording.names(text) && namesIn(text).length === 0) return text;
  // A model that names one var would have named the others.
  const named = namesIn(text).length > 0 ? text : withVarsNamed(study, text, vars);
  const isExact = substitute(named, (name) => vars.get(name)) === substitute(text, (name) => vars.get(name));
  const rest = literalOf(named).trim();
  if (isExact && (!/[\p{L}\p{N}]/u.test(rest) || wording.names(rest) || study.task.includes(named))) return named;
  throw new Judged("Its value comes from neither the task nor a var.");
}

/** A code that stands for a choice, as F for Female, fixes the recipe to that code. */
function assumesCode(study: Study, label: string): boolean {
  const codes = [...study.vars].filter(
    ([name, value]) => !study.claimed.has(name) && /^\p{L}{1,3}$/u.test(value) && fold(label).startsWith(fold(value)),
  );
  for (const [name, value] of codes) study.assumes[name] = value;
  return codes.length > 0;
}

function addressOf(study: Study, url: string): string {
  const { vars, wording } = study;
  if (study.task.includes(url)) return url;
  const [, site = "", rest = ""] = /^((?:\w+:\/\/[^/?#]*)?)(.*)$/s.exec(url) ?? [];
  const whole = [...vars].find(([, value]) => value === url);
  const encoded = [...vars].flatMap(([name, value]) => {
    const forms = value ? [substituteInUrl("//?{{value}}", () => value).slice(3), value.replaceAll(" ", "+")] : [];
    return forms.map((form): [string, string] => [form, `{{${name}}}`]);
  });
  const named = whole ? `{{${whole[0]}}}` : site + withSlots(rest, encoded);
  const twins = namesIn(named).some(
    (name) => [...vars.values()].filter((value) => value === vars.get(name)).length > 1,
  );
  const isChoice = wording.selects || /\d/.test(literalOf(named.slice(whole ? 0 : site.length)));
  if ((twins && named !== url) || (isChoice && !whole))
    throw new Judged("Its address comes from neither the task nor a var.");
  return named;
}

/** What is waited for must be the site's fixed words, not this run's data. */
function waitOf(study: Study, action: StepAction): StepAction {
  return mapStrings(action, (text, key) => {
    if (key === "type") return text;
    const pattern = generalize(text, study.vars);
    const runs = pattern.split(/\{\{[^{}]+\}\}/).map((run) => run.trim());
    return (
      runs.filter((run) => /\p{L}{2}/u.test(run)).sort((a, b) => b.length - a.length)[0] ??
      withVarsNamed(study, text, study.vars)
    );
  });
}

function valuesOf(study: Study, seen: SeenStep, typedVar: string | undefined): StepAction {
  const { target: _, ...action } = seen.action;
  if (action.type === "wait" || action.type === "scroll") return waitOf(study, action);
  if (action.type === "press" && MOVING_KEY.test(String(action.key))) throw new Judged("It picks by position.");
  if (action.type === "extract") return action;
  return mapStrings(action, (text, key) => {
    if (key === "url") return addressOf(study, text);
    if (action.type === "drag" && key !== "type") return withVarsNamed(study, text, study.vars);
    if (!TYPED_FIELDS.includes(key)) return text;
    if (typedVar !== undefined && !action.dialog) return `{{${typedVar}}}`;
    if (key === "option" && study.wording.compares && namesIn(text).length === 0)
      throw new Judged("The task asks for a comparison.");
    return key === "option" && assumesCode(study, text) ? text : explained(study, text);
  });
}

/** A radio or box that no var picked is the same every time, unless something else may have decided it. */
function checkChoice(study: Study, seen: SeenStep, step: RecipeStep): void {
  const { wording, vars, claimed } = study;
  const name = seen.outcome.target?.name ?? "";
  const isVaried =
    step.checkedIf !== undefined ||
    stringsIn([step.action, step.expect]).some((text) => namesIn(text).some((each) => vars.has(each)));
  if (isVaried || seen.action.type === "fill" || seen.action.type === "select") return;
  if (roleOf(seen) === "radio" && assumesCode(study, name)) return;
  const isChoice = /^(?:radio|option|link|clickable|text)$/.test(roleOf(seen));
  if (isChoice && wording.selects && !wording.names(name) && (wording.compares || roleOf(seen) !== "link"))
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

function actionStep(study: Study, seen: SeenStep, bindings: Bindings): RecipeStep {
  if (seen.judged && bindings.typed.get(seen) === undefined && !/^\{\{[^{}]+\}\}$/.test(String(seen.action.value)))
    throw new Judged("The model chose it by comparing what the page says.");
  if (JSON.stringify([seen.action.to, seen.action.next]).includes('"ref":'))
    throw new Judged("It names a control by a ref.");
  const facts = seen.action.target === undefined ? undefined : seen.outcome.target;
  const aim = facts && aimOf(study, seen, facts, bindings.chosen.get(seen));
  if (aim && "why" in aim) throw new Judged(aim.why);

  const ticked = isTick(seen) ? tickedBy(seen) : undefined;
  const [target, ...otherTargets] = aim?.targets ?? [];
  const action = { ...valuesOf(study, seen, bindings.typed.get(seen)), target };
  const step = {
    action: ticked === undefined ? action : { type: "check", target, checked: ticked, dialog: seen.action.dialog },
    otherTargets: otherTargets.length > 0 ? otherTargets : undefined,
    nameFrom: aim?.nameFrom,
    checkedIf: bindings.ticked.get(seen),
    expect: aim?.expect,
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
    file: outcome.files.length > 0 || undefined,
  };
  const expects = Object.values(expect).some((value) => value !== undefined);
  return { ...step, submits: maySubmit || writes || undefined, expect: expects ? expect : undefined };
}
