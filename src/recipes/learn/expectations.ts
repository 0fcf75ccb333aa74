import { namesIn, stringsIn } from "../../base/templates.ts";
import type { PageFacts } from "../../browser/types.ts";
import type { Reading, RecipeResult, RecipeStep } from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
import { placesOf } from "../../text/phrases.ts";
import { ANY, type Values } from "../patterns.ts";
import { onlyField } from "../receipts/form.ts";
import { surroundingsOf } from "../receipts/list.ts";
import { subjectOf } from "../receipts/subject.ts";
import { readValue } from "../results.ts";
import { wordsOf } from "../words.ts";
import type { Analysis, Draft } from "./lesson.ts";

type RunFacts = Pick<Analysis, "vars" | "url" | "brief" | "wording" | "held" | "asked" | "page" | "pages" | "files">;
type Field = PageFacts["fields"][number];
type Held = NonNullable<NonNullable<RecipeStep["expect"]>["holds"]>[number];

const MIN_TELLING_WORD = 5;

const uses = ({ action, expect }: RecipeStep, name: string): boolean =>
  stringsIn([action, expect?.row]).some((text) => namesIn(text).includes(name));

/** Patterns for the places where a page shows the vars that led to it, such as a record's id. */
function subjectOn(analysis: RunFacts, page: PageFacts, drafts: Draft[], except: (name: string) => boolean): string[] {
  const isInUrl = (name: string): boolean => namesIn(analysis.url ?? "").includes(name);
  const firstUse = (name: string): number => drafts.findIndex(({ step }) => uses(step, name));
  const leading: Values = new Map(
    [...analysis.vars].filter(([name]) => (isInUrl(name) || firstUse(name) >= 0) && !except(name)),
  );
  const earlier = (name: string): string =>
    isInUrl(name)
      ? ""
      : drafts
          .slice(0, firstUse(name) + 1)
          .map(({ seen }) => seen?.before?.text)
          .join("\n");
  return subjectOf(page.text, leading, earlier);
}

/** Whether the task speaks of a field that no step had to touch. */
function isAskedFor({ wording, asked }: RunFacts, { name, role, value }: Field): boolean {
  if (asked.some((each) => same(each, name))) return true;
  const namesValue = value.length > 1 && placesOf(wording.text, value).length > 0;
  if (role === "radio") return value === "checked" && wording.names(name);
  if (role !== "checkbox" && role !== "switch") return namesValue || (role === "select" && wording.names(name));
  const taskWords = [...wordsOf(wording.text)];
  const isInTask = (word: string): boolean =>
    word.length >= MIN_TELLING_WORD && taskWords.some((each) => each.includes(word));
  return wording.names(name) || [...wordsOf(name)].some(isInTask);
}

/** What an untouched field must hold on replay, if a var or the task gives it a value. */
function heldBy(analysis: RunFacts, field: Field, earlier: Held[]): Held[] {
  const [named] = [...analysis.vars].find(([, value]) => value.length > 3 && same(value, field.value)) ?? [];
  if (named === undefined && !isAskedFor(analysis, field)) return [];
  const value = named === undefined ? field.value.slice(0, 2000) : `{{${named}}}`;
  // An earlier run saw another value here and a model accepted it, so any value will do.
  const varies = earlier.some((each) => each.field === field.name && each.value !== value);
  const isUnstorable = field.name.length > 300 || (named === undefined && value.includes("{{"));
  return isUnstorable ? [] : [{ field: field.name, value: varies ? ANY : value }];
}

/**
 * A step that sets a drop-down whose label and value are both in the task. The model found it set
 * already, but another record may have another value.
 */
function stepFor({ wording, brief }: RunFacts, { name, role, value }: Field): RecipeStep | undefined {
  const isSpelledOut =
    role === "select" && value.length > 1 && wording.names(name) && placesOf(wording.text, value).length > 0;
  // "Close each whose priority is Low" does not ask for a priority to be set.
  const mayBeCondition = brief !== undefined && (brief.repeats || brief.conditional || brief.compares);
  return isSpelledOut && !mayBeCondition
    ? { action: { type: "select", target: { name, role, exact: true }, option: value } }
    : undefined;
}

/** Adds to a write what its form must hold before a replay sends it, and steps to make it so. */
function withFormExpected(analysis: RunFacts, draft: Draft, earlier: Draft[], mayAddSteps: boolean): Draft[] {
  const { step, seen } = draft;
  const page = seen?.before;
  if (!page || !step.action) return [draft];
  const onThisPage = earlier.slice(earlier.findLastIndex((each) => each.seen?.outcome.navigated) + 1);
  const touched = new Set(onThisPage.map((each) => each.seen?.outcome.target?.name));
  const isTouched = (name: string): boolean =>
    touched.has(name) || earlier.some((each) => !each.seen && stringsIn(each.step.action).includes(name));
  const alone = page.fields.filter(({ name }) => name && onlyField(page, name) && !isTouched(name));
  const kept = onThisPage.flatMap((each) => {
    const { target, shown } = each.seen?.outcome ?? {};
    return target && shown && onlyField(page, target.name)?.value === shown ? target.name : [];
  });
  const added = mayAddSteps ? alone.flatMap((field) => stepFor(analysis, field) ?? []) : [];
  const holds = alone
    .filter((field) => !(mayAddSteps && stepFor(analysis, field)))
    .flatMap((field) => heldBy(analysis, field, analysis.held));
  const subject = subjectOn(analysis, page, earlier, (name) => uses(step, name));
  const filled = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items.slice(0, 100) : undefined);
  const expect = { ...step.expect, subject: filled(subject), holds: filled(holds), keeps: filled([...new Set(kept)]) };
  return [...added.map((each) => ({ step: each })), { seen, step: { ...step, expect } }];
}

/** Gives each write what a replay must find before it sends, and the receipt that it must meet afterwards. */
export function withExpectations(analysis: RunFacts, drafts: Draft[], mayAddSteps = true): Draft[] {
  return drafts.flatMap((draft, at) => {
    const { step, seen } = draft;
    if (!seen?.writes || step.steps) return draft;
    const receipts = seen.receiptsWith?.(step.receipts ?? [], analysis.vars);
    return withFormExpected(analysis, { seen, step: { ...step, receipts } }, drafts.slice(0, at), mayAddSteps);
  });
}

/** What the last page of a run that only reads must show again. */
export function learnReading(analysis: RunFacts, drafts: Draft[], result: RecipeResult): Reading | undefined {
  if (result.from !== "page" && result.from !== "evidence") return undefined;
  const values = result.from === "page" ? result.values : [];
  const keyed = stringsIn(values.map(({ anchors }) => anchors)).flatMap(namesIn);
  // A list's last page may not show the subject, and a replay has left it by the time of the check.
  const subject = values.some(({ list }) => list)
    ? []
    : subjectOn(analysis, analysis.page, drafts, (name) => keyed.includes(name));
  const list = values.map((value) => value.table && readValue(value, analysis)).find(Array.isArray);
  return { subject, ...(list && surroundingsOf(analysis.page, list.length, analysis.vars)) };
}
