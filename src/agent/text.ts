import { estimateTokens } from "../contract/tokens.ts";

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

/** The length of the longest start of `text` that fits, ending with a whole line where there is one. */
export function lengthWithin(text: string, tokens: number): number {
  let length = Math.min(text.length, Math.max(1, tokens) * 8);
  for (let size = estimateTokens(text.slice(0, length)); size > tokens && length > 1; ) {
    length = Math.max(1, Math.floor(length * Math.min(0.95, tokens / size)));
    size = estimateTokens(text.slice(0, length));
  }
  if (length === text.length) return length;
  const lineEnd = text.lastIndexOf("\n", length);
  return lineEnd > length / 2 ? lineEnd : length;
}

/** Cuts text to a number of tokens, and says so. */
export function clip(text: string, tokens: number): string {
  const length = lengthWithin(text, tokens);
  if (length === text.length) return text;
  return `${text.slice(0, length).toWellFormed()}\n… ${text.length - length} more characters left out`;
}

/** Marks untrusted text as data for a model. The text cannot close the mark. */
export function asData(text: string): string {
  return `<data>\n${text.replace(/<(\s*\/?\s*data\s*)>/gi, "‹$1›")}\n</data>`;
}

/** The form in which texts are compared: no case, markup, fancy punctuation or extra space. */
export function plain(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\u00ad\u200b-\u200f\\*`]/g, "")
    .replace(/[‘’“”"]/g, "'")
    .replace(/[‐-―−]/g, "-")
    .replace(/^#+ |\|/gm, " ")
    .replace(/\s+/g, " ")
    .trim();
}

const WORD_CHARACTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u;

/** Whether a cut between two texts falls inside a word or a number. */
function joins(before: string, after: string): boolean {
  if (WORD_CHARACTER.test(before.slice(-1)) && WORD_CHARACTER.test(after.slice(0, 1))) return true;
  return /\d(?:\n|\.\n|\n\.)\d/.test(`${before.slice(-2)}\n${after.slice(0, 2)}`);
}

/** How often a phrase occurs as whole words: "saved" is not in "unsaved", nor "12" in "123". Both are `plain`. */
export function occurrences(text: string, phrase: string): number {
  if (!phrase) return 0;
  let count = 0;
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + phrase.length)) {
    const end = at + phrase.length;
    if (!joins(text.slice(Math.max(0, at - 2), at), phrase) && !joins(phrase, text.slice(end, end + 2))) count++;
  }
  return count;
}
