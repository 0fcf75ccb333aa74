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

const MAX_LISTED = 5;

/** Some texts in quotation marks, for a message. */
export function listed(texts: string[]): string {
  const shown = texts.slice(0, MAX_LISTED).map((text) => JSON.stringify(shorten(text, 120)));
  return shown.join(", ") + (texts.length > MAX_LISTED ? ` and ${texts.length - MAX_LISTED} more` : "");
}

/** A part of a prompt, or nothing if it has no body. */
export const section = (title: string, body: string | undefined | false): string => (body ? `${title}\n${body}` : "");

export const joined = (sections: string[]): string => sections.filter(Boolean).join("\n\n");
