import { plain } from "../../text/normalize.ts";
import { occurrences } from "../../text/phrases.ts";
import { endpointOf } from "./requests.ts";
import type { Source } from "./sources.ts";

export const SOUNDS_FAILED =
  /\b(?:error|failed|failure|unable|invalid|incorrect|denied|declined|rejected|sorry|went wrong|try again|no (?:results?|matches)|(?:could|can|was|were|has|is) ?n[o']t|not (?:yet|been|saved|sent|found))\b|失败|错误|无效|未能|无法/i;

/** A quote as it would stand in a source: without the snapshot's brackets or a sentence's last mark. */
export function quoted(evidence: string): string {
  const bare = evidence.replace(/\[\w*e\d+ [\w-]+ "([^"]*)"[^\]]*\]/g, "$1");
  return plain(bare)
    .replace(/^'(.*)'$/, "$1")
    .replace(/[.!…。]+$/, "");
}

const isAddress = (quote: string): boolean => /^(?:https?:\/\/|\/\w)\S*$/.test(quote);

export function holds(source: Source, quote: string): boolean {
  return occurrences(source.text, quote) > 0 || (isAddress(quote) && source.url.toLowerCase().includes(quote));
}

export function linesWith({ raw }: Source, quote: string): string[] {
  return raw
    .split("\n")
    .map(plain)
    .filter((line) => occurrences(line, quote) > 0);
}

/** Each ends just before what it denies. */
const NEGATIONS = [
  /(?:\bnot|n't|\bnever|\bcannot|\b(?:unable|failed) to) (?:(?:be|been|being|get|yet|\p{L}+ly) )*$/u,
  /(?:^|[.!:] )no(?:thing)? (?:\p{L}+ ){0,3}(?:was|were|been) $/u,
  /(?:未能?|没有?|无法|不)(?:成功)?$/u,
];

/** The line in which a text only says the opposite of a quote, as "was not saved" does of "saved". */
export function denialOf(text: string, quote: string): string | undefined {
  const lines = text.split("\n").filter((line) => plain(line).includes(quote));
  const denies = (line: string): boolean =>
    plain(line)
      .split(quote)
      .slice(0, -1)
      .every((before) => NEGATIONS.some((negation) => negation.test(before)));
  return quote && lines.every(denies) ? lines[0] : undefined;
}

/** A wait is met by the start of a word too. This gives the quote with the rest of that word, as the sources have it. */
export function completed(sources: Source[], quote: string): string {
  if (sources.some((source) => holds(source, quote))) return quote;
  const word = new RegExp(`\\p{L}*${RegExp.escape(quote)}\\p{L}*`, "u");
  return sources.map(({ text }) => word.exec(text)?.[0]).findLast(Boolean) ?? quote;
}

/** Whether nothing is left of a quote once all that the agent typed is taken out. */
export function isOnlyTyped(quote: string, typed: string[]): boolean {
  if (typed.some((value) => occurrences(value, quote) > 0)) return true;
  const rest = typed.reduce((left, value) => left.replaceAll(value, ""), quote);
  return rest !== quote && !/[\p{L}\p{N}]/u.test(rest);
}

function isNewIn(source: Source, earlier: Source, quote: string): boolean {
  if (!holds(earlier, quote)) return true;
  if (source.kind !== "page") return false;
  if (occurrences(source.text, quote) > occurrences(earlier.text, quote)) return true;
  // "You will see Thank you" before does not make the heading "Thank you" old; a ticking clock makes nothing new.
  const withoutNumbers = (line: string): string => line.replace(/\d+/g, "");
  const known = new Set(linesWith(earlier, quote).map(withoutNumbers));
  return linesWith(source, quote).some((line) => !known.has(withoutNumbers(line)));
}

/**
 * The sources that show a quote after the step at `at`, where it was not before: neither on the page that the
 * step began on, nor on an earlier view of the same address.
 */
export function freshSources(sources: Source[], quote: string, at: number): Source[] {
  const before = sources.filter((source) => source.at <= at);
  const began = before.findLast(({ kind }) => kind === "page");
  return sources.filter((source) => {
    if (source.at <= at || !holds(source, quote)) return false;
    if (source.kind === "event") return true;
    const comparable = (earlier: Source): boolean =>
      (earlier.kind === "page" || source.kind !== "page") &&
      (earlier.at === began?.at || endpointOf(earlier.url) === endpointOf(source.url));
    return before.filter(comparable).every((earlier) => isNewIn(source, earlier, quote));
  });
}
