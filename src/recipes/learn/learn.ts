import { namesIn, stringsIn } from "../../base/templates.ts";
import { type RecipeDefinition, type RecipeResult, recipeDefinitionSchema } from "../../contract/recipes.ts";
import { namesUsed, varsUsed } from "../match.ts";
import { readWording } from "../words.ts";
import { bindVars, typedBy } from "./bind.ts";
import { learnEvidence } from "./evidence.ts";
import type { Draft, Lesson, SeenStep, Study } from "./lesson.ts";
import { prune } from "./prune.ts";
import { learnResult } from "./result.ts";
import { learnStep } from "./steps.ts";
import { assumeUnused, doubtChoices, withBoxesLeftAlone } from "./unused-vars.ts";

/** They only informed the model. */
const LOOKS = new Set(["read", "find", "recall", "compute"]);
/** What follows from these cannot be traced to the task or a var. */
const UNTRACEABLE = new Set(["ask", "search", "fetch", "fan_out", "click_at"]);
const PAGER = /^\W*\d+\W*$|^\W*(?:next|older|newer|more|(?:load|show) more|previous)(?: page)?\W*$|[上下]一页|更多/i;

const isNeeded = ({ action }: SeenStep): boolean =>
  !LOOKS.has(action.type) && !(action.type === "scroll" && action.target);

/** Whether a step wanders among records, so that how often it is needed depends on the data. */
function wanders({ seen }: Draft, earlier: Draft[]): boolean {
  const sendsEntries = earlier.at(-1)?.seen?.outcome.target?.form !== undefined;
  return (
    seen?.action.type === "back" ||
    (seen?.action.type === "click" && PAGER.test(seen.outcome.target?.name ?? "") && !sendsEntries)
  );
}

/** The first step from which only a model can go on, and why. */
function handover(study: Study, drafts: Draft[]): { at: number; why: string } | undefined {
  const { openEnded } = study.wording;
  const isMany = openEnded || (study.count ?? 0) > 1;
  const choices = drafts.flatMap(({ step }, at) => (step.judged?.inRow || step.judged?.type === "goto" ? [at] : []));
  const [firstChoice = drafts.length] = choices;
  for (const [at, draft] of drafts.entries()) {
    const { step, seen } = draft;
    const type = step.action?.type ?? step.judged?.type ?? "";
    if (UNTRACEABLE.has(type)) return { at, why: `What follows from ${type} cannot be replayed.` };
    const isChoice = step.judged || seen?.outcome.target?.row || /^(?:check|download|drag)$/.test(type) || seen?.writes;
    const isLiteral =
      seen &&
      !typedBy(seen)?.includes("{{") &&
      /^(?:select|goto)$/.test(type) &&
      at > 0 &&
      !JSON.stringify(step).includes("{{");
    if (isMany && (isChoice || (openEnded && isLiteral)))
      return { at, why: "How many steps the task takes depends on the page or the day." };
    const isSearch = (choices.length > 0 || study.wording.selects) && wanders(draft, drafts.slice(0, at));
    if (isSearch) return { at: Math.min(at, firstChoice), why: "The model looked through several pages to choose." };
  }
  return undefined;
}

function draftsOf(study: Study): Draft[] {
  const bindings = bindVars(study);
  const drafts = [...study.replayed];
  for (const seen of study.steps) {
    const followsData =
      study.url?.includes("{{") ||
      drafts.some(({ step }) => step.judged || step.submits || JSON.stringify(step.action).includes("{{"));
    drafts.push({ seen, step: learnStep(study, seen, bindings, followsData) });
  }
  return prune(drafts);
}

/** Makes a recipe of a verified run. Undefined if it passes the limits of the format. */
export function learnRecipe(lesson: Lesson): RecipeDefinition | undefined {
  const steps = lesson.steps.filter(isNeeded);
  const written = stringsIn(steps.map(({ action }) => (action.type === "wait" ? undefined : action))).flatMap(namesIn);
  const claimed = namesUsed({ url: lesson.url, steps: lesson.replayed.map(({ step }) => step) }).union(
    new Set(written),
  );
  const study: Study = { ...lesson, steps, assumes: { ...lesson.assumes }, wording: readWording(lesson.task), claimed };

  const all = draftsOf(study);
  const stop = handover(study, all);
  const isReceipt = all.some(({ seen }) => seen?.writes);
  const hasChosen = all.some(({ step }) => step.judged);
  let result: RecipeResult = stop ? { from: "model", why: stop.why } : learnResult(study, isReceipt, hasChosen);
  const evidence = result.from === "model" ? [] : learnEvidence(study, all, result, isReceipt);
  const needsEvidence = isReceipt || result.from === "evidence" || result.from === "nothing";
  if (result.from !== "model" && needsEvidence && evidence.length === 0)
    result = { from: "model", why: "No fixed words of the site show that the task is done." };

  const kept = all
    .slice(0, stop?.at)
    .filter(({ seen }) => seen?.action.type !== "extract" || result.from === "extract");
  const used = varsUsed({ url: lesson.url, steps: kept.map(({ step }) => step), result });
  const drafts = withBoxesLeftAlone(study, kept, used);
  assumeUnused(study, used);
  const isUnexplained = lesson.varNames.some(
    (name) => lesson.vars.get(name)?.trim() && !used.has(name) && !Object.hasOwn(study.assumes, name),
  );
  const definition = {
    task: lesson.task,
    url: lesson.url,
    vars: lesson.varNames.toSorted(),
    schema: lesson.schema,
    domains: lesson.domains,
    secrets: Object.fromEntries(
      Object.entries(lesson.secrets).filter(([name]) => claimed.has(name) || claimed.has(`${name}.totp`)),
    ),
    assumes: study.assumes,
    steps: drafts.map((draft) => (isUnexplained ? doubtChoices(study, draft) : draft.step)),
    evidence,
    result,
  };
  return recipeDefinitionSchema.safeParse(JSON.parse(JSON.stringify(definition))).data;
}
