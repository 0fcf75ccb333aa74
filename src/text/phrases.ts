import { fold } from "./normalize.ts";

/** Scripts that put no space between words, or none before a particle. */
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

const joinsAs = (kind: RegExp, text: string, at: number): boolean => {
  const pair = at > 0 ? text.slice(at - 1, at + 1) : "";
  return kind.test(pair) && !UNSPACED.test(pair);
};

function splitsNumber(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - 2), at);
  const after = text.slice(at, at + 2);
  return (/\d$/.test(before) && /^[.,]?\d/.test(after)) || (/\d[.,]$/.test(before) && /^\d/.test(after));
}

/** Whether a cut at `at` falls inside a word or a number. One between "40" and "kg" does not. */
export const splitsWord = (text: string, at: number): boolean =>
  joinsAs(/^[\p{L}\p{M}]{2}$/u, text, at) || splitsNumber(text, at);

/** As `splitsWord`, and also between a letter and a digit: KX-200 is not KX-200A. */
export const splitsName = (text: string, at: number): boolean =>
  joinsAs(/^[\p{L}\p{M}\p{N}]{2}$/u, text, at) || splitsNumber(text, at);

/** Where a phrase stands whole in a text. Both are folded already. */
export function placesIn(text: string, phrase: string, splits = splitsWord, most = Number.POSITIVE_INFINITY): number[] {
  const places: number[] = [];
  let at = phrase ? text.indexOf(phrase) : -1;
  while (at >= 0 && places.length < most) {
    const isWhole = !splits(text, at) && !splits(text, at + phrase.length);
    if (isWhole) places.push(at);
    at = text.indexOf(phrase, at + (isWhole ? phrase.length : 1));
  }
  return places;
}

/** Where a phrase stands as whole words, in any case: "saved" is not in "unsaved", nor "12" in "123". */
export const placesOf = (text: string, phrase: string): number[] => placesIn(fold(text), fold(phrase));

/** How often a phrase stands as whole words. Both are folded already. */
export const occurrences = (text: string, phrase: string): number => placesIn(text, phrase).length;

/** Whether a text holds a name or a code whole: "Dan Leeming" does not hold "Dan Lee". */
export const holdsName = (text: string, name: string): boolean =>
  placesIn(fold(text), fold(name).trim(), splitsName).length > 0;
