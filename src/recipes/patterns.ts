import { namesIn } from "../base/templates.ts";

export type Values = ReadonlyMap<string, string>;

export const ANY = "{{*}}";
export const CODE = "{{#}}";
export const VALUE = "{{=}}";

const PLACEHOLDERS = /(\{\{[^{}\n]{1,210}\}\})/;
const MAX_GAP = 1000;
const LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u;

/** Text with its spacing made even, line by line. */
export const tidy = (text: string): string => text.replace(/[\u00ad\u200b-\u200f]/g, "").replace(/[^\S\n]+/g, " ");

/** For comparing. Every character keeps its place. */
export function fold(text: string): string {
  return text
    .replaceAll("İ", "i")
    .toLowerCase()
    .replace(/[‘’“”"]/g, "'")
    .replace(/[‐-―−]/g, "-")
    .replaceAll("\n", " ");
}

export const same = (a: string, b: string): boolean => fold(tidy(a)).trim() === fold(tidy(b)).trim();

/** A page's text as prose: without the marks of headings and tables. */
export const flatten = (text: string): string => tidy(text.replace(/^#+ |\\?\|/gm, " ")).replace(/ ?\n\s*/g, "\n");

/** Whether a cut at `at` would split a word or a number. */
function splits(text: string, at: number): boolean {
  const [before = "", after = ""] = [text[at - 1], text[at]];
  if (LETTER.test(before) && LETTER.test(after)) return true;
  return (
    /\d[.,]?$/.test(text.slice(Math.max(0, at - 2), at)) &&
    /^[.,]?\d/.test(text.slice(at, at + 2)) &&
    /\d/.test(before + after)
  );
}

/** Where a phrase stands as whole words, in any case. */
export function placesOf(text: string, phrase: string): number[] {
  const [whole, part] = [fold(text), fold(phrase)];
  const places: number[] = [];
  for (let at = part ? whole.indexOf(part) : -1; at >= 0; at = whole.indexOf(part, at + 1)) {
    const isFree = at >= (places.at(-1) ?? -part.length) + part.length;
    if (isFree && !splits(whole, at) && !splits(whole, at + part.length)) places.push(at);
  }
  return places;
}

/** Changes the text between a pattern's placeholders. */
export function mapLiterals(pattern: string, change: (literal: string) => string): string {
  return pattern
    .split(PLACEHOLDERS)
    .map((part, index) => (index % 2 === 0 ? change(part) : part))
    .join("");
}

export const literalOf = (pattern: string): string =>
  pattern
    .split(PLACEHOLDERS)
    .filter((_, index) => index % 2 === 0)
    .join(" ");

export const hasOwnWords = (pattern: string): boolean => /\p{L}{2}/u.test(literalOf(pattern));

export interface Match {
  text: string;
  /** What stood at `{{=}}`. */
  value?: string;
}

interface Compiled {
  /** One more than `gaps`. */
  pieces: string[];
  gaps: string[];
}

function compile(pattern: string, vars: Values): Compiled {
  const [pieces, gaps]: [string[], string[]] = [[], []];
  let piece = "";
  for (const [index, part] of pattern.split(PLACEHOLDERS).entries()) {
    if (index % 2 === 1 && [ANY, CODE, VALUE].includes(part)) {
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
  };
}

/** A random code may happen to have no digit. */
const fills = (gap: string, text: string): boolean =>
  !text.includes("\n") && (gap === CODE ? /^(?=\S*\d|[A-Z-]{4,}$)\S+$/.test(text) : gap === ANY || text.trim() !== "");

/** Each piece takes its first place, so no pattern can make this backtrack. */
function matchFrom(
  { pieces, gaps }: Compiled,
  text: string,
  folded: string,
  start: number,
  toEnd: boolean,
): Match | undefined {
  let at = start + (pieces[0]?.length ?? 0);
  let value: string | undefined;
  for (const [index, gap] of gaps.entries()) {
    const piece = pieces[index + 1] ?? "";
    const isLast = index === gaps.length - 1;
    const ahead = text.slice(at, at + MAX_GAP + piece.length);
    let length: number | undefined;
    if (isLast && toEnd) length = text.length - piece.length - at;
    else if (piece) length = placesOf(ahead, piece)[0];
    else length = (gap === CODE ? /^\S*[\p{L}\d]/u : /^.*/).exec(ahead)?.[0].length;
    if (length === undefined || length < 0 || !folded.startsWith(piece, at + length)) return undefined;
    const filling = text.slice(at, at + length);
    if (!fills(gap, filling) || splits(folded, at) || splits(folded, at + length)) return undefined;
    if (gap === VALUE) value = filling.trim();
    at += length + piece.length;
  }
  return (toEnd ? at === text.length : !splits(folded, at)) ? { text: text.slice(start, at).trim(), value } : undefined;
}

export function matchWhole(pattern: string, given: string, vars: Values): Match | undefined {
  const compiled = compile(pattern, vars);
  const text = tidy(given).trim();
  const folded = fold(text);
  return folded.startsWith(compiled.pieces[0] ?? "") ? matchFrom(compiled, text, folded, 0, true) : undefined;
}

/** Every passage of a `flatten`ed text that fits. One that opens with a wildcard starts at a word. */
export function findAll(pattern: string, text: string, vars: Values): string[] {
  const compiled = compile(pattern, vars);
  const [first = "", second = ""] = compiled.pieces;
  const wordBefore = (at: number): number => at - (/\S*$/.exec(text.slice(Math.max(0, at - 100), at))?.[0].length ?? 0);
  const starts = first ? placesOf(text, first) : placesOf(text, second).map(wordBefore);
  const folded = fold(text);
  return starts.flatMap((start) => matchFrom(compiled, text, folded, start, false)?.text ?? []);
}
