import { namesIn } from "../../base/templates.ts";
import type { Anchor } from "../../contract/recipes.ts";
import { isHeading, withoutMark } from "../anchors.ts";
import { ANY, hasOwnWords, VALUE } from "../patterns.ts";
import {
  type AnchorSearch,
  BY_VAR,
  type Candidate,
  keyedBy,
  labelScore,
  type Occurrence,
} from "./anchor-candidates.ts";
import { generalize, withoutBraces } from "./generalize.ts";

/** How far below its card's title a value may stand. */
const CARD_LINES = 6;
/** A line's layout without its content: "Bolts: 4.20" and "Nuts: 12" are both "a: 0". */
const shapeOf = (line: string): string => line.replace(/\d[\d.,]*/g, "0").replace(/\p{L}[\p{L} ]*/gu, "a");

/** The labels of the lines like line `at`, `distance` above and below: other records of a list. */
function peerLabels(lines: string[], at: number, labelAt: number, distance: number): string[] {
  const shape = shapeOf(lines[at] ?? "");
  return [-distance, distance].flatMap((offset) =>
    shapeOf(lines[at + offset] ?? "") === shape ? (lines[labelAt + offset] ?? []) : [],
  );
}

/** Anchors that need only the value's own line. `score` is that of its words as a label. */
function byOwnLine(
  { analysis, hasWritten }: AnchorSearch,
  line: string,
  anchor: Occurrence,
  score: number | undefined,
): Candidate[] {
  const { vars, wording } = analysis;
  const candidates: Candidate[] = score === undefined ? [] : [{ anchor, score }];
  const isKeyed = namesIn(anchor.text).some((name) => vars.has(name));
  if (isKeyed && !hasWritten && anchor.text !== VALUE) candidates.push({ anchor, score: BY_VAR + (score ?? 0) });
  if (wording.selects) return candidates;

  // The page's title needs no label, and neither does its only amount.
  if (line.startsWith("# ")) candidates.push({ anchor, score: 0 });
  const amount = anchor.text === VALUE ? generalize(line, new Map()) : anchor.text;
  const isBareAmount = !hasOwnWords(anchor.text) && anchor.as && /[\p{Sc}%°]/u.test(amount);
  if (isBareAmount) candidates.push({ anchor: { ...anchor, text: amount }, score: -0.5 });
  return candidates;
}

function byLabelAbove(search: AnchorSearch, at: number, occurrence: Occurrence): Candidate[] {
  const { lines } = search.layout;
  const [previous = "", line = "", next = ""] = [lines[at - 1], lines[at], lines[at + 1]];
  const text = withoutMark(previous);
  // Under a heading, the line may be the first of a list.
  const leadsList = isHeading(previous) && shapeOf(next) === shapeOf(line);
  const isLabel = previous !== "" && !/\d/.test(previous) && !search.others.includes(text);
  if (hasOwnWords(occurrence.text) || !isLabel || leadsList) return [];

  const label = generalize(withoutBraces(text), search.analysis.vars);
  const score = labelScore(search, label, peerLabels(lines, at, at - 1, 2));
  return score === undefined ? [] : [{ anchor: { ...occurrence, after: label }, score }];
}

/** The anchor under a title that holds a var, as a price is under its product's name. */
function byCardTitle(search: AnchorSearch, at: number, occurrence: Occurrence): Anchor | undefined {
  const { lines } = search.layout;
  const matchesAnyLine = occurrence.text === VALUE && !occurrence.as;
  if (matchesAnyLine || search.hasWritten) return undefined;
  for (let within = 1; within <= CARD_LINES; within++) {
    const title = lines[at - within] ?? "";
    const after = keyedBy(search, withoutMark(title));
    const isSubtitle = isHeading(lines[at] ?? "") && isHeading(title);
    if (after !== undefined && (!after.includes(ANY) || isSubtitle)) return { ...occurrence, after, within };
    if (isHeading(title)) break;
  }
  return undefined;
}

/** Anchors for a value in line `at`: by its own words, the line above, or its card's title. */
export function inLine(search: AnchorSearch, at: number, occurrence: Occurrence): Candidate[] {
  const { lines } = search.layout;
  const ownScore = labelScore(search, occurrence.text, peerLabels(lines, at, at, 1));
  const inCard = byCardTitle(search, at, occurrence);
  return [
    ...byOwnLine(search, lines[at] ?? "", occurrence, ownScore),
    ...byLabelAbove(search, at, occurrence),
    ...(inCard ? [{ anchor: inCard, score: (ownScore ?? 0) - 0.01 }] : []),
  ];
}
