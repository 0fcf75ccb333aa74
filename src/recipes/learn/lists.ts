import { isLeaf, isRecord, type Leaf } from "../../base/json.ts";
import type { ListView, PageFacts } from "../../browser/types.ts";
import type { ActionOf } from "../../contract/actions.ts";
import type { ResultValue } from "../../contract/recipes.ts";
import { ANY, hasOwnWords, VALUE } from "../patterns.ts";
import { type ListRow, listFrom } from "../results.ts";
import { affinity } from "../words.ts";
import { occurrencesIn } from "./anchor-candidates.ts";
import type { Analysis, LearnedList, SeenStep } from "./lesson.ts";
import { checkedRule } from "./rules.ts";

type ListPlan = NonNullable<ResultValue["list"]>;

const identityOf = ({ cards, head }: ListView): string =>
  cards ?? head.filter((name) => !name.endsWith("(link)")).join("|");

/** The rows of one list over some views of it. A view may repeat or continue the one before. */
function rowsOver(views: ListView[]): ListRow[] {
  const rows: ListRow[] = [];
  const seen = new Set<string>();
  for (const { head, rows: cells } of views) {
    const own = cells.map((row) => Object.fromEntries(head.flatMap((name, at) => (row[at] ? [[name, row[at]]] : []))));
    const fresh = own.filter((row) => !seen.has(JSON.stringify(row)));
    for (const row of fresh) seen.add(JSON.stringify(row));
    rows.push(...fresh);
  }
  return rows;
}

/** Keeps only the marks beside a value, since the rest of a card's line differs from card to card. */
function withRestOpen(pattern: string): string {
  const [before = "", after = ""] = pattern.split(VALUE);
  const lead = /[^\p{L}\p{N}{}]*$/u.exec(before)?.[0] ?? "";
  const tail = /^[^\p{L}\p{N}{}]*/u.exec(after)?.[0] ?? "";
  const isDelimited = (lead !== "" || before === "") && (tail !== "" || after === "");
  return isDelimited ? (lead === before ? "" : ANY) + lead + VALUE + tail + (tail === after ? "" : ANY) : pattern;
}

function columnFor(
  analysis: Analysis,
  key: string | undefined,
  wanted: unknown[],
  rows: ListRow[],
): ListPlan["columns"][number] | undefined {
  const at = wanted.findIndex(isLeaf);
  const leaf = wanted[at] as Leaf | undefined;
  const orNull = (values: unknown[]): unknown[] => values.map((value) => (value === "" ? null : (value ?? null)));
  const names = [...new Set(rows.flatMap(Object.keys))];
  const anchors = names.flatMap((column) => {
    const occurrences =
      leaf === undefined ? [] : occurrencesIn(rows[at]?.[column] ?? "", { analysis, leaf, others: [] });
    const both = [
      ...occurrences,
      ...occurrences.map((occurrence) => ({ ...occurrence, text: withRestOpen(occurrence.text) })),
    ];
    return both.map(({ as, ...occurrence }) => ({ ...occurrence, column, as: as === "number" ? as : undefined }));
  });
  const sound = anchors.filter((anchor) =>
    Bun.deepEquals(listFrom({ columns: [{ anchor }] }, rows, analysis.vars), orNull(wanted)),
  );
  const suits = ({ column, text }: (typeof anchors)[number]): number =>
    affinity(key ?? "", column) + Number(text === VALUE) / 1000 - Number(column.endsWith("(link)")) / 2000;
  const [anchor, ...others] = sound.sort((a, b) => suits(b) - suits(a));
  // Two columns that are equal in this run may differ in the next, so a tie gives neither.
  const next = others.find(({ column }) => column !== anchor?.column);
  const isTied = next && anchor && suits(anchor) === suits(next);
  const empty = wanted.includes("") ? ("text" as const) : undefined;
  return anchor && !isTied ? { key, anchor, empty } : undefined;
}

/** Maps each key of a list's items to a column, if the rows are exactly those items, in order. */
function planFor(analysis: Analysis, list: unknown[], all: ListRow[], view: ListView): ListPlan | undefined {
  const stated = analysis.steps.findLast(({ rule }) => rule)?.rule ?? analysis.resultRule;
  const head = [...new Set(all.flatMap(Object.keys))];
  const whole = { ...view, head, rows: all.map((row) => head.map((name) => row[name] ?? "")) };
  const filter = stated && checkedRule(analysis, stated, whole, (places) => places.length === list.length);
  const rows = filter ? all.filter((_, at) => filter.places.includes(at)) : all;
  // A task that filters rows may have matched all of them only by chance.
  const isUniform = (column: string): boolean =>
    rows.every((row) => row[column] === rows[0]?.[column]) &&
    hasOwnWords(rows[0]?.[column] ?? "") &&
    analysis.wording.names(rows[0]?.[column] ?? "");
  const mayPick =
    analysis.wording.selects || analysis.count !== undefined || (head.some(isUniform) && !analysis.url?.includes("?"));
  if (rows.length !== list.length || (mayPick && !filter)) return undefined;
  const keys = list.some(isRecord) ? [...new Set(list.filter(isRecord).flatMap(Object.keys))] : [undefined];
  const columns = keys.map((key) => {
    const wanted = list.map((item) => (isRecord(item) && key !== undefined ? item[key] : item));
    const byName = key && !wanted.some(isLeaf) ? view.head.find((name) => affinity(key, name) > 0) : undefined;
    return byName ? { key, anchor: { column: byName, text: VALUE } } : columnFor(analysis, key, wanted, rows);
  });
  return columns.every((column) => column !== undefined) ? { columns, where: filter?.rule } : undefined;
}

/** The lists in a result, each with its path. */
function listsIn(result: unknown, path: string[] = []): { list: unknown[]; path: string[] }[] {
  if (Array.isArray(result)) return result.length > 0 ? [{ list: result, path }] : [];
  return isRecord(result) ? Object.entries(result).flatMap(([key, value]) => listsIn(value, [...path, key])) : [];
}

const turnsPages = ({ traits, action, writes }: SeenStep): boolean =>
  traits.onlyLooks || action.type === "read_table" || (action.type === "click" && !writes);

/** The control by which the model turned pages, unless it was a page's number. */
function nextOf(steps: SeenStep[]): ActionOf<"read_table">["next"] {
  const names = steps.flatMap(({ action, outcome }) => {
    if (action.type === "click") return outcome.target?.name ?? [];
    const given = isRecord(action.next) ? action.next.name : undefined;
    return typeof given === "string" ? given : [];
  });
  const [name] = names.filter((each) => each && !/\d/.test(each));
  return name ? { name } : undefined;
}

/** Finds the table or the cards that a result's list was read from, over however many pages. */
export function learnList(analysis: Analysis): LearnedList | undefined {
  const [found, another] = listsIn(analysis.result);
  if (!found || another) return undefined;
  const earliest = analysis.steps.findLastIndex((step) => !turnsPages(step)) + 1;
  // The list begins as late as it can: clicks before that, such as on a filter, are steps of the recipe.
  for (let from = analysis.steps.length; from >= earliest; from--) {
    const first = analysis.steps[from];
    if (first?.action.pages !== undefined) return undefined;
    const pages: PageFacts[] = analysis.pagesFrom(first);
    const views = Map.groupBy(
      pages.flatMap(({ lists = [] }) => lists),
      identityOf,
    );
    for (const [view, ...later] of views.values()) {
      const plan = view && planFor(analysis, found.list, rowsOver([view, ...later]), view);
      if (!plan) continue;
      const needed = [...plan.columns.map(({ anchor }) => anchor.column), plan.where?.column];
      const columns = [...new Set(needed.filter((name) => name !== undefined))];
      const next = nextOf(analysis.steps.slice(from));
      const known = analysis.page.controls.flatMap(({ name, inRow, state }) =>
        name && !inRow && state !== "disabled" ? name : [],
      );
      const action = {
        type: "read_table" as const,
        columns,
        cards: view.cards,
        next,
        known: [...new Set(known)].filter((name) => !name.includes("{{")).slice(-100),
      };
      return { path: found.path, plan, action, from };
    }
  }
  return undefined;
}
