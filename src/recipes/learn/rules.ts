import { substitute } from "../../base/templates.ts";
import type { ListView } from "../../browser/types.ts";
import type { Rule } from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
import { rowsMeeting } from "../rules.ts";
import type { Analysis, SeenStep } from "./lesson.ts";

/**
 * Checks a rule that a model stated ("Amount > 50") against a list. It stands if `isAsDone` accepts
 * the rows that it picks, and any limit in it comes from the task or a var.
 */
export function checkedRule(
  { vars, wording }: Analysis,
  stated: Rule,
  view: ListView,
  isAsDone: (places: number[]) => boolean,
): { rule: Rule; places: number[] } | undefined {
  const value = substitute(stated.value ?? "", (name) => vars.get(name));
  const [byVar] = [...vars].find(([, each]) => value !== "" && same(each, value)) ?? [];
  const isLimit = /[<>]/.test(stated.is);
  // A limit that the model worked out, such as a date, will be another next time.
  if (isLimit && byVar === undefined && !wording.names(value)) return undefined;
  const named = view.head.filter((name) => same(name, stated.column));
  // A card's pieces have no headings, so there the rule must fit just one of them.
  const mayBeAnyColumn = named.length === 0 && view.cards;
  const possible = mayBeAnyColumn ? view.head : named;
  const columns = stated.is === "any" ? view.head.slice(0, 1) : possible;
  const [only, another] = columns.flatMap((column) => {
    const places = rowsMeeting(stated, value, cellsOf(view, column));
    const rule = { column, is: stated.is, value: byVar === undefined ? stated.value : `{{${byVar}}}` };
    return places && isAsDone(places) ? [{ rule, places }] : [];
  });
  return another ? undefined : only;
}

/** The first column whose cells tell a list's rows apart. */
export function keyColumnOf({ head, rows }: ListView, except: string): string | undefined {
  const isKey = (name: string, at: number): boolean =>
    !name.endsWith("(link)") &&
    rows.every((row) => row[at]) &&
    new Set(rows.map((row) => row[at])).size === rows.length;
  return head.find((name, at) => name !== except && isKey(name, at)) ?? head.find(isKey);
}

export const cellsOf = ({ head, rows }: ListView, column: string): string[] =>
  rows.map((row) => row[head.indexOf(column)] ?? "");

/** The one key that is the name of a step's target, or a text of its row. */
export function keyPickedBy({ outcome: { target } }: SeenStep, keys: string[]): string | undefined {
  const texts = target ? [target.name, ...(target.row?.texts ?? [])] : [];
  const [only, another] = keys.filter((key) => texts.some((text) => same(text, key)));
  return another === undefined ? only : undefined;
}
