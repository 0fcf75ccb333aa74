import { namesIn } from "../base/templates.ts";
import { fold, same, tidy } from "../text/normalize.ts";
import { readingsOf } from "../text/numbers.ts";
import { placesIn, splitsWord } from "../text/phrases.ts";

export type Values = ReadonlyMap<string, string>;

// A pattern is text with placeholders: a var such as `{{name}}`, or one of these gaps.

/** Any text within a line. */
export const ANY = "{{*}}";
/** A number or a code. */
export const CODE = "{{#}}";
/** The value to read. */
export const VALUE = "{{=}}";
/** A number or code that is not zero. */
export const NONZERO = "{{+}}";
/** A text that the page showed of the record before the write. The var `@` lists these. */
export const EARLIER = "{{@}}";

const PLACEHOLDERS = /(\{\{[^{}\n]{1,210}\}\})/;
const MAX_GAP = 1000;
/** A search gives up after this much work, in characters. A real pattern on the longest page needs a small part of it. */
const EFFORT = { most: 2_000_000, perGap: 50 };

/** Changes the text between a pattern's placeholders. */
export function mapLiterals(pattern: string, change: (literal: string) => string): string {
  return pattern
    .split(PLACEHOLDERS)
    .map((part, index) => (index % 2 === 0 ? change(part) : part))
    .join("");
}

/** A pattern's text without its placeholders. */
export const literalOf = (pattern: string): string =>
  pattern
    .split(PLACEHOLDERS)
    .filter((_, index) => index % 2 === 0)
    .join(" ");

export const hasOwnWords = (pattern: string): boolean => /\p{L}{2}/u.test(literalOf(pattern));

export interface PatternMatch {
  text: string;
  /** What stood at `{{=}}`. */
  value?: string;
}

interface Compiled {
  /** The fixed text around the gaps, so there is one more piece than there are gaps. */
  pieces: string[];
  gaps: string[];
  vars: Values;
}

/** The var whose amount a placeholder such as `{{#total}}` stands for. */
function amountVarOf(placeholder: string, vars: Values): string | undefined {
  const name = placeholder.slice(2, -2);
  return name.startsWith("#") && !vars.has(name) && vars.has(name.slice(1)) ? name.slice(1) : undefined;
}

const isGap = (placeholder: string, vars: Values): boolean =>
  [ANY, CODE, VALUE, NONZERO, EARLIER].includes(placeholder) || amountVarOf(placeholder, vars) !== undefined;

function compile(pattern: string, vars: Values): Compiled {
  const [pieces, gaps]: [string[], string[]] = [[], []];
  let piece = "";
  for (const [index, part] of pattern.split(PLACEHOLDERS).entries()) {
    if (index % 2 === 1 && isGap(part, vars)) {
      pieces.push(piece);
      gaps.push(part);
      piece = "";
    } else piece += index % 2 === 1 ? (vars.get(namesIn(part)[0] ?? "") ?? part) : part;
  }
  const even = [...pieces, piece].map((each) => tidy(fold(each)));
  const last = even.length - 1;
  return {
    pieces: even
      .map((each, at) => (at === last ? each.trimEnd() : each))
      .map((each, at) => (at ? each : each.trimStart())),
    gaps,
    vars,
  };
}

function fills(gap: string, text: string, vars: Values): boolean {
  if (text.includes("\n")) return false;
  if (gap === ANY) return true;
  // A random code may happen to have no digit.
  if (gap === CODE) return /^(?=\S*\p{Nd}|[A-Z-]{4,}$)\S+$/u.test(text);
  if (gap === NONZERO) return /^(?=\S*[1-9])(?:\S+|[\d ]+)$/.test(fold(text));
  if (gap === EARLIER) return (vars.get("@") ?? "").split("\n").some((line) => same(line, text));
  const name = amountVarOf(gap, vars);
  if (name === undefined) return text.trim() !== "";
  const value = vars.get(name)?.trim() ?? "";
  return same(text, value) || readingsOf(text).some((amount) => readingsOf(value)[0] === amount);
}

/** Each piece is matched at its first occurrence, so no pattern can make this backtrack. */
function matchFrom(
  { pieces, gaps, vars }: Compiled,
  text: string,
  folded: string,
  start: number,
  toEnd: boolean,
  effort = { left: EFFORT.most },
): PatternMatch | undefined {
  let at = start + (pieces[0]?.length ?? 0);
  let value: string | undefined;
  for (const [index, gap] of gaps.entries()) {
    const piece = pieces[index + 1] ?? "";
    const isLast = index === gaps.length - 1;
    const ahead = text.slice(at, at + MAX_GAP + piece.length);
    let length: number | undefined;
    if (isLast && toEnd) length = text.length - piece.length - at;
    else if (piece) length = placesIn(folded.slice(at, at + ahead.length), piece, splitsWord, 1)[0];
    else length = (gap === CODE ? /^\S*[\p{L}\d]/u : /^.*/).exec(ahead)?.[0].length;
    effort.left -= EFFORT.perGap + (length ?? ahead.length);
    if (length === undefined || length < 0 || !folded.startsWith(piece, at + length)) return undefined;
    const filling = text.slice(at, at + length);
    if (!fills(gap, filling, vars) || splitsWord(folded, at) || splitsWord(folded, at + length)) return undefined;
    if (gap === VALUE) value = filling.trim();
    at += length + piece.length;
  }
  return (toEnd ? at === text.length : !splitsWord(folded, at))
    ? { text: text.slice(start, at).trim(), value }
    : undefined;
}

export function matchWhole(pattern: string, given: string, vars: Values): PatternMatch | undefined {
  const compiled = compile(pattern, vars);
  const text = tidy(given).trim();
  const folded = fold(text);
  return folded.startsWith(compiled.pieces[0] ?? "") ? matchFrom(compiled, text, folded, 0, true) : undefined;
}

function wordBefore(text: string, at: number): number {
  let start = at;
  while (start > Math.max(0, at - 100) && /\S/.test(text.charAt(start - 1))) start--;
  return start;
}

/** Every passage of a `flatten`ed text that fits. One that opens with a wildcard starts at a word. */
export function findAll(pattern: string, text: string, vars: Values): string[] {
  const compiled = compile(pattern, vars);
  const [first = "", second = ""] = compiled.pieces;
  const folded = fold(text);
  const effort = { left: EFFORT.most };
  const found: string[] = [];
  for (const place of placesIn(folded, first || second)) {
    if (effort.left < 0) break;
    const match = matchFrom(compiled, text, folded, first ? place : wordBefore(text, place), false, effort);
    if (match) found.push(match.text);
  }
  return found;
}
