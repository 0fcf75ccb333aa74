import { plain } from "../../text/normalize.ts";
import { occurrences } from "../../text/phrases.ts";
import { endpointOf } from "../writes/payload.ts";
import type { Source } from "./sources.ts";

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

function linesWith({ raw }: Source, quote: string): string[] {
  return raw
    .split("\n")
    .map(plain)
    .filter((line) => occurrences(line, quote) > 0);
}

/** Extends a quote to whole words, as the sources have them: a wait matches part of a word too. */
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
  if (source.kind !== "page" && source.kind !== "glimpse") return false;
  if (occurrences(source.text, quote) > occurrences(earlier.text, quote)) return true;
  // A quote is new in a new line, as "Thank you" is after "You will see Thank you". Other digits
  // alone, as on a clock, make no new line.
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
      (earlier.kind === "page" || (source.kind === "aside" && earlier.kind !== "glimpse")) &&
      (earlier.at === began?.at || endpointOf(earlier.url) === endpointOf(source.url));
    return before.filter(comparable).every((earlier) => isNewIn(source, earlier, quote));
  });
}
