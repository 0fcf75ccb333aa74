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
import type { Study } from "./lesson.ts";

/** After a verified write these say no more than that it was done. */
const SUCCESS =
  /^(?:ok|success(?:ful)?|succeeded|done|submitted|saved|created|registered|sent|completed?|added|updated)$/i;
const FIGURES = /[\p{L}\d]*\d(?:[\p{L}\d]|[.,:/-](?=[\p{L}\d]))*/gu;

type Source = Omit<ResultValue, "path">;

/** How a run came to its end. */
export interface Course {
  /** It sent a write, so the last page is a receipt. */
  isReceipt: boolean;
  /** Some step is left to a model. */
  hasChosen: boolean;
}

/** Anchors on the last page, or else on an earlier one, unless a model's choice led through those. */
function anchored(study: Study, leaf: Leaf, key: string, { isReceipt, hasChosen }: Course): Source | undefined {
  const others = leavesOf(study.result).filter((other) => other !== leaf);
  const latest = new Map((hasChosen ? [study.page] : study.pages).map((page) => [page.url, page]));
  for (const page of [study.page, ...[...latest.values()].filter(({ url }) => url !== study.page.url).toReversed()]) {
    const anchors = findAnchors({ study, layout: layoutOf(page), leaf, key, others, isReceipt });
    const source = {
      page: page === study.page ? undefined : generalize(withoutBraces(placeOf(page.url)), study.vars),
      anchors,
    };
    if (anchors.length > 0 && readValue(source, study) !== undefined) return source;
  }
  return undefined;
}

/** A receipt's own sentence, such as "Thank you, Ana". */
function sentenceFor({ page, vars }: Study, value: string): Source | undefined {
  const line = layoutOf(page).lines.find((each) => same(withoutMark(each), value));
  const text = generalize(withoutBraces(line ?? ""), vars);
  return hasOwnWords(text) ? { anchors: [{ text }] } : undefined;
}

function sourceOf(study: Study, value: unknown, key: string, course: Course): Source | undefined {
  const { isReceipt } = course;
  if (value === true) return isReceipt && SUCCESS.test(key) ? { is: "true" } : undefined;
  const known = (["url", "file", "files"] as const).find((is) => Bun.deepEquals(readValue({ is }, study), value));
  if (known && leavesOf(value).length > 0) return { is: known };
  if (!isLeaf(value)) return undefined;

  const [echoed, twin] = [...study.vars].filter(
    ([name, given]) => given === value && (affinity(name, key) > 0 || isReceipt),
  );
  const echo = echoed && !twin ? { var: echoed[0] } : undefined;
  return (
    anchored(study, value, key, course) ??
    echo ??
    (isReceipt && study.schema ? sentenceFor(study, String(value)) : undefined)
  );
}

function valuesOf(study: Study, data: unknown, path: string[], course: Course): (ResultValue | undefined)[] {
  if (study.list && Bun.deepEquals(study.list.path, path)) return [{ path, list: study.list.plan }];
  if (isRecord(data) && Object.keys(data).length > 0)
    return Object.entries(data).flatMap(([key, value]) => valuesOf(study, value, [...path, key], course));
  const source = sourceOf(study, data, path.at(-1) ?? "", course);
  return [source && { path, ...source }];
}

/** An answer in the model's own words gives way to the site's, so long as those hold all its facts and are tied down. */
function inSitesWords(study: Study, answer: string, course: Course): RecipeResult | undefined {
  const { page, evidence, vars } = study;
  const rows = layoutOf(page)
    .tables.flat()
    .map((cells) => cells.join(" "));
  const isInTable = (quote: string): boolean => rows.some((row) => placesOf(row, flatten(quote).trim()).length > 0);
  const unnamed = (text: string): string => withSlots(text, slotsOf(vars)).replace(/\{\{[^{}]+\}\}/g, " ");
  const quotes = evidence.filter((quote) => /[\p{L}\d]/u.test(unnamed(quote)));
  const figures = [...new Set(unnamed(answer).match(FIGURES))].filter((figure) => !study.wording.names(figure));
  const facts = figures.length > 0 ? figures : quotes.filter(isInTable);
  const sources = facts.map((fact) => anchored(study, fact, "", course));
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

/** Where a replay will get its result. */
export function learnResult(study: Study, course: Course): RecipeResult {
  const { result, wording, schema, extracted } = study;
  const { isReceipt, hasChosen } = course;
  const byModel = (why: string): RecipeResult =>
    extracted !== undefined && Bun.deepEquals(extracted, result) ? { from: "extract" } : { from: "model", why };
  // Code reads a whole list and runs a rule as well as a model does.
  const isByCode = study.list !== undefined || study.picked !== undefined;
  if (study.resultJudged && !isByCode && !(isReceipt && hasChosen))
    return byModel("The model came to the result by comparing what the page says.");
  if ((wording.quantifies || wording.branches) && !isReceipt && !isByCode)
    return byModel("What the task asks for depends on the page or the day.");
  if (wording.compares && !isReceipt && !hasChosen && !isByCode) return byModel("The task asks for a comparison.");
  if (result === null && !schema) return { from: "nothing" };

  const values = valuesOf(study, result, [], course);
  if (values.every((value) => value !== undefined)) return { from: "page", values };
  const unplaced = byModel("No label, row or column tells where the result stands.");
  if (schema) return unplaced;
  const isText = typeof result === "string";
  if (isReceipt)
    return isText || !leavesOf(result).some((leaf) => /\d/.test(String(leaf))) ? { from: "evidence" } : unplaced;
  const isOwnWords =
    isText && !wording.selects && study.pages.every(({ text }) => placesOf(flatten(text), result.trim()).length === 0);
  return (isOwnWords && inSitesWords(study, result, course)) || unplaced;
}
