import type { RecipeResult, ResultValue } from "../../contract/recipes.ts";
import { layoutOf } from "../anchors.ts";
import { flatten, hasOwnWords, placesOf, same, tidy } from "../patterns.ts";
import { type Ending, readValue } from "../results.ts";
import { affinity } from "../words.ts";
import { findAnchors, type Leaf, spotsIn } from "./find-anchors.ts";
import { generalize, withoutBraces } from "./generalize.ts";
import type { Study } from "./lesson.ts";

/** After a verified write these say no more than that it was done. */
const SUCCESS =
  /^(?:ok|success(?:ful)?|succeeded|done|submitted|saved|created|registered|sent|completed?|added|updated)$/i;

type Source = Omit<ResultValue, "path">;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isLeaf = (value: unknown): value is Leaf =>
  typeof value === "number" || (typeof value === "string" && value.trim() !== "");

export function leavesIn(data: unknown): Leaf[] {
  return isLeaf(data) ? [data] : typeof data === "object" && data !== null ? Object.values(data).flatMap(leavesIn) : [];
}

/** A list that is one table, whole and in order. Any other list was picked or sorted by the model. */
function tableFor(study: Study, list: unknown[], ending: Ending): Source | undefined {
  const [first] = list;
  const cells = isRecord(first) ? Object.entries(first) : [[undefined, first] as const];
  const isFilter = (cell: string): boolean => hasOwnWords(cell) && study.wording.names(cell);
  if (study.wording.selects || study.count !== undefined) return undefined;
  return ending.layout.tables
    .filter(
      ([, row = [], ...rows]) =>
        rows.length + 1 === list.length &&
        !row.some((cell, at) => isFilter(cell) && rows.every((other) => other[at] === cell)),
    )
    .map(([head = [], row = []]) => ({
      table: cells.flatMap(([key, leaf]) => {
        const anchors = head.flatMap((column, at) =>
          (isLeaf(leaf) ? spotsIn(row[at] ?? "", { study, leaf, others: [] }) : []).map((spot) => ({
            ...spot,
            column,
          })),
        );
        const wanted = list.map((item) => (isRecord(item) && key !== undefined ? item[key] : item));
        const sound = anchors.filter((anchor) => Bun.deepEquals(readValue({ table: [{ anchor }] }, ending), wanted));
        const [anchor, next] = sound.sort((a, b) => affinity(key ?? "", b.column) - affinity(key ?? "", a.column));
        return anchor && (!next || affinity(key ?? "", anchor.column) > affinity(key ?? "", next.column))
          ? [{ key, anchor }]
          : [];
      }),
    }))
    .find((source) => source.table.length > 0 && Bun.deepEquals(readValue(source, ending), list));
}

function sourceOf(study: Study, value: unknown, key: string, ending: Ending, isReceipt: boolean): Source | undefined {
  if (value === true) return isReceipt && SUCCESS.test(key) ? { is: "true" } : undefined;
  const known = (["url", "file", "files"] as const).find(
    (is) => value !== undefined && Bun.deepEquals(readValue({ is }, ending), value),
  );
  if (known && leavesIn(value).length > 0) return { is: known };
  if (Array.isArray(value)) return value.length > 0 ? tableFor(study, value, ending) : undefined;
  if (!isLeaf(value)) return undefined;

  const others = leavesIn(study.result).filter((other) => other !== value);
  const anchors = findAnchors({ study, layout: ending.layout, leaf: value, key, others, isReceipt });
  if (anchors.length > 0) return { anchors };
  const [echoed, twin] = [...study.vars].filter(
    ([name, given]) => given === value && (affinity(name, key) > 0 || isReceipt),
  );
  if (echoed && !twin) return { var: echoed[0] };
  // A receipt's own sentence, such as "Thank you, Ana".
  const text = generalize(withoutBraces(String(value)), study.vars);
  const line =
    isReceipt &&
    study.schema &&
    hasOwnWords(text) &&
    ending.layout.lines.find((each) => same(each.replace(/^#+ /, ""), String(value)));
  const mark = line ? (/^#+ /.exec(line)?.[0] ?? "") : undefined;
  return mark === undefined ? undefined : { anchors: [{ text: mark + text }] };
}

function valuesOf(
  study: Study,
  data: unknown,
  path: string[],
  ending: Ending,
  isReceipt: boolean,
): (ResultValue | undefined)[] {
  if (isRecord(data) && Object.keys(data).length > 0)
    return Object.entries(data).flatMap(([key, value]) => valuesOf(study, value, [...path, key], ending, isReceipt));
  const source = sourceOf(study, data, path.at(-1) ?? "", ending, isReceipt);
  return [source && { path, ...source }];
}

/** Where a replay will get its result. `isReceipt`: the run ended with a write. */
export function learnResult(study: Study, isReceipt: boolean, hasChosen: boolean): RecipeResult {
  const { result, page, wording, schema, extracted } = study;
  const byModel = (why: string): RecipeResult =>
    extracted !== undefined && Bun.deepEquals(extracted, result) ? { from: "extract" } : { from: "model", why };
  if (study.resultJudged && !(isReceipt && hasChosen))
    return byModel("The model came to the result by comparing what the page says.");
  if (wording.openEnded && !isReceipt) return byModel("What the task asks for depends on the page or the day.");
  if (wording.compares && !isReceipt && !hasChosen) return byModel("The task asks for a comparison.");
  if (result === null && !schema) return { from: "nothing" };

  const ending = { layout: layoutOf(page), url: page.url, files: study.files, vars: study.vars };
  const values = valuesOf(study, result, [], ending, isReceipt);
  if (values.every((value) => value !== undefined)) return { from: "page", values };

  const isOnPage = (leaf: Leaf): boolean => placesOf(flatten(page.text), tidy(String(leaf)).trim()).length > 0;
  const isRemark = isReceipt
    ? typeof result === "string" || !leavesIn(result).some((leaf) => /\d/.test(String(leaf)))
    : typeof result === "string" && !isOnPage(result) && !wording.selects;
  return !schema && isRemark ? { from: "evidence" } : byModel("No label, row or column tells where the result stands.");
}
