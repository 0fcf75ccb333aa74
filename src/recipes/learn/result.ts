import { isLeaf, isRecord, type Leaf, leavesOf } from "../../base/json.ts";
import type { RecipeResult, ResultValue } from "../../contract/recipes.ts";
import { flatten, same } from "../../text/normalize.ts";
import { placesOf } from "../../text/phrases.ts";
import { layoutOf, withoutMark } from "../anchors.ts";
import { CODE, hasOwnWords, VALUE } from "../patterns.ts";
import { placeOf, readValue } from "../results.ts";
import { affinity } from "../words.ts";
import { findAnchors } from "./find-anchors.ts";
import { generalize, slotsOf, withoutBraces, withSlots } from "./generalize.ts";
import type { Analysis } from "./lesson.ts";

/** Keys such as `{ "saved": true }`, which say no more than that the write was done. */
const SUCCESS =
  /^(?:ok|success(?:ful)?|succeeded|done|submitted|saved|created|registered|sent|completed?|added|updated)$/i;
const FIGURES = /[\p{L}\d]*\d(?:[\p{L}\d]|[.,:/-](?=[\p{L}\d]))*/gu;

type Source = Omit<ResultValue, "path">;

/** What kind of run the result came from. */
export interface RunKind {
  /** The run sent a write, so the last page is the site's answer to it. */
  hasWritten: boolean;
  /** Some step is left to a model. */
  hasModelStep: boolean;
}

/** Anchors for a value on the last page, or on an earlier one if no model chose the way there. */
function anchored(
  analysis: Analysis,
  leaf: Leaf,
  key: string,
  { hasWritten, hasModelStep }: RunKind,
): Source | undefined {
  const others = leavesOf(analysis.result).filter((other) => other !== leaf);
  const latest = new Map((hasModelStep ? [analysis.page] : analysis.pages).map((page) => [page.url, page]));
  for (const page of [
    analysis.page,
    ...[...latest.values()].filter(({ url }) => url !== analysis.page.url).toReversed(),
  ]) {
    const anchors = findAnchors({ analysis, layout: layoutOf(page), leaf, key, others, hasWritten });
    const source = {
      page: page === analysis.page ? undefined : generalize(withoutBraces(placeOf(page.url)), analysis.vars),
      anchors,
    };
    if (anchors.length > 0 && readValue(source, analysis) !== undefined) return source;
  }
  return undefined;
}

/** The anchor for a value that is a whole line of the site's answer, such as "Thank you, Ana". */
function sentenceFor({ page, vars }: Analysis, value: string): Source | undefined {
  const line = layoutOf(page).lines.find((each) => same(withoutMark(each), value));
  const text = generalize(withoutBraces(line ?? ""), vars);
  return hasOwnWords(text) ? { anchors: [{ text }] } : undefined;
}

function sourceOf(analysis: Analysis, value: unknown, key: string, runKind: RunKind): Source | undefined {
  const { hasWritten } = runKind;
  if (value === true) return hasWritten && SUCCESS.test(key) ? { is: "true" } : undefined;
  const known = (["url", "file", "files"] as const).find((is) => Bun.deepEquals(readValue({ is }, analysis), value));
  if (known && leavesOf(value).length > 0) return { is: known };
  if (!isLeaf(value)) return undefined;

  const [echoed, twin] = [...analysis.vars].filter(
    ([name, given]) => given === value && (affinity(name, key) > 0 || hasWritten),
  );
  const echo = echoed && !twin ? { var: echoed[0] } : undefined;
  return (
    anchored(analysis, value, key, runKind) ??
    echo ??
    (hasWritten && analysis.schema ? sentenceFor(analysis, String(value)) : undefined)
  );
}

function valuesOf(analysis: Analysis, data: unknown, path: string[], runKind: RunKind): (ResultValue | undefined)[] {
  if (analysis.list && Bun.deepEquals(analysis.list.path, path)) return [{ path, list: analysis.list.plan }];
  if (isRecord(data) && Object.keys(data).length > 0)
    return Object.entries(data).flatMap(([key, value]) => valuesOf(analysis, value, [...path, key], runKind));
  const source = sourceOf(analysis, data, path.at(-1) ?? "", runKind);
  return [source && { path, ...source }];
}

/**
 * Replaces an answer in the model's own words by the site's words, if those hold all its facts and
 * can be found again.
 */
function inSitesWords(analysis: Analysis, answer: string, runKind: RunKind): RecipeResult | undefined {
  const { page, evidence, vars } = analysis;
  const rows = layoutOf(page)
    .tables.flat()
    .map((cells) => cells.join(" "));
  const isInTable = (quote: string): boolean => rows.some((row) => placesOf(row, flatten(quote).trim()).length > 0);
  const unnamed = (text: string): string => withSlots(text, slotsOf(vars)).replace(/\{\{[^{}]+\}\}/g, " ");
  const quotes = evidence.filter((quote) => /[\p{L}\d]/u.test(unnamed(quote)));
  const figures = [...new Set(unnamed(answer).match(FIGURES))].filter((figure) => !analysis.wording.names(figure));
  const facts = figures.length > 0 ? figures : quotes.filter(isInTable);
  const sources = facts.map((fact) => anchored(analysis, fact, "", runKind));
  const [first, second] = sources;
  if (sources.includes(undefined)) return undefined;
  if (figures.every((figure) => quotes.some((quote) => placesOf(quote, figure).length > 0)) && !quotes.some(isInTable))
    return { from: "evidence" };
  if (!first?.anchors || second) return undefined;
  const anchors = first.anchors.map((anchor) =>
    anchor.as ? { ...anchor, text: anchor.text.replace(VALUE, CODE) } : anchor,
  );
  return { from: "page", values: [{ ...first, path: [], anchors }] };
}

/** Whether a result such as "Updated" is the model's own word, which stands in a sentence of the page only by chance. */
function isRemark(result: unknown, source: ResultValue | undefined): boolean {
  const wordsAfter = (text: string): boolean => hasOwnWords(text.split(VALUE)[1] ?? "");
  return (
    typeof result === "string" && !/\d/.test(result) && source?.anchors?.every(({ text }) => wordsAfter(text)) === true
  );
}

/** Where a replay will get its result. */
export function learnResult(analysis: Analysis, runKind: RunKind): RecipeResult {
  const { result, wording, schema, extracted } = analysis;
  const { hasWritten, hasModelStep } = runKind;
  const byModel = (why: string): RecipeResult =>
    extracted !== undefined && Bun.deepEquals(extracted, result) ? { from: "extract" } : { from: "model", why };
  // Code reads a whole list and runs a rule as well as a model does.
  const isByCode = analysis.list !== undefined || analysis.picked !== undefined;
  if (!isByCode) {
    if (analysis.resultJudged && !(hasWritten && hasModelStep))
      return byModel("The model came to the result by comparing what the page says.");
    if (!hasWritten && (wording.quantifies || wording.branches))
      return byModel("What the task asks for depends on the page or the day.");
    if (!hasWritten && wording.compares && !hasModelStep) return byModel("The task asks for a comparison.");
  }
  if (result === null && !schema) return { from: "nothing" };

  const values = valuesOf(analysis, result, [], runKind);
  if (hasWritten && !schema && isRemark(result, values[0])) return { from: "evidence" };
  if (values.every((value) => value !== undefined)) return { from: "page", values };
  const unplaced = byModel("No label, row or column tells where the result stands.");
  if (schema) return unplaced;
  const isText = typeof result === "string";
  if (hasWritten)
    return isText || !leavesOf(result).some((leaf) => /\d/.test(String(leaf))) ? { from: "evidence" } : unplaced;
  const isOwnWords =
    isText &&
    !wording.selects &&
    analysis.pages.every(({ text }) => placesOf(flatten(text), result.trim()).length === 0);
  return (isOwnWords && inSitesWords(analysis, result, runKind)) || unplaced;
}
