import { leavesOf } from "../../base/json.ts";
import { substitute } from "../../base/templates.ts";
import type { ListView, PageFacts } from "../../browser/types.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
import { placesOf } from "../../text/phrases.ts";
import { layoutOf, readAnchors } from "../anchors.ts";
import { ANY, matchWhole, VALUE } from "../patterns.ts";
import { placeOf } from "../results.ts";
import { typedBy } from "./bind.ts";
import { findAnchors } from "./find-anchors.ts";
import { CODES, generalize, slotsOf, withoutBraces, withSlots } from "./generalize.ts";
import type { Analysis, SeenStep } from "./lesson.ts";
import { cellsOf, checkedRule, keyColumnOf, keyPickedBy } from "./rules.ts";
import { leadsToStart } from "./values.ts";

type Read = NonNullable<RecipeStep["read"]>;

/** How many of the task's own words may stand on either side of a value that was read. */
const MAX_FRAME_WORDS = 12;
const MAX_READS_PER_STEP = 5;

/** A value that the model read on a page and used later. */
export interface CarriedValue {
  read: Read;
  value: string;
  /** The step before which a replay reads the value. Unset if it is read at the end. */
  before?: SeenStep;
}

function freeName({ vars }: Analysis, label: string): string {
  const base =
    label
      .replace(/[^\p{L}\p{N} ]/gu, "")
      .trim()
      .slice(0, 40)
      .toLowerCase() || "value";
  let name = base;
  for (let number = 2; vars.has(name); number++) name = `${base} ${number}`;
  return name;
}

/**
 * The parts of a typed text that may have been read on a page, longest first: what remains without
 * the task's words at either end, and any codes.
 */
function candidatesIn({ wording, vars, byHand }: Analysis, text: string): string[] {
  if (byHand)
    return byHand.taken.filter((value) => text.includes(value) && !vars.values().some((each) => each === value));
  const words = text.split(" ");
  const isGiven = (part: string[]): boolean => {
    const rest = withSlots(part.join(" "), slotsOf(vars)).replace(/\{\{[^{}]+\}\}/g, " ");
    return !/[\p{L}\p{N}]/u.test(rest) || wording.names(rest.trim());
  };
  if (isGiven(words)) return [];
  const cuts = Array.from({ length: Math.min(words.length, MAX_FRAME_WORDS) }, (_, count) => count);
  const starts = cuts.filter((count) => isGiven(words.slice(0, count)));
  const ends = cuts.filter((count) => isGiven(words.slice(words.length - count)));
  const middles = starts.flatMap((start) => ends.map((end) => words.slice(start, words.length - end).join(" ")));
  const codes = (text.match(CODES) ?? []).filter((code) => !isGiven([code]));
  return [...new Set([...middles.filter(Boolean).sort((a, b) => b.length - a.length), ...codes])];
}

/** Anchors for a value of whole lines, by the lines before and after it: its length may vary. */
function asLines(analysis: Analysis, page: PageFacts, value: string): Read["anchors"] {
  const layout = layoutOf(page);
  const own = value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const at = layout.lines.findIndex((_, start) =>
    own.every((line, offset) => same(layout.lines[start + offset] ?? "", line)),
  );
  const [after, until] = [layout.lines[at - 1], layout.lines[at + own.length]].map((line = "") =>
    generalize(withoutBraces(line.replace(/^#+ /, "")), analysis.vars),
  );
  const anchors = [{ text: VALUE, after, until: until || ANY }];
  const isFenced = until !== "" || at + own.length === layout.lines.length;
  const findsIt = at > 0 && after && isFenced && same(String(readAnchors(anchors, layout, analysis.vars)), value);
  return findsIt ? anchors : undefined;
}

/** Where a page shows a value: in its address, or at anchors in its text. */
function placeOn(
  analysis: Analysis,
  page: PageFacts,
  value: string,
  label: string,
  isLong: boolean,
): Omit<Read, "as"> | undefined {
  const isInAddress = /\d/.test(value) && placesOf(placeOf(page.url), value).length === 1;
  const address = generalize(withSlots(withoutBraces(placeOf(page.url)), [[value, VALUE]]), analysis.vars);
  if (isInAddress && address !== VALUE && matchWhole(address, placeOf(page.url), analysis.vars)?.value === value)
    return { address };
  const lines = isLong ? asLines(analysis, page, value) : undefined;
  if (lines) return { anchors: lines };
  const search = { analysis, layout: layoutOf(page), leaf: value, key: label, others: [], hasWritten: false };
  const anchors = value.includes("\n") ? [] : findAnchors(search);
  return anchors.length > 0 ? { anchors } : undefined;
}

/** The next value in a step's text that an earlier page showed, the latest such page first. */
function carriedInto(analysis: Analysis, seen: SeenStep, text: string): CarriedValue | undefined {
  const { name: label = "", inputType, role } = seen.outcome.target ?? {};
  const earlier = analysis.steps.slice(0, analysis.steps.indexOf(seen) + 1).toReversed();
  const isLong = role === "textbox" && inputType === undefined;
  for (const value of candidatesIn(analysis, text)) {
    for (const before of earlier) {
      const place = before.before && placeOn(analysis, before.before, value, label, isLong && value === text);
      if (place) return { read: { as: freeName(analysis, value === text ? label : "value"), ...place }, value, before };
    }
  }
  return undefined;
}

/** The key of the one row that holds all of the result's values. */
function keyOfResultRow({ result }: Analysis, view: ListView, keys: string[]): string | undefined {
  const leaves = leavesOf(result).map(String);
  const holdsResult = (row: string[]): boolean =>
    leaves.every((leaf) => row.some((cell) => placesOf(cell, leaf).length > 0));
  const [only, another] = view.rows.filter(holdsResult);
  return only && !another ? keys[view.rows.indexOf(only)] : undefined;
}

/** The row that the model's stated rule ("the lowest price") picks, if the model took that row. */
function pickedByRule(analysis: Analysis): CarriedValue | undefined {
  const stated = analysis.steps.find(({ rule }) => rule)?.rule ?? analysis.resultRule;
  if (!stated || analysis.wording.quantifies) return undefined;
  for (const before of [...analysis.steps, undefined]) {
    for (const view of (before ? before.before : analysis.page)?.lists ?? []) {
      const key = keyColumnOf(view, stated.column);
      const keys = key === undefined ? [] : cellsOf(view, key);
      const value = before ? keyPickedBy(before, keys) : keyOfResultRow(analysis, view, keys);
      if (!key || !value) continue;
      const picksThatRow = (places: number[]): boolean => Bun.deepEquals(places, [keys.indexOf(value)]);
      const checked = checkedRule(analysis, stated, view, picksThatRow);
      if (!checked) continue;
      const row = { ...checked.rule, key, cards: view.cards };
      return { read: { as: freeName(analysis, "picked"), row }, value, before };
    }
  }
  return undefined;
}

/**
 * The text of a step that may hold a value from a page: what it typed, or the address it opened.
 */
function textWrittenBy(seen: SeenStep): string | undefined {
  if (seen.action.type === "goto") return placeOf(String(seen.action.url));
  return seen.action.type === "upload" ? undefined : typedBy(seen);
}

/**
 * Finds the values that the model read on a page and then used. Each becomes a var, so the steps
 * that use it are learned as for any other var.
 */
export function findCarried(analysis: Analysis): CarriedValue[] {
  const found: CarriedValue[] = [];
  function add(carried: CarriedValue | undefined): boolean {
    if (!carried) return false;
    analysis.vars = new Map(analysis.vars).set(carried.read.as, carried.value);
    found.push(carried);
    return true;
  }
  if (add(pickedByRule(analysis))) analysis.picked = found[0]?.read.as;
  for (const seen of analysis.steps) {
    if (seen.action.type === "goto" && leadsToStart(analysis, String(seen.action.url))) continue;
    const written = textWrittenBy(seen);
    const text = written && substitute(written, (name) => analysis.vars.get(name));
    if (!text || text.includes("{{")) continue;
    // A value chosen by comparing is on the page too, but the next run may need another one.
    if (seen.judged || (analysis.wording.selects && !analysis.picked)) continue;
    for (let count = 0; count < MAX_READS_PER_STEP; count++) {
      if (!add(carriedInto(analysis, seen, text))) break;
    }
  }
  return found;
}
