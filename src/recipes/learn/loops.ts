import { substitute } from "../../base/templates.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
import { placesOf } from "../../text/phrases.ts";
import { type Item, itemsIn, separatorIn, varsOfItem } from "../items.ts";
import { literalOf, type Values } from "../patterns.ts";
import { typedBy } from "./bind.ts";
import { slotsOf, withSlots } from "./generalize.ts";
import type { SeenStep, Study } from "./lesson.ts";
import { cellsOf, checkedRule, keyColumnOf, keyPickedBy } from "./rules.ts";

/** What may stand between the parts of an item, as in "2 x Bolts". */
const MAX_GLUE = 3;

/** Steps that a model took once for each of several things. Only the last round is learned; the others must be like it. */
export interface Loop {
  forEach: NonNullable<RecipeStep["forEach"]>;
  rounds: { steps: SeenStep[]; vars: Values }[];
  /** What led from one round to the next, such as "Add line". */
  between: SeenStep[];
  /** All the steps before the last round's, from the first round on. */
  earlier: SeenStep[];
}

function valueIn({ vars }: Study, seen: SeenStep): string | undefined {
  const typed = typedBy(seen);
  return typed === undefined ? undefined : substitute(typed, (name) => vars.get(name));
}

/** What a step does, with its round's own values left open. */
function outlineOf(study: Study, seen: SeenStep, vars: Values): string {
  const { action, outcome } = seen;
  // The link by which a row is opened is called something else in each.
  const { name, role, row } = outcome.target ?? {};
  const isRowsOwn =
    role === "link" && row?.texts.includes(name ?? "") && keyPickedBy(seen, [...vars.values()]) !== undefined;
  const texts = [isRowsOwn ? "" : name, valueIn(study, seen), action.url, action.key].map((text) => String(text ?? ""));
  return JSON.stringify([action.type, action.checked, ...texts.map((text) => withSlots(text, slotsOf(vars)))]);
}

/** Cuts the steps into rounds that begin at `starts`. Undefined unless the rounds are alike. */
function roundsFrom(study: Study, starts: number[], vars: Values[]): Omit<Loop, "forEach"> | undefined {
  const { steps } = study;
  const spans = starts.map((start, at) => steps.slice(start, starts[at + 1]));
  const outlines = spans.map((span, at) => span.map((seen) => outlineOf(study, seen, vars[at] ?? new Map())));
  const [first = [], last = []] = [outlines[0], outlines.at(-1)];
  const [firstSpan = []] = spans;
  if (!outlines.slice(0, -1).every((outline) => Bun.deepEquals(outline, first))) return undefined;
  const parting = first.findIndex((each, at) => each !== last[at]);
  // One round alone does not show where it ends: with its tick, or else with its write.
  const isTick = firstSpan[0]?.traits.enters !== undefined;
  const alone = isTick ? 1 : firstSpan.findLastIndex(({ writes }) => writes) + 1;
  const length = starts.length === 1 ? alone : parting < 0 ? first.length : parting;
  const between = starts.length === 1 ? [] : firstSpan.slice(length);
  if (length === 0 || first.slice(length, length + between.length).some((each) => each.includes("{{")))
    return undefined;
  const rounds = spans.map((span, at) => ({ steps: span.slice(0, length), vars: vars[at] ?? new Map() }));
  return { rounds, between, earlier: steps.slice(starts[0], starts.at(-1)) };
}

/** A loop over the rows that meet the model's rule, if those are just the rows that it took. */
function overRows(study: Study, as: string): Loop | undefined {
  const stated = study.steps.find(({ rule }) => rule)?.rule;
  if (!stated || stated.is === "min" || stated.is === "max") return undefined;
  for (const [from, first] of study.steps.entries()) {
    if (study.steps.slice(0, from).some(({ rule, writes }) => rule && writes)) break;
    for (const view of first.outcome.target?.row ? (first.before?.lists ?? []) : []) {
      const key = keyColumnOf(view, stated.column);
      const keys = key === undefined ? [] : cellsOf(view, key);
      if (key === undefined || keyPickedBy(first, keys) === undefined) continue;
      const picks = study.steps.map((seen, at) =>
        at >= from && seen.outcome.target?.row ? keyPickedBy(seen, keys) : undefined,
      );
      const picked = [...new Set(picks.flatMap((each) => each ?? []))];
      const isAsDone = (places: number[]): boolean =>
        Bun.deepEquals(places.map((at) => keys[at]).toSorted(), picked.toSorted());
      const checked = checkedRule(study, stated, view, isAsDone);
      const rounds =
        checked &&
        roundsFrom(
          study,
          picked.map((each) => picks.indexOf(each)),
          picked.map((each) => new Map([[as, each]])),
        );
      if (!checked || !rounds) continue;
      const after = study.page.lists?.filter(({ head }) => head.includes(checked.rule.column)) ?? [];
      const others = [view, ...after]
        .flatMap((each) => cellsOf(each, checked.rule.column))
        .filter((cell) => !same(cell, stated.value ?? ""));
      const rows = {
        ...checked.rule,
        key,
        cards: view.cards,
        others: stated.is === "=" ? [...new Set(others)].slice(0, 20) : undefined,
      };
      return { ...rounds, forEach: { as, rows } };
    }
  }
  return undefined;
}

/** The form of an item whose parts went into several fields. Undefined if it went whole, or not all of it did. */
function formOf(text: string, entered: string[]): string | undefined {
  const parts = [...new Set(entered)].filter((value) => value !== text && placesOf(text, value).length === 1);
  const inOrder = parts.toSorted((a, b) => text.indexOf(a) - text.indexOf(b));
  const form = withSlots(
    text,
    inOrder.map((value, at) => [value, `{{${at + 1}}}`]),
  );
  return parts.length > 1 && literalOf(form).replace(/[^\p{L}\p{N}]/gu, "").length <= MAX_GLUE ? form : undefined;
}

/** A loop over the items of a var that holds a list. */
function overItems(study: Study, name: string, as: string): Loop | undefined {
  const value = study.vars.get(name) ?? "";
  const separator = separatorIn(value);
  const items: Item[] = separator === undefined ? [] : itemsIn(value, separator);
  if (separator === undefined || items.length < 2) return undefined;
  const entered = study.steps.flatMap((seen) => valueIn(study, seen) || []);
  const form = items.map((item) => formOf(item[""] ?? "", entered)).find(Boolean);
  const vars = items.flatMap((item) => varsOfItem(as, item, form) ?? []);
  const takes = (seen: SeenStep, values: Values): boolean => {
    const { name: label = "", row } = seen.outcome.target ?? {};
    const texts = [valueIn(study, seen) ?? "", label, ...(row?.texts ?? [])];
    return [...values.values()].some((each) => each !== "" && texts.some((text) => same(text, each)));
  };
  const [firstVars] = vars;
  const first = study.steps.findIndex((seen) => firstVars && takes(seen, firstVars));
  const opening = study.steps[first];
  if (!opening || !firstVars || vars.length < items.length) return undefined;
  const starts = [first];
  for (const each of vars.slice(1)) {
    const isStart = (seen: SeenStep, at: number): boolean =>
      at > (starts.at(-1) ?? 0) &&
      takes(seen, each) &&
      outlineOf(study, seen, each) === outlineOf(study, opening, firstVars);
    starts.push(study.steps.findIndex(isStart));
  }
  const rounds = starts.includes(-1) ? undefined : roundsFrom(study, starts, vars);
  return rounds && { ...rounds, forEach: { as, in: name, separator, form } };
}

export function findLoop(study: Study): Loop | undefined {
  const free = (name: string): string => (study.vars.has(name) ? free(`${name}_`) : name);
  const lists = study.varNames.values().map((name) => overItems(study, name, free("item")));
  return lists.find(Boolean) ?? (study.wording.quantifies ? overRows(study, free("row")) : undefined);
}
