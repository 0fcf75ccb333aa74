import { namesIn } from "../../base/templates.ts";
import { tidy } from "../../text/normalize.ts";
import { holdsName } from "../../text/phrases.ts";
import { aroundVars, slotsOf, withoutBraces, withSlots } from "../learn/generalize.ts";
import { matchWhole, type Values } from "../patterns.ts";
import { CELL_BORDER, isRow } from "./list-page.ts";

const MAX_LINE = 300;
/** How many lines count besides the headings. A value may be in many lines by chance. */
const MAX_OTHER_LINES = 2;
const MAX_PATTERNS = 20;
const PROSE_WORDS = 20;

/** A page's headings ("# …"), table cells ("| …") and other lines. */
function piecesOf(text: string): string[] {
  const pieces = tidy(text)
    .split("\n")
    .flatMap((line) => (isRow(line) ? line.split(CELL_BORDER).map((cell) => `| ${cell.trim()}`) : line.trim()));
  return [...new Set(pieces)].filter((piece) => piece.length <= MAX_LINE);
}

const markOf = (piece: string): string => /^(?:#+|\|) /.exec(piece)?.[0] ?? "";

const isProse = (piece: string): boolean => piece.split(" ").length > PROSE_WORDS;

/** A shorter value stands on a page by chance. */
const canName = (value: string): boolean => !value.includes("\n") && value.length >= (/\p{L}/u.test(value) ? 2 : 3);

/**
 * Patterns that show which record a page is about: one for each place that shows a var. Text in
 * `earlier(name)`, which was seen before that var had any effect, holds it by chance and is
 * skipped.
 */
export function subjectOf(text: string, vars: Values, earlier: (name: string) => string): string[] {
  const slots = slotsOf(new Map([...vars].filter(([, value]) => canName(value.trim()))));
  const chosen = [...vars].flatMap(([name, value]) => {
    const old = new Set(piecesOf(earlier(name)));
    const holding = canName(value.trim())
      ? piecesOf(text).filter((piece) => holdsName(piece, value) && !old.has(piece))
      : [];
    const headings = holding.filter((piece) => piece.startsWith("#"));
    const plainLines = holding.filter((piece) => markOf(piece) === "");
    // A sentence may use the value as an ordinary word, so it counts only where nothing shorter holds it.
    const isNamed = holding.some((piece) => !isProse(piece));
    const lines = plainLines.filter((piece) => !isNamed || !isProse(piece)).slice(0, MAX_OTHER_LINES);
    return [...headings, ...lines, ...holding.filter(isRow).slice(0, 1)];
  });
  const patterns = [...new Set(chosen)].map((piece) => {
    const mark = markOf(piece);
    return mark + aroundVars(withSlots(withoutBraces(piece.slice(mark.length)), slots));
  });
  const sound = patterns.filter((pattern) => namesIn(pattern).some((name) => vars.has(name)));
  return sound.filter((pattern) => missingSubject([pattern], text, vars) === undefined).slice(0, MAX_PATTERNS);
}

/** The first var that is not where the patterns expect it. Undefined if it is the right page. */
export function missingSubject(patterns: string[], text: string, vars: Values): string | undefined {
  const free = new Set(piecesOf(text));
  const leastOpenFirst = patterns.toSorted((a, b) => a.split("{{*}}").length - b.split("{{*}}").length);
  for (const pattern of leastOpenFirst) {
    const names = namesIn(pattern).filter((name) => vars.has(name));
    const values = names.map((name) => vars.get(name)?.trim() ?? "");
    if (values.some((value) => value === "" || value.includes("\n") || value.length > MAX_LINE / 2)) continue;
    const fits = (piece: string): boolean =>
      markOf(piece) === markOf(pattern) &&
      values.every((value) => holdsName(piece, value)) &&
      matchWhole(pattern, piece, vars) !== undefined;
    const place = free.values().find(fits);
    if (place === undefined) return names[0];
    free.delete(place);
  }
  return undefined;
}
