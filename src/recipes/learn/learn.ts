import { namesIn, stringsIn } from "../../base/templates.ts";
import { type RecipeDefinition, type RecipeResult, recipeDefinitionSchema } from "../../contract/recipes.ts";
import { namesUsed, varsUsed } from "../match.ts";
import { readWording } from "../words.ts";
import { bindVars } from "./bind.ts";
import { learnEvidence } from "./evidence.ts";
import { learnReading, withExpectations } from "./expectations.ts";
import { handover } from "./handover.ts";
import type { Draft, Lesson, SeenStep, Study } from "./lesson.ts";
import { prune } from "./prune.ts";
import { learnResult } from "./result.ts";
import { learnStep } from "./steps.ts";
import { assumeUnused, doubtChoices, withFieldsLeftAlone } from "./unused-vars.ts";

const isNeeded = ({ action, traits }: SeenStep): boolean =>
  !traits.informs && !(action.type === "scroll" && action.target);

function labelsOf({ steps, replayed, varNames }: Lesson): string[] {
  const targets = [...replayed.flatMap(({ seen }) => seen ?? []), ...steps].flatMap(
    ({ outcome }) => outcome.target ?? [],
  );
  const controls = targets
    .filter(({ row, role }) => !row && role !== "link" && role !== "radio")
    .map(({ name }) => name.replace(/[\s*:]+$/, ""));
  const vars = varNames.map((name) => name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replaceAll("_", " "));
  return [...controls, ...vars.filter((name) => name.includes(" "))];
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
  const study: Study = {
    ...lesson,
    steps,
    assumes: { ...lesson.assumes },
    wording: readWording(lesson.task, labelsOf(lesson), lesson.brief),
    claimed,
  };

  const all = draftsOf(study);
  const stop = handover(study, all);
  const isReceipt = all.some(({ seen }) => seen?.writes);
  const hasChosen = all.some(({ step }) => step.judged);
  let result: RecipeResult = stop ? { from: "model", why: stop.why } : learnResult(study, { isReceipt, hasChosen });
  const evidence = result.from === "model" ? [] : learnEvidence(study, all, result, isReceipt);
  // A receipt is proof enough, and so are the fields of a form that must not be sent.
  const hasOtherProof = all.some(({ seen }) => seen?.receiptsWith) || lesson.brief?.mustNotSend === true;
  const needsEvidence = !hasOtherProof && (isReceipt || result.from === "evidence" || result.from === "nothing");
  if (result.from !== "model" && needsEvidence && evidence.length === 0)
    result = { from: "model", why: "No fixed words of the site show that the task is done." };

  const kept = all
    .slice(0, stop?.at)
    .filter(({ seen }) => seen?.action.type !== "extract" || result.from === "extract");
  const used = varsUsed({ url: lesson.url, steps: kept.map(({ step }) => step), result, evidence });
  const drafts = withExpectations(study, withFieldsLeftAlone(study, kept, used));
  assumeUnused(study, used);
  const isUnexplained = lesson.varNames.some(
    (name) => lesson.vars.get(name)?.trim() && !used.has(name) && !Object.hasOwn(study.assumes, name),
  );
  const typed = claimed.union(new Set(stringsIn(lesson.confirm).flatMap(namesIn)));
  const definition = {
    task: lesson.task,
    url: lesson.url,
    vars: lesson.varNames.toSorted(),
    schema: lesson.schema,
    domains: lesson.domains,
    secrets: Object.fromEntries(
      Object.entries(lesson.secrets).filter(([name]) => typed.has(name) || typed.has(`${name}.totp`)),
    ),
    assumes: study.assumes,
    steps: drafts.map((draft) => (isUnexplained ? doubtChoices(study, draft) : draft.step)),
    evidence,
    result,
    reading: isReceipt ? undefined : learnReading(study, drafts, result),
    brief: lesson.brief,
    confirm: lesson.confirm,
    excused: lesson.excused?.length ? lesson.excused : undefined,
  };
  return recipeDefinitionSchema.safeParse(JSON.parse(JSON.stringify(definition))).data;
}

/** A recipe from before receipts, with those of a replay that was verified. Its steps stay as they are. */
export function withReceiptsGained(
  recipe: RecipeDefinition,
  drafts: Draft[],
  ending: Pick<Lesson, "vars" | "page" | "pages" | "files">,
): RecipeDefinition {
  const study = { ...ending, url: recipe.url, wording: readWording(recipe.task), held: [], asked: [] };
  const isReceipt = drafts.some(({ seen }) => seen?.writes);
  const steps = withExpectations(study, drafts, false).map(({ step }) => step);
  return {
    ...recipe,
    steps,
    reading: isReceipt ? undefined : (learnReading(study, drafts, recipe.result) ?? { subject: [] }),
  };
}
