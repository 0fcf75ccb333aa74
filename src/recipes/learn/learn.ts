import { namesIn, stringsIn } from "../../base/templates.ts";
import {
  type RecipeDefinition,
  type RecipeResult,
  type RecipeStep,
  recipeDefinitionSchema,
} from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
import { namesUsed, varsUsed } from "../match.ts";
import { ANY } from "../patterns.ts";
import { readWording } from "../words.ts";
import { bindVars } from "./bind.ts";
import { type Carried, findCarried } from "./carried.ts";
import { learnEvidence } from "./evidence.ts";
import { learnReading, withExpectations } from "./expectations.ts";
import { handover } from "./handover.ts";
import type { Draft, Lesson, SeenStep, Study } from "./lesson.ts";
import { learnList } from "./lists.ts";
import { findLoop, type Loop } from "./loops.ts";
import { withOptionalSteps } from "./optional.ts";
import { prune } from "./prune.ts";
import { learnResult } from "./result.ts";
import { learnStep } from "./steps.ts";
import { assumeUnused, doubtChoices, withFieldsLeftAlone } from "./unused-vars.ts";

/** A point that hit a control no larger than this is as good as that control. */
const MAX_CONTROL = { width: 500, height: 120 };
const POINTABLE = /^(?:button|link|checkbox|radio|switch|tab|menuitem|option|textbox|clickable)$/;

const isNeeded = ({ action, traits }: SeenStep): boolean =>
  !traits.informs && !(action.type === "scroll" && action.target);

/** A click on a point, as a click on the control that it hit. */
function byControl(seen: SeenStep): SeenStep {
  const {
    action: { x: _x, y: _y, ...action },
    outcome: { target },
  } = seen;
  const [locator] = target?.locators ?? [];
  if (action.type !== "click_at" || !target || !locator || !POINTABLE.test(target.role)) return seen;
  const isSmall = target.box.width <= MAX_CONTROL.width && target.box.height <= MAX_CONTROL.height;
  return isSmall
    ? { ...seen, action: { ...action, type: "click", target: locator }, traits: { ...seen.traits, untraceable: false } }
    : seen;
}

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

function studyOf(lesson: Lesson): Study {
  const steps = lesson.steps.filter(isNeeded).map((seen) => ({ ...byControl(seen) }));
  const written = stringsIn(steps.map(({ action }) => (action.type === "wait" ? undefined : action))).flatMap(namesIn);
  const replayed = namesUsed({ url: lesson.url, steps: lesson.replayed.map(({ step }) => step) });
  const ofTask = readWording(lesson.task, labelsOf(lesson), lesson.brief);
  const isFixed = (phrase: string): boolean => lesson.byHand?.fixed.some((text) => same(text, phrase)) ?? false;
  const wording = { ...ofTask, names: (phrase: string) => isFixed(phrase) || ofTask.names(phrase) };
  return { ...lesson, steps, wording, assumes: { ...lesson.assumes }, claimed: replayed.union(new Set(written)) };
}

/** Leaves the study with the loop's last round, whose values become vars. Code now does the repeating. */
function enterLoop(study: Study, { rounds, between, earlier, forEach }: Loop): void {
  const last = rounds.at(-1);
  const lastStep = last?.steps.at(-1);
  const kept = study.steps.filter((seen) => !earlier.includes(seen));
  study.steps = kept.flatMap((seen) => (seen === lastStep ? [seen, ...between] : seen));
  for (const seen of last?.steps ?? []) seen.judged = false;
  if (forEach.rows) for (const seen of study.steps) seen.rule = undefined;
  study.vars = new Map([...study.vars, ...(last?.vars ?? [])]);
  study.wording = {
    ...study.wording,
    quantifies: false,
    selects: study.wording.compares,
    branches: study.wording.branches && !forEach.rows,
  };
  if (forEach.in) study.claimed.add(forEach.in);
}

/** Puts the last round's steps into their loop, and lets their receipts know the answers of the other rounds. */
function withLoop(study: Study, drafts: Draft[], { forEach, rounds, between }: Loop): Draft[] | undefined {
  const last = rounds.at(-1)?.steps ?? [];
  const among = (steps: SeenStep[]): Draft[] => drafts.filter(({ seen }) => seen && steps.includes(seen));
  const places = among([...last, ...between]).map((draft) => drafts.indexOf(draft));
  const span = drafts.slice(Math.min(...places), Math.max(...places) + 1);
  const body = span.filter(({ seen }) => !seen || !between.includes(seen));
  if (among(last).length < last.length || span.some(({ step }) => step.judged)) return undefined;
  const isAtEnd = !drafts.slice(Math.max(...places) + 1).some(({ step }) => step.receipts);
  const steps = body.map(({ step, seen }) => {
    const twins = rounds
      .slice(0, -1)
      .map((round) => ({ vars: round.vars, twin: seen && round.steps[last.indexOf(seen)] }));
    const learned = twins.reduce(
      (known, { vars, twin }) => twin?.receiptsWith?.(known, new Map([...study.vars, ...vars])) ?? known,
      step.receipts ?? [],
    );
    // Before the write that ends the task, a page shows all that the rounds have added so far.
    const receipts = isAtEnd ? learned : learned.map((each) => ({ ...each, proof: [], lines: [], others: [ANY] }));
    return { ...step, receipts: receipts.length > 0 ? receipts : undefined };
  });
  const step = { forEach, steps, between: between.length > 0 ? among(between).map((draft) => draft.step) : undefined };
  return drafts.toSpliced(Math.min(...places), span.length, {
    step,
    seen: body.findLast(({ seen }) => seen?.writes)?.seen,
  });
}

function draftsOf(study: Study, carried: Carried[]): Draft[] {
  const bindings = bindVars(study);
  const drafts = [...study.replayed];
  const readsBefore = (seen: SeenStep | undefined): Draft[] =>
    carried.filter(({ before }) => before === seen).map(({ read }) => ({ step: { read } }));
  for (const seen of study.steps) {
    const isOpen = ({ step }: Draft): boolean =>
      Boolean(step.judged || step.submits) || JSON.stringify(step.action ?? {}).includes("{{");
    const followsData = study.url?.includes("{{") || drafts.some(isOpen);
    drafts.push(...readsBefore(seen), { seen, step: learnStep(study, seen, bindings, followsData) });
  }
  // A person has seen their steps without the false starts, and may have edited them since.
  return [...(study.byHand ? drafts : prune(drafts)), ...readsBefore(undefined)];
}

/** The result's source and the evidence, or why the end is a model's. */
function endingOf(
  study: Study,
  drafts: Draft[],
  stop: string | undefined,
): Pick<RecipeDefinition, "result" | "evidence"> {
  const isReceipt = drafts.some(({ seen }) => seen?.writes);
  const hasChosen = drafts.some(({ step }) => step.judged);
  const result: RecipeResult = stop ? { from: "model", why: stop } : learnResult(study, { isReceipt, hasChosen });
  if (result.from === "model") return { result, evidence: [] };
  const evidence = learnEvidence(study, drafts, result, isReceipt);
  // A receipt is proof enough. So are a saved file, and the fields of a form that must not be sent.
  const hasOtherProof =
    study.brief?.mustNotSend ||
    study.byHand ||
    drafts.some(({ seen, step }) => seen?.receiptsWith || step.expect?.file);
  const needsEvidence = !hasOtherProof && (isReceipt || result.from === "evidence" || result.from === "nothing");
  if (!needsEvidence || evidence.length > 0) return { result, evidence };
  return { result: { from: "model", why: "No fixed words of the site show that the task is done." }, evidence };
}

export interface Learned {
  /** Undefined if it passes the limits of the format. */
  recipe: RecipeDefinition | undefined;
  /** What became of the lesson's steps. */
  drafts: Draft[];
}

function learnWith(lesson: Lesson, mayLoop: boolean): Learned {
  const study = studyOf(lesson);
  const loop = mayLoop ? findLoop(study) : undefined;
  if (loop) enterLoop(study, loop);
  study.list = lesson.byHand ? lesson.byHand.list : learnList(study);
  if (study.list) study.steps = study.steps.slice(0, study.list.from);
  const carried = findCarried(study);
  const all = draftsOf(study, carried);
  const stop = handover(study, all);
  const { result, evidence } = endingOf(study, all, stop?.why);

  const reading: Draft[] = study.list && result.from === "page" ? [{ step: { action: study.list.action } }] : [];
  if (study.list && reading.length === 0 && !lesson.byHand)
    return learnWith({ ...lesson, pagesFrom: () => [] }, mayLoop);
  const isKept = ({ seen }: Draft): boolean => seen?.action.type !== "extract" || result.from === "extract";
  const kept = all.slice(0, stop?.at).filter(isKept);
  const used = varsUsed({
    url: lesson.url,
    steps: [...kept.map(({ step }) => step), ...(loop ? [{ forEach: loop.forEach }] : [])],
    result,
    evidence,
  });
  const expecting = withExpectations(study, withFieldsLeftAlone(study, kept, used));
  assumeUnused(study, used, expecting);
  const unused = lesson.varNames.filter(
    (name) => lesson.vars.get(name)?.trim() && !used.has(name) && !Object.hasOwn(study.assumes, name),
  );
  const flat = expecting.map((draft) => ({ ...draft, step: doubtChoices(study, draft, unused) }));
  const drafts = loop ? withLoop(study, flat, loop) : flat;
  if (!drafts || (loop && stop)) return learnWith(lesson, false);

  const steps: RecipeStep[] = withOptionalSteps([...drafts, ...reading], lesson.byHand?.optional).map(
    ({ step }) => step,
  );
  const typed = study.claimed.union(new Set(stringsIn(lesson.confirm).flatMap(namesIn)));
  const ignores = result.from === "model" ? [] : unused.filter((name) => !namesIn(lesson.task).includes(name));
  const { task, url, schema, domains, brief, confirm, excused } = lesson;
  const definition = {
    ...{ task, url, schema, domains, brief, confirm, steps, evidence, result },
    vars: lesson.varNames.toSorted(),
    secrets: Object.fromEntries(
      Object.entries(lesson.secrets).filter(([name]) => typed.has(name) || typed.has(`${name}.totp`)),
    ),
    assumes: Object.fromEntries(Object.entries(study.assumes).filter(([name]) => lesson.vars.has(name))),
    ignores: ignores.length > 0 ? ignores : undefined,
    reading: flat.some(({ seen }) => seen?.writes) ? undefined : learnReading(study, flat, result),
    excused: excused?.length ? excused : undefined,
  };
  return { recipe: recipeDefinitionSchema.safeParse(JSON.parse(JSON.stringify(definition))).data, drafts: flat };
}

/** Makes a recipe of a verified run. */
export const learnRecipe = (lesson: Lesson): Learned => learnWith(lesson, true);

/** A recipe from before receipts, with those of a replay that was verified. Its steps stay as they are. */
export function withReceiptsGained(
  recipe: RecipeDefinition,
  drafts: Draft[],
  ending: Pick<Lesson, "vars" | "page" | "pages" | "files">,
): RecipeDefinition {
  const study = { ...ending, url: recipe.url, wording: readWording(recipe.task), held: [], asked: [] };
  const steps = withExpectations(study, drafts, false).map(({ step }) => step);
  const isReceipt = drafts.some(({ seen }) => seen?.writes);
  return {
    ...recipe,
    steps,
    reading: isReceipt ? undefined : (learnReading(study, drafts, recipe.result) ?? { subject: [] }),
  };
}
