import type { Leaf } from "../../base/json.ts";
import { namesIn } from "../../base/templates.ts";
import type { Anchor } from "../../contract/recipes.ts";
import { tidy } from "../../text/normalize.ts";
import { numberIn, writtenNumbers } from "../../text/numbers.ts";
import { placesOf } from "../../text/phrases.ts";
import type { Layout } from "../anchors.ts";
import { ANY, hasOwnWords, literalOf, VALUE } from "../patterns.ts";
import { affinity, wordsOf } from "../words.ts";
import { aroundVars, generalize, type Slot, slotsOf, withoutBraces, withSlots } from "./generalize.ts";
import type { Analysis } from "./lesson.ts";

const MAX_LINE = 300;
/** The score of a place that a var names, which beats any label. */
export const BY_VAR = 10;

/** One value of a result, and the page on which it is sought. */
export interface AnchorSearch {
  analysis: Analysis;
  layout: Layout;
  leaf: Leaf;
  /** The value's key in the result. */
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

export type Occurrence = Pick<Anchor, "text" | "as" | "decimal">;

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
export function keyedBy({ analysis }: AnchorSearch, text: string): string | undefined {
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
