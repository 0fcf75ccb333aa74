import { isLeaf, isRecord, type Leaf } from "../../base/json.ts";
import type { ListView, PageFacts } from "../../browser/types.ts";
import type { ActionOf } from "../../contract/actions.ts";
import type { ResultValue } from "../../contract/recipes.ts";
import { ANY, hasOwnWords, VALUE } from "../patterns.ts";
import { listFrom, type Row } from "../results.ts";
import { affinity } from "../words.ts";
import { spotsIn } from "./find-anchors.ts";
import type { LearnedList, SeenStep, Study } from "./lesson.ts";
import { checkedRule } from "./rules.ts";

type ListPlan = NonNullable<ResultValue["list"]>;

const identityOf = ({ cards, head }: ListView): string =>
  cards ?? head.filter((name) => !name.endsWith("(link)")).join("|");

/** The rows of one list over some views of it. A view may repeat or continue the one before. */
function rowsOver(views: ListView[]): Row[] {
  const rows: Row[] = [];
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
  study: Study,
  key: string | undefined,
  wanted: unknown[],
  rows: Row[],
): ListPlan["columns"][number] | undefined {
  const at = wanted.findIndex(isLeaf);
  const leaf = wanted[at] as Leaf | undefined;
  const orNull = (values: unknown[]): unknown[] => values.map((value) => (value === "" ? null : (value ?? null)));
  const names = [...new Set(rows.flatMap(Object.keys))];
  const anchors = names.flatMap((column) => {
    const spots = leaf === undefined ? [] : spotsIn(rows[at]?.[column] ?? "", { study, leaf, others: [] });
    const both = [...spots, ...spots.map((spot) => ({ ...spot, text: withRestOpen(spot.text) }))];
    return both.map(({ as, ...spot }) => ({ ...spot, column, as: as === "number" ? as : undefined }));
  });
  const sound = anchors.filter((anchor) =>
    Bun.deepEquals(listFrom({ columns: [{ anchor }] }, rows, study.vars), orNull(wanted)),
  );
  const suits = ({ column, text }: (typeof anchors)[number]): number =>
    affinity(key ?? "", column) + Number(text === VALUE) / 1000 - Number(column.endsWith("(link)")) / 2000;
  const [anchor, ...others] = sound.sort((a, b) => suits(b) - suits(a));
  const next = others.find(({ column }) => column !== anchor?.column);
  // Two columns that happen to be equal may part.
  const isTied = next && anchor && suits(anchor) === suits(next);
  const empty = wanted.includes("") ? ("text" as const) : undefined;
  return anchor && !isTied ? { key, anchor, empty } : undefined;
}

/** Where each key of a list's items stands, if the rows are just those items, in order. */
function planFor(study: Study, list: unknown[], all: Row[], view: ListView): ListPlan | undefined {
  const stated = study.steps.findLast(({ rule }) => rule)?.rule ?? study.resultRule;
  const head = [...new Set(all.flatMap(Object.keys))];
  const whole = { ...view, head, rows: all.map((row) => head.map((name) => row[name] ?? "")) };
  const filter = stated && checkedRule(study, stated, whole, (places) => places.length === list.length);
  const rows = filter ? all.filter((_, at) => filter.places.includes(at)) : all;
  // A task that picks rows may have wanted them all only by chance.
  const isUniform = (column: string): boolean =>
    rows.every((row) => row[column] === rows[0]?.[column]) &&
    hasOwnWords(rows[0]?.[column] ?? "") &&
    study.wording.names(rows[0]?.[column] ?? "");
  const mayPick =
    study.wording.selects || study.count !== undefined || (head.some(isUniform) && !study.url?.includes("?"));
  if (rows.length !== list.length || (mayPick && !filter)) return undefined;
  const keys = list.some(isRecord) ? [...new Set(list.filter(isRecord).flatMap(Object.keys))] : [undefined];
  const columns = keys.map((key) => {
    const wanted = list.map((item) => (isRecord(item) && key !== undefined ? item[key] : item));
    const byName = key && !wanted.some(isLeaf) ? view.head.find((name) => affinity(key, name) > 0) : undefined;
    return byName ? { key, anchor: { column: byName, text: VALUE } } : columnFor(study, key, wanted, rows);
  });
  return columns.every((column) => column !== undefined) ? { columns, where: filter?.rule } : undefined;
}

/** The one list in a result, with its place. */
function listIn(result: unknown, path: string[] = []): { list: unknown[]; path: string[] }[] {
  if (Array.isArray(result)) return result.length > 0 ? [{ list: result, path }] : [];
  return isRecord(result) ? Object.entries(result).flatMap(([key, value]) => listIn(value, [...path, key])) : [];
}

const turnsPages = ({ traits, action, writes }: SeenStep): boolean =>
  traits.onlyLooks || action.type === "read_table" || (action.type === "click" && !writes);

function nextOf(steps: SeenStep[]): ActionOf<"read_table">["next"] {
  const names = steps.flatMap(({ action, outcome }) => {
    const given = isRecord(action.next) ? action.next.name : undefined;
    return action.type === "click" ? (outcome.target?.name ?? []) : typeof given === "string" ? given : [];
  });
  const [name] = names.filter((each) => each && !/\d/.test(each));
  return name ? { name } : undefined;
}

/** Finds the table or the cards that a result's list was read from, over however many pages. */
export function learnList(study: Study): LearnedList | undefined {
  const [found, another] = listIn(study.result);
  if (!found || another) return undefined;
  const earliest = study.steps.findLastIndex((step) => !turnsPages(step)) + 1;
  // The list begins as late as it can: clicks before that, such as on a filter, are steps of the recipe.
  for (let from = study.steps.length; from >= earliest; from--) {
    const first = study.steps[from];
    if (first?.action.pages !== undefined) return undefined;
    const pages: PageFacts[] = study.pagesFrom(first);
    const views = Map.groupBy(
      pages.flatMap(({ lists = [] }) => lists),
      identityOf,
    );
    for (const [view, ...later] of views.values()) {
      const plan = view && planFor(study, found.list, rowsOver([view, ...later]), view);
      if (!plan) continue;
      const columns = [
        ...new Set(
          [...plan.columns.map(({ anchor }) => anchor.column), plan.where?.column].flatMap((name) => name ?? []),
        ),
      ];
      const next = nextOf(study.steps.slice(from));
      const known = study.page.controls.flatMap(({ name, inRow, state }) =>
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
