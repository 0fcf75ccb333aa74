import type { Receipt } from "../../contract/recipes.ts";
import { tidy } from "../../text/normalize.ts";
import { holdsName } from "../../text/phrases.ts";
import { ANY, hasOwnWords, matchWhole, type Values } from "../patterns.ts";
import { lineContextOf, MAX_LINES, MAX_SURPRISES, ownLines, type SiteAnswer } from "./answer.ts";
import { answerDifference, requestDifference } from "./exchange.ts";
import { varsIn } from "./lines.ts";
import { hasMorePages, isRow } from "./list-page.ts";

export interface Difference {
  /** How the exchange differs. */
  exchange?: string;
  /** The receipt's patterns that no line meets. */
  missing: string[];
  /** The lines that the receipt does not know. */
  unknown: string[];
}

function exchangeDifference(
  { exchange: shape }: Receipt,
  { exchange: sent }: SiteAnswer,
  vars: Values,
): string | undefined {
  if (!shape) return undefined;
  const request = requestDifference(shape, sent, vars);
  if (request || !sent) return request;
  const { missing, unknown } = answerDifference(shape, sent, vars);
  return missing.length + unknown.length > 0
    ? `Its answer has ${unknown.join(", ") || `no ${missing[0]}`}.`
    : undefined;
}

/** How a site's answer differs from a receipt. */
export function differenceOf(receipt: Receipt, answer: SiteAnswer, given: Values): Difference {
  const { vars } = lineContextOf(answer, given);
  const { proof, lines, others, surprises } = receipt;
  const own = ownLines(answer, given);
  const seen = [...answer.shown, ...answer.passed, ...own];
  const isMet = (pattern: string): boolean => seen.some((line) => matchWhole(pattern, line, vars));
  // An empty value is not echoed, and a long one is cut or drawn as several lines.
  const isOneLine = (name: string): boolean => /^.{1,200}$/.test(tidy(vars.get(name) ?? "").trim());
  const canBeMet = (pattern: string): boolean => varsIn(pattern, vars).every(isOneLine);
  const loosened = (pattern: string): string =>
    varsIn(pattern, vars)
      .reduce((text, name) => text.replaceAll(`{{${name}}}`, ANY), pattern)
      .replace(/\{\{\*\}\}(?: \{\{\*\}\})+/g, ANY);
  const isProven = (pattern: string): boolean =>
    canBeMet(pattern) ? isMet(pattern) : !hasOwnWords(pattern) || isMet(loosened(pattern));

  // Vars are opened here: "Added Ben" beside "Added Ana" is an earlier entry, and no surprise.
  const known = [...proof, ...lines, ...others].map((pattern) =>
    hasOwnWords(pattern) || !canBeMet(pattern) ? loosened(pattern) : pattern,
  );
  const ignoresPlainLines = surprises >= MAX_SURPRISES && proof.length + lines.length > 0;
  const comparesOnlyMessages = ignoresPlainLines || own.length > MAX_LINES;
  const compared = comparesOnlyMessages ? own.filter((line) => answer.messages.includes(line)) : own;
  // The record's row may be on a later page of the list, if the proof does not rest on it.
  const mayLackRow = hasMorePages(answer) && proof.some((pattern) => !isRow(pattern));
  const [key] = lines.filter(isRow).flatMap((pattern) => varsIn(pattern, vars));
  const isOtherRow = (line: string): boolean =>
    mayLackRow && isRow(line) && key !== undefined && !holdsName(line, vars.get(key) ?? "");
  // A value that the site echoes anyway says nothing new by standing on a line of its own.
  const echoes = [...proof, ...lines].flatMap((pattern) => varsIn(pattern, vars)).map((name) => `{{${name}}}`);
  const isKnown = (line: string): boolean => [...known, ...echoes].some((pattern) => matchWhole(pattern, line, vars));
  const unknown = compared.filter((line) => !isKnown(line) && !isOtherRow(line));
  // The label of a value that was left empty may be gone too.
  const mayLackLabels = unknown.length === 0 && [...given.values()].some((value) => value.trim() === "");
  function isWanted(pattern: string): boolean {
    const isLabel = varsIn(pattern, vars).length === 0;
    // Only the proof must be new. A fixed line beside it may have been drawn sooner this time.
    if (isLabel && proof.length > 0 && answer.old.includes(pattern)) return false;
    return canBeMet(pattern) && !(mayLackLabels && isLabel) && !(mayLackRow && isRow(pattern));
  }
  return {
    exchange: exchangeDifference(receipt, answer, vars),
    missing: [...proof.filter((each) => !isProven(each)), ...lines.filter((each) => isWanted(each) && !isMet(each))],
    unknown,
  };
}
