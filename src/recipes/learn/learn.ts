import { namesIn, stringsIn } from "../../base/templates.ts";
import {
  type RecipeDefinition,
  type RecipeResult,
  type RecipeStep,
  recipeDefinitionSchema,
} from "../../contract/recipes.ts";
import { varsUsed } from "../names-used.ts";
import { readWording } from "../wording.ts";
import { startAnalysis } from "./analysis.ts";
import { bindVars } from "./bind.ts";
import { type CarriedValue, findCarried } from "./carried.ts";
import { learnEvidence } from "./evidence.ts";
import { learnReading, withExpectations } from "./expectations.ts";
import { findHandover } from "./handover.ts";
import type { Analysis, Draft, Lesson, SeenStep } from "./lesson.ts";
import { learnList } from "./lists.ts";
import { enterLoop, withLoop } from "./loop-step.ts";
import { findLoop } from "./loops.ts";
import { withOptionalSteps } from "./optional.ts";
import { prune } from "./prune.ts";
import { learnResult } from "./result.ts";
import { learnStep } from "./steps.ts";
import { assumeUnused, doubtChoices, withFieldsLeftAlone } from "./unused-vars.ts";

function draftsOf(analysis: Analysis, carried: CarriedValue[]): Draft[] {
  const bindings = bindVars(analysis);
  const drafts = [...analysis.replayed];
  const readsBefore = (seen: SeenStep | undefined): Draft[] =>
    carried.filter(({ before }) => before === seen).map(({ read }) => ({ step: { read } }));
  for (const seen of analysis.steps) {
    const isOpen = ({ step }: Draft): boolean =>
      Boolean(step.judged || step.submits) || JSON.stringify(step.action ?? {}).includes("{{");
    const followsData = analysis.url?.includes("{{") || drafts.some(isOpen);
    drafts.push(...readsBefore(seen), { seen, step: learnStep(analysis, seen, bindings, followsData) });
  }
  // A person has already reviewed the steps of a demonstration, so none is pruned.
  return [...(analysis.byHand ? drafts : prune(drafts)), ...readsBefore(undefined)];
}

/** The result's source and the evidence, or why the end is a model's. */
function resultAndEvidence(
  analysis: Analysis,
  drafts: Draft[],
  stop: string | undefined,
): Pick<RecipeDefinition, "result" | "evidence"> {
  const hasWritten = drafts.some(({ seen }) => seen?.writes);
  const hasModelStep = drafts.some(({ step }) => step.judged);
  const result: RecipeResult = stop
    ? { from: "model", why: stop }
    : learnResult(analysis, { hasWritten, hasModelStep });
  if (result.from === "model") return { result, evidence: [] };
  const evidence = learnEvidence(analysis, drafts, result, hasWritten);
  const hasOnlyFile = result.from === "evidence" && evidence.length === 0 && analysis.files.length > 0;
  if (hasOnlyFile) return { result: { from: "page", values: [{ path: [], is: "file" }] }, evidence };
  // A receipt is proof enough. So are a saved file, and the fields of a form that must not be sent.
  const hasOtherProof =
    analysis.brief?.mustNotSend ||
    analysis.byHand ||
    drafts.some(({ seen, step }) => seen?.receiptsWith || step.expect?.file);
  const needsEvidence = !hasOtherProof && (hasWritten || result.from === "evidence" || result.from === "nothing");
  if (!needsEvidence || evidence.length > 0) return { result, evidence };
  return { result: { from: "model", why: "No fixed words of the site show that the task is done." }, evidence };
}

export interface Learned {
  /** Undefined if the recipe would exceed the limits of the format. */
  recipe: RecipeDefinition | undefined;
  /** What became of the lesson's steps. */
  drafts: Draft[];
}

function learnWith(lesson: Lesson, mayLoop: boolean): Learned {
  const analysis = startAnalysis(lesson);
  const loop = mayLoop ? findLoop(analysis) : undefined;
  if (loop) enterLoop(analysis, loop);
  analysis.list = lesson.byHand ? lesson.byHand.list : learnList(analysis);
  if (analysis.list) analysis.steps = analysis.steps.slice(0, analysis.list.from);
  const carried = findCarried(analysis);
  const all = draftsOf(analysis, carried);
  const stop = findHandover(analysis, all);
  const { result, evidence } = resultAndEvidence(analysis, all, stop?.why);

  const reading: Draft[] = analysis.list && result.from === "page" ? [{ step: { action: analysis.list.action } }] : [];
  if (analysis.list && reading.length === 0 && !lesson.byHand)
    return learnWith({ ...lesson, pagesFrom: () => [] }, mayLoop);
  const isKept = ({ seen }: Draft): boolean => seen?.action.type !== "extract" || result.from === "extract";
  const kept = all.slice(0, stop?.at).filter(isKept);
  const used = varsUsed({
    url: lesson.url,
    steps: [...kept.map(({ step }) => step), ...(loop ? [{ forEach: loop.forEach }] : [])],
    result,
    evidence,
  });
  const expecting = withExpectations(analysis, withFieldsLeftAlone(analysis, kept, used));
  assumeUnused(analysis, used, expecting);
  const unused = lesson.varNames.filter(
    (name) => lesson.vars.get(name)?.trim() && !used.has(name) && !Object.hasOwn(analysis.assumes, name),
  );
  const flat = expecting.map((draft) => ({ ...draft, step: doubtChoices(analysis, draft, unused) }));
  const drafts = loop ? withLoop(analysis, flat, loop) : flat;
  if (!drafts || (loop && stop)) return learnWith(lesson, false);

  const steps: RecipeStep[] = withOptionalSteps([...drafts, ...reading], lesson.byHand?.optional).map(
    ({ step }) => step,
  );
  const typed = analysis.claimed.union(new Set(stringsIn(lesson.confirm).flatMap(namesIn)));
  const ignores = result.from === "model" ? [] : unused.filter((name) => !namesIn(lesson.task).includes(name));
  const { task, url, schema, domains, brief, confirm } = lesson;
  // The verdict has passed this run, so a replay that meets its receipt or saves its file needs no quote.
  const hasOtherProof = flat.some(({ seen, step }) => seen?.receiptsWith || step.expect?.file);
  const needsNoQuote = evidence.length === 0 && hasOtherProof && !lesson.byHand;
  const excused = [...new Set([...(lesson.excused ?? []), ...(needsNoQuote ? ["no_evidence"] : [])])];
  const definition = {
    task,
    url,
    schema,
    domains,
    brief,
    confirm,
    steps,
    evidence,
    result,
    vars: lesson.varNames.toSorted(),
    secrets: Object.fromEntries(
      Object.entries(lesson.secrets).filter(([name]) => typed.has(name) || typed.has(`${name}.totp`)),
    ),
    assumes: Object.fromEntries(Object.entries(analysis.assumes).filter(([name]) => lesson.vars.has(name))),
    ignores: ignores.length > 0 ? ignores : undefined,
    reading: flat.some(({ seen }) => seen?.writes) ? undefined : learnReading(analysis, flat, result),
    excused: excused.length > 0 ? excused : undefined,
  };
  return { recipe: recipeDefinitionSchema.safeParse(JSON.parse(JSON.stringify(definition))).data, drafts: flat };
}

/** Makes a recipe of a verified run. */
export const learnRecipe = (lesson: Lesson): Learned => learnWith(lesson, true);

/**
 * Adds receipts to an old recipe that has none, from a verified replay. Its steps do not change.
 */
export function withReceiptsGained(
  recipe: RecipeDefinition,
  drafts: Draft[],
  ending: Pick<Lesson, "vars" | "page" | "pages" | "files">,
): RecipeDefinition {
  const analysis = { ...ending, url: recipe.url, wording: readWording(recipe.task), held: [], asked: [] };
  const steps = withExpectations(analysis, drafts, false).map(({ step }) => step);
  const hasWritten = drafts.some(({ seen }) => seen?.writes);
  return {
    ...recipe,
    steps,
    reading: hasWritten ? undefined : (learnReading(analysis, drafts, recipe.result) ?? { subject: [] }),
  };
}
