import { leavesOf } from "../../base/json.ts";
import { substitute } from "../../base/templates.ts";
import type { PageFacts } from "../../browser/types.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
import { placesOf } from "../../text/phrases.ts";
import { layoutOf, readAnchors } from "../anchors.ts";
import { ANY, matchWhole, VALUE } from "../patterns.ts";
import { placeOf } from "../results.ts";
import { typedBy } from "./bind.ts";
import { findAnchors } from "./find-anchors.ts";
import { CODES, generalize, slotsOf, withoutBraces, withSlots } from "./generalize.ts";
import type { SeenStep, Study } from "./lesson.ts";
import { cellsOf, checkedRule, keyColumnOf, keyPickedBy } from "./rules.ts";
import { leadsToStart } from "./values.ts";

type Read = NonNullable<RecipeStep["read"]>;

/** How many of the task's own words may stand on either side of a value that was read. */
const MAX_FRAME_WORDS = 12;

/** A value that the model took from a page, and the step before which a replay reads it. The end, if there is none. */
export interface Carried {
  read: Read;
  value: string;
  before?: SeenStep;
}

function freeName({ vars }: Study, label: string): string {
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

/** The parts of a text that may have been read, longest first: what is left between words of the task's, and its codes. */
function candidatesIn({ wording, vars, byHand }: Study, text: string): string[] {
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

/** A text that is whole lines is read up to the line that follows, since another may have more. */
function asLines(study: Study, page: PageFacts, value: string): Read["anchors"] {
  const layout = layoutOf(page);
  const own = value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const at = layout.lines.findIndex((_, start) =>
    own.every((line, offset) => same(layout.lines[start + offset] ?? "", line)),
  );
  const [after, until] = [layout.lines[at - 1], layout.lines[at + own.length]].map((line = "") =>
    generalize(withoutBraces(line.replace(/^#+ /, "")), study.vars),
  );
  const anchors = [{ text: VALUE, after, until: until || ANY }];
  const isFenced = until !== "" || at + own.length === layout.lines.length;
  const findsIt = at > 0 && after && isFenced && same(String(readAnchors(anchors, layout, study.vars)), value);
  return findsIt ? anchors : undefined;
}

function placeOn(
  study: Study,
  page: PageFacts,
  value: string,
  label: string,
  isLong: boolean,
): Omit<Read, "as"> | undefined {
  const isInAddress = /\d/.test(value) && placesOf(placeOf(page.url), value).length === 1;
  const address = generalize(withSlots(withoutBraces(placeOf(page.url)), [[value, VALUE]]), study.vars);
  if (isInAddress && address !== VALUE && matchWhole(address, placeOf(page.url), study.vars)?.value === value)
    return { address };
  const lines = isLong ? asLines(study, page, value) : undefined;
  if (lines) return { anchors: lines };
  const search = { study, layout: layoutOf(page), leaf: value, key: label, others: [], isReceipt: false };
  const anchors = value.includes("\n") ? [] : findAnchors(search);
  return anchors.length > 0 ? { anchors } : undefined;
}

/** The next value in a step's text that an earlier page showed, the latest such page first. */
function carriedInto(study: Study, seen: SeenStep, text: string): Carried | undefined {
  const { name: label = "", inputType, role } = seen.outcome.target ?? {};
  const earlier = study.steps.slice(0, study.steps.indexOf(seen) + 1).toReversed();
  const isLong = role === "textbox" && inputType === undefined;
  for (const value of candidatesIn(study, text)) {
    for (const before of earlier) {
      const place = before.before && placeOn(study, before.before, value, label, isLong && value === text);
      if (place) return { read: { as: freeName(study, value === text ? label : "value"), ...place }, value, before };
    }
  }
  return undefined;
}

/** The row that the model's rule picks as the least or the greatest, if it is the row that the model took. */
function pickedByRule(study: Study): Carried | undefined {
  const stated = study.steps.find(({ rule }) => rule)?.rule ?? study.resultRule;
  if (!stated || study.wording.quantifies) return undefined;
  const leaves = leavesOf(study.result).map(String);
  for (const before of [...study.steps, undefined]) {
    for (const view of (before ? before.before : study.page)?.lists ?? []) {
      const key = keyColumnOf(view, stated.column);
      const keys = key === undefined ? [] : cellsOf(view, key);
      const inResult = view.rows.filter((row) =>
        leaves.every((leaf) => row.some((cell) => placesOf(cell, leaf).length > 0)),
      );
      const value = before
        ? keyPickedBy(before, keys)
        : inResult.length === 1
          ? keys[view.rows.indexOf(inResult[0] ?? [])]
          : undefined;
      const checked =
        value && checkedRule(study, stated, view, (places) => Bun.deepEquals(places, [keys.indexOf(value)]));
      if (checked && key)
        return {
          read: { as: freeName(study, "picked"), row: { ...checked.rule, key, cards: view.cards } },
          value,
          before,
        };
    }
  }
  return undefined;
}

/** Finds what the model read and then used. Each value becomes a var of the study, so that the rest is learned as for any var. */
export function findCarried(study: Study): Carried[] {
  const found: Carried[] = [];
  function add(carried: Carried | undefined): boolean {
    if (!carried) return false;
    study.vars = new Map(study.vars).set(carried.read.as, carried.value);
    found.push(carried);
    return true;
  }
  if (add(pickedByRule(study))) study.picked = found[0]?.read.as;
  for (const seen of study.steps) {
    if (seen.action.type === "goto" && leadsToStart(study, String(seen.action.url))) continue;
    const written =
      seen.action.type === "goto"
        ? placeOf(String(seen.action.url))
        : seen.action.type === "upload"
          ? undefined
          : typedBy(seen);
    const text = written && substitute(written, (name) => study.vars.get(name));
    // What a model chose by comparing stands on the page too, but not for that reason.
    if (!text || text.includes("{{") || seen.judged || (study.wording.selects && !study.picked)) continue;
    for (let count = 0; count < 5 && add(carriedInto(study, seen, text)); count++);
  }
  return found;
}
