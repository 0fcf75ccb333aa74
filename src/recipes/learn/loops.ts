import { substitute } from "../../base/templates.ts";
import type { ListView } from "../../browser/types.ts";
import type { RecipeStep, Rule } from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
import { placesOf } from "../../text/phrases.ts";
import { itemsIn, type ListItem, separatorIn, varsOfItem } from "../items.ts";
import { literalOf, type Values } from "../patterns.ts";
import { typedBy } from "./bind.ts";
import { slotsOf, withSlots } from "./generalize.ts";
import type { Analysis, SeenStep } from "./lesson.ts";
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

function valueIn({ vars }: Analysis, seen: SeenStep): string | undefined {
  const typed = typedBy(seen);
  return typed === undefined ? undefined : substitute(typed, (name) => vars.get(name));
}

/** What a step does, with its round's own values left open. */
function outlineOf(analysis: Analysis, seen: SeenStep, vars: Values): string {
  const { action, outcome } = seen;
  // The link that opens a row has another name in each row.
  const { name, role, row } = outcome.target ?? {};
  const isRowsOwn =
    role === "link" && row?.texts.includes(name ?? "") && keyPickedBy(seen, [...vars.values()]) !== undefined;
  const texts = [isRowsOwn ? "" : name, valueIn(analysis, seen), action.url, action.key].map((text) =>
    String(text ?? ""),
  );
  return JSON.stringify([action.type, action.checked, ...texts.map((text) => withSlots(text, slotsOf(vars)))]);
}

/** Cuts the steps into rounds that begin at `starts`. Undefined unless the rounds are alike. */
function roundsFrom(analysis: Analysis, starts: number[], vars: Values[]): Omit<Loop, "forEach"> | undefined {
  const { steps } = analysis;
  const spans = starts.map((start, at) => steps.slice(start, starts[at + 1]));
  const outlines = spans.map((span, at) => span.map((seen) => outlineOf(analysis, seen, vars[at] ?? new Map())));
  const [first = [], last = []] = [outlines[0], outlines.at(-1)];
  const [firstSpan = []] = spans;
  if (!outlines.slice(0, -1).every((outline) => Bun.deepEquals(outline, first))) return undefined;

  function cutAt(length: number, between: SeenStep[]): Omit<Loop, "forEach"> {
    const rounds = spans.map((span, at) => ({ steps: span.slice(0, length), vars: vars[at] ?? new Map() }));
    return { rounds, between, earlier: steps.slice(starts[0], starts.at(-1)) };
  }

  if (starts.length === 1) {
    // A single round does not show where it ends. Take its first entry, or else up to its write.
    const startsWithEntry = firstSpan[0]?.traits.enters !== undefined;
    const length = startsWithEntry ? 1 : firstSpan.findLastIndex(({ writes }) => writes) + 1;
    return length === 0 ? undefined : cutAt(length, []);
  }
  // The last round lacks the steps that lead on to the next, so a round ends where it differs.
  const differsAt = first.findIndex((each, at) => each !== last[at]);
  const length = differsAt < 0 ? first.length : differsAt;
  const usesVarsBetween = first.slice(length).some((each) => each.includes("{{"));
  return length === 0 || usesVarsBetween ? undefined : cutAt(length, firstSpan.slice(length));
}

/** A loop over the rows of `view`, if from step `from` on the model took just the rule's rows. */
function overRowsOf(analysis: Analysis, stated: Rule, view: ListView, from: number, as: string): Loop | undefined {
  const key = keyColumnOf(view, stated.column);
  if (key === undefined) return undefined;
  const keys = cellsOf(view, key);
  const picks = analysis.steps.map((seen, at) =>
    at >= from && seen.outcome.target?.row ? keyPickedBy(seen, keys) : undefined,
  );
  if (picks[from] === undefined) return undefined;

  const picked = [...new Set(picks.filter((each) => each !== undefined))];
  const isAsDone = (places: number[]): boolean =>
    Bun.deepEquals(places.map((at) => keys[at]).toSorted(), picked.toSorted());
  const checked = checkedRule(analysis, stated, view, isAsDone);
  if (!checked) return undefined;

  const starts = picked.map((each) => picks.indexOf(each));
  const varsOfRounds = picked.map((each) => new Map([[as, each]]));
  const rounds = roundsFrom(analysis, starts, varsOfRounds);
  if (!rounds) return undefined;

  // The column's other values let a replay notice a state that it has never seen.
  const { column } = checked.rule;
  const after = analysis.page.lists?.filter(({ head }) => head.includes(column)) ?? [];
  const otherCells = [view, ...after]
    .flatMap((each) => cellsOf(each, column))
    .filter((cell) => !same(cell, stated.value ?? ""));
  const others = stated.is === "=" ? [...new Set(otherCells)].slice(0, 20) : undefined;
  return { ...rounds, forEach: { as, rows: { ...checked.rule, key, cards: view.cards, others } } };
}

/** A loop over the rows that meet the rule that the model stated. */
function overRows(analysis: Analysis, as: string): Loop | undefined {
  const stated = analysis.steps.find(({ rule }) => rule)?.rule;
  if (!stated || stated.is === "min" || stated.is === "max") return undefined;
  for (const [from, first] of analysis.steps.entries()) {
    for (const view of first.before?.lists ?? []) {
      const loop = overRowsOf(analysis, stated, view, from, as);
      if (loop) return loop;
    }
    // The loop must begin no later than the first write that the rule led to.
    if (first.rule && first.writes) break;
  }
  return undefined;
}

/**
 * The form of an item that was entered in parts: "{{1}} x {{2}}" for "2 x Bolts". Undefined if the
 * item was entered whole, or if more than a separator was left out.
 */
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
function overItems(analysis: Analysis, name: string, as: string): Loop | undefined {
  const value = analysis.vars.get(name) ?? "";
  const separator = separatorIn(value);
  const items: ListItem[] = separator === undefined ? [] : itemsIn(value, separator);
  if (separator === undefined || items.length < 2) return undefined;
  const entered = analysis.steps.flatMap((seen) => valueIn(analysis, seen) || []);
  const form = items.map((item) => formOf(item[""] ?? "", entered)).find(Boolean);
  const vars = items.flatMap((item) => varsOfItem(as, item, form) ?? []);
  const takes = (seen: SeenStep, values: Values): boolean => {
    const { name: label = "", row } = seen.outcome.target ?? {};
    const texts = [valueIn(analysis, seen) ?? "", label, ...(row?.texts ?? [])];
    return [...values.values()].some((each) => each !== "" && texts.some((text) => same(text, each)));
  };
  const [firstVars] = vars;
  const first = analysis.steps.findIndex((seen) => firstVars && takes(seen, firstVars));
  const opening = analysis.steps[first];
  if (!opening || !firstVars || vars.length < items.length) return undefined;
  const starts = [first];
  for (const each of vars.slice(1)) {
    const isStart = (seen: SeenStep, at: number): boolean =>
      at > (starts.at(-1) ?? 0) &&
      takes(seen, each) &&
      outlineOf(analysis, seen, each) === outlineOf(analysis, opening, firstVars);
    starts.push(analysis.steps.findIndex(isStart));
  }
  const rounds = starts.includes(-1) ? undefined : roundsFrom(analysis, starts, vars);
  return rounds && { ...rounds, forEach: { as, in: name, separator, form } };
}

/** Finds steps that were repeated for each item of a var, or for each row that meets a rule. */
export function findLoop(analysis: Analysis): Loop | undefined {
  const free = (name: string): string => (analysis.vars.has(name) ? free(`${name}_`) : name);
  const lists = analysis.varNames.values().map((name) => overItems(analysis, name, free("item")));
  return lists.find(Boolean) ?? (analysis.wording.quantifies ? overRows(analysis, free("row")) : undefined);
}
