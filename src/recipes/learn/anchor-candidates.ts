import type { Leaf } from "../../base/json.ts";
import { namesIn } from "../../base/templates.ts";
import type { Anchor } from "../../contract/recipes.ts";
import { tidy } from "../../text/normalize.ts";
import { numberIn, writtenNumbers } from "../../text/numbers.ts";
import { placesOf } from "../../text/phrases.ts";
import { isHeading, type Layout, withoutMark } from "../anchors.ts";
import { ANY, hasOwnWords, literalOf, VALUE } from "../patterns.ts";
import { affinity, wordsOf } from "../words.ts";
import { aroundVars, generalize, type Slot, slotsOf, withoutBraces, withSlots } from "./generalize.ts";
import type { Analysis } from "./lesson.ts";

/** How far below its card's title a value may stand. */
const CARD_LINES = 6;
const MAX_LINE = 300;
/** The score of a place that a var names, which beats any label. */
export const BY_VAR = 10;

/** One value of a result, and the page on which it is sought. */
export interface AnchorSearch {
  analysis: Analysis;
  layout: Layout;
  leaf: Leaf;
  /** Its name in the result. */
  key: string;
  /** The result's other values. */
  others: Leaf[];
  /** The page answers a write, so it is about one record. */
  hasWritten: boolean;
  /** Any label will do, in a search for the other places that hold the same value. */
  trustsAll?: boolean;
}

export interface Candidate {
  anchor: Anchor;
  score: number;
}

type Occurrence = Pick<Anchor, "text" | "as" | "decimal">;

/** Each way in which a value stands in a line or cell. */
export function occurrencesIn(
  given: string,
  { analysis, leaf, others }: Pick<AnchorSearch, "analysis" | "leaf" | "others">,
): Occurrence[] {
  const text = withoutBraces(given);
  if (text.length > MAX_LINE + String(leaf).length) return [];
  const data = others.map((other): Slot => [tidy(String(other)).trim(), ANY]).filter(([value]) => /\p{L}/u.test(value));
  const around = (at: number, length: number): string =>
    generalize(text.slice(0, at) + VALUE + text.slice(at + length), analysis.vars, data);
  if (typeof leaf === "string") {
    const value = tidy(leaf).trim();
    return placesOf(text, value).map((at) => ({
      text: around(at, value.length),
      as: /\d/.test(value) ? "code" : undefined,
    }));
  }
  return writtenNumbers(text).flatMap(({ written: digits, at }): Occurrence[] => {
    const index = /[-−]/.test(text[at - 1] ?? "") ? at - 1 : at;
    const written = text.slice(index, at + digits.length);
    const marks = ([".", ","] as const).filter((mark) => numberIn(written, mark) === leaf);
    return marks.length > 0
      ? [{ text: around(index, written.length), as: "number", decimal: marks.length === 1 ? marks[0] : undefined }]
      : [];
  });
}

/** A cell or line that holds a var, as a pattern. */
function keyedBy({ analysis }: AnchorSearch, text: string): string | undefined {
  const named = withSlots(withoutBraces(text), slotsOf(analysis.vars));
  return namesIn(named).some((name) => analysis.vars.has(name)) ? aroundVars(named) : undefined;
}

/**
 * How surely a label says what the value is. Undefined if the label may instead name one record
 * among its `peers`, which the model picked for reasons of its own.
 */
export function labelScore(
  { analysis: { wording }, key, hasWritten, trustsAll }: AnchorSearch,
  label: string,
  peers: string[],
): number | undefined {
  const words = literalOf(label);
  if (!hasOwnWords(words)) return undefined;
  const distinctive = peers.reduce((own, peer) => own.difference(wordsOf(peer)), wordsOf(words));
  const askedWords = wordsOf(`${wording.text} ${key}`);
  const isNamed = wordsOf(words).isSubsetOf(askedWords);
  const isHinted = !distinctive.isDisjointFrom(askedWords);
  const isAskedFor = wording.selects ? isNamed && affinity(key, words) > 0 : isNamed || isHinted || peers.length === 0;
  const isTrusted = hasWritten || trustsAll || isAskedFor;
  return isTrusted ? affinity(key, words) * 2 + Math.min(1, affinity(words, wording.text) / 2) : undefined;
}

/** A line's layout without its content: "Bolts: 4.20" and "Nuts: 12" are both "a: 0". */
const shapeOf = (line: string): string => line.replace(/\d[\d.,]*/g, "0").replace(/\p{L}[\p{L} ]*/gu, "a");

/** Anchors for a value in line `at`: by its own words, the line above, or its card's title. */
export function inLine(search: AnchorSearch, at: number, occurrence: Occurrence): Candidate[] {
  const { lines } = search.layout;
  const [line = "", previous = ""] = [lines[at], lines[at - 1]];
  const peersOf = (place: number, step: number): string[] =>
    [place - step, place + step].flatMap((other) =>
      shapeOf(lines[other + at - place] ?? "") === shapeOf(line) ? (lines[other] ?? []) : [],
    );
  const own = labelScore(search, occurrence.text, peersOf(at, 1));
  const candidates: Candidate[] = own === undefined ? [] : [{ anchor: occurrence, score: own }];
  const isKeyed = namesIn(occurrence.text).some((name) => search.analysis.vars.has(name));
  if (isKeyed && !search.hasWritten && occurrence.text !== VALUE)
    candidates.push({ anchor: occurrence, score: BY_VAR + (own ?? 0) });
  if (line.startsWith("# ") && !search.analysis.wording.selects) candidates.push({ anchor: occurrence, score: 0 });

  const isBare = !hasOwnWords(occurrence.text);
  // The only amount on a page needs no label.
  const amount = occurrence.text === VALUE ? generalize(line, new Map()) : occurrence.text;
  if (isBare && occurrence.as && /[\p{Sc}%°]/u.test(amount) && !search.analysis.wording.selects)
    candidates.push({ anchor: { ...occurrence, text: amount }, score: -0.5 });
  // Under a heading, the next line may be the first of a list.
  const leadsList = isHeading(previous) && shapeOf(lines[at + 1] ?? "") === shapeOf(line);
  const isLabel =
    isBare && previous && !/\d/.test(previous) && !leadsList && !search.others.includes(withoutMark(previous));
  const label = generalize(withoutBraces(withoutMark(previous)), search.analysis.vars);
  const above = isLabel ? labelScore(search, label, peersOf(at - 1, 2)) : undefined;
  if (above !== undefined) candidates.push({ anchor: { ...occurrence, after: label }, score: above });

  const mayBeInCard = (occurrence.text !== VALUE || occurrence.as) && !search.hasWritten;
  for (let within = 1; mayBeInCard && within <= CARD_LINES; within++) {
    const title = lines[at - within] ?? "";
    const after = keyedBy(search, withoutMark(title));
    const isSubtitle = isHeading(line) && isHeading(title);
    const isOwnTitle = after !== undefined && (!after.includes(ANY) || isSubtitle);
    if (isOwnTitle) candidates.push({ anchor: { ...occurrence, after, within }, score: (own ?? 0) - 0.01 });
    if (isOwnTitle || isHeading(title)) break;
  }
  return candidates;
}

/** Anchors for a value in a table: by the label to its left, or by its column and row. */
export function inCell(
  search: AnchorSearch,
  table: string[][],
  [row, column]: [number, number],
  occurrence: Occurrence,
): Candidate[] {
  const [head = [], cells = []] = [table[0], table[row]];
  const heading = head[column] ?? "";
  const candidates: Candidate[] = [];
  const label = generalize(withoutBraces(cells[column - 1] ?? ""), search.analysis.vars);
  const peers = table.flatMap((other) => (other === cells ? [] : (other[column - 1] ?? [])));
  const isPair = cells.length === 2 || label.endsWith(":");
  const score = isPair ? labelScore(search, label, peers) : undefined;
  if (score !== undefined) candidates.push({ anchor: { ...occurrence, row: label }, score });
  const keyed = isPair ? keyedBy(search, cells[column - 1] ?? "") : undefined;
  if (keyed) candidates.push({ anchor: { ...occurrence, row: keyed }, score: BY_VAR - 1 });
  const isUnderHeading = row > 0 && heading !== "" && !/\d{3}|\d[.,]\d/.test(heading);
  // In a table of labels and values, the first row is one more pair and no heading.
  const isLabelledPair = isPair && (score !== undefined || /\d/.test(heading));
  if (!isUnderHeading || isLabelledPair) return candidates;

  const suits = affinity(search.key, heading) * 2 + Math.min(1, affinity(heading, search.analysis.wording.text) / 2);
  const byColumn = (anchor: Partial<Anchor>, bonus: number): void =>
    void candidates.push({ anchor: { ...occurrence, ...anchor, column: heading }, score: suits + bonus });
  for (const [at, cell] of cells.entries()) {
    const byVar = keyedBy(search, cell);
    if (byVar) byColumn({ row: byVar, rowColumn: head[at] || undefined }, BY_VAR - at / 100);
    else if (cell !== cells[column] && hasOwnWords(cell) && search.analysis.wording.names(cell))
      byColumn({ row: cell }, 1);
  }
  if (table.length === 2 && !search.analysis.wording.selects) byColumn({}, 0);
  return candidates;
}
