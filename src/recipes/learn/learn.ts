import { namesIn, stringsIn } from "../../base/templates.ts";
import { type RecipeDefinition, type RecipeResult, recipeDefinitionSchema } from "../../contract/recipes.ts";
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

/** The doubts that a replay need not raise again. */
function excusedDoubts(lesson: Lesson, drafts: Draft[], evidence: string[]): string[] | undefined {
  // A verdict has passed this run, so a replay that meets its receipt or saves its file needs no
  // quote.
  const hasOtherProof = drafts.some(({ seen, step }) => seen?.receiptsWith || step.expect?.file);
  const needsNoQuote = evidence.length === 0 && hasOtherProof && !lesson.byHand;
  const excused = [...new Set([...(lesson.excused ?? []), ...(needsNoQuote ? ["no_evidence"] : [])])];
  return excused.length > 0 ? excused : undefined;
}

/** The recipe that the stages have made, if it is within the limits of the format. */
function definitionOf(
  analysis: Analysis,
  learned: Pick<RecipeDefinition, "steps" | "evidence" | "result" | "reading" | "assumes" | "excused">,
  unusedVars: string[],
): RecipeDefinition | undefined {
  const { task, url, schema, domains, brief, confirm } = analysis;
  const typed = analysis.claimed.union(new Set(stringsIn(confirm).flatMap(namesIn)));
  const isTyped = (name: string): boolean => typed.has(name) || typed.has(`${name}.totp`);
  const ignores = learned.result.from === "model" ? [] : unusedVars.filter((name) => !namesIn(task).includes(name));
  const definition = {
    task,
    url,
    schema,
    domains,
    brief,
    confirm,
    ...learned,
    vars: analysis.varNames.toSorted(),
    secrets: Object.fromEntries(Object.entries(analysis.secrets).filter(([name]) => isTyped(name))),
    ignores: ignores.length > 0 ? ignores : undefined,
  };
  return recipeDefinitionSchema.safeParse(JSON.parse(JSON.stringify(definition))).data;
}

/** Runs the learner's stages in order. Starts again without the list or the loop if that fails. */
function learnWith(lesson: Lesson, mayLoop: boolean): Learned {
  // 1. What code can do in place of the model's steps: a loop, a list, values read for later.
  const analysis = startAnalysis(lesson);
  const loop = mayLoop ? findLoop(analysis) : undefined;
  if (loop) enterLoop(analysis, loop);
  analysis.list = lesson.byHand ? lesson.byHand.list : learnList(analysis);
  if (analysis.list) analysis.steps = analysis.steps.slice(0, analysis.list.from);
  const carried = findCarried(analysis);
  // 2. The steps, up to where only a model can go on, and where the result comes from.
  const all = draftsOf(analysis, carried);
  const stop = findHandover(analysis, all);
  const { result, evidence } = resultAndEvidence(analysis, all, stop?.why);

  const reading: Draft[] = analysis.list && result.from === "page" ? [{ step: { action: analysis.list.action } }] : [];
  if (analysis.list && reading.length === 0 && !lesson.byHand)
    return learnWith({ ...lesson, pagesFrom: () => [] }, mayLoop);
  const isKept = ({ seen }: Draft): boolean => seen?.action.type !== "extract" || result.from === "extract";
  const kept = all.slice(0, stop?.at).filter(isKept);
  // 3. The vars that no step used, and what a replay must check.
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
  // 4. The flat steps become a tree.
  const drafts = loop ? withLoop(analysis, flat, loop) : flat;
  if (!drafts || (loop && stop)) return learnWith(lesson, false);

  const steps = withOptionalSteps([...drafts, ...reading], lesson.byHand?.optional).map(({ step }) => step);
  const hasWritten = flat.some(({ seen }) => seen?.writes);
  const learned = {
    steps,
    evidence,
    result,
    reading: hasWritten ? undefined : learnReading(analysis, flat, result),
    assumes: Object.fromEntries(Object.entries(analysis.assumes).filter(([name]) => lesson.vars.has(name))),
    excused: excusedDoubts(lesson, flat, evidence),
  };
  return { recipe: definitionOf(analysis, learned, unused), drafts: flat };
}

/** Makes a recipe of a verified run. */
export const learnRecipe = (lesson: Lesson): Learned => learnWith(lesson, true);

/** Adds receipts to an old recipe that has none, from a verified replay. Its steps stay. */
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
