import type { PageFacts } from "../../browser/types.ts";
import type { Reading } from "../../contract/recipes.ts";
import { numbersIn } from "../../text/numbers.ts";
import { generalize, withoutBraces } from "../learn/generalize.ts";
import { matchWhole, type Values } from "../patterns.ts";

const MAX_LINE = 120;

const linesBeside = ({ text }: PageFacts): string[] =>
  text.split("\n").filter((line) => !line.startsWith("|") && line.length <= MAX_LINE && /\d/.test(line));

const usableControls = ({ controls }: PageFacts): string[] =>
  controls.flatMap(({ name, state, inRow }) => (name && !inRow && state !== "disabled" ? name : []));

/** A page number stays literal: a link "2", where there was only "1", means more pages. */
const controlPattern = (name: string, vars: Values): string =>
  /^\d+$/.test(name) ? name : generalize(withoutBraces(name), vars);

const largestIn = (line: string): number => Math.max(...numbersIn(line));

/** The controls, and the lines that gave its length, around a list that fitted on one page. */
export function surroundingsOf(page: PageFacts, length: number, vars: Values): Pick<Reading, "controls" | "counts"> {
  const counts = linesBeside(page).filter((line) => largestIn(line) === length);
  const distinct = (patterns: string[]): string[] => [...new Set(patterns.filter(Boolean))];
  return {
    controls: distinct(usableControls(page).map((name) => controlPattern(name, vars))),
    counts: distinct(counts.map((line) => generalize(withoutBraces(line), vars))).slice(0, 10),
  };
}

/**
 * Why a list may go on beyond this page. Undefined if its surroundings are as they were learned.
 */
export function signOfMore(
  { controls, counts = [] }: Reading,
  page: PageFacts,
  length: number,
  vars: Values,
): string | undefined {
  if (!controls) return undefined;
  const isKnown = (patterns: string[], text: string): boolean => patterns.some((each) => matchWhole(each, text, vars));
  const control = usableControls(page).find((name) => !isKnown(controls, name));
  if (control) return `The list has a control that it did not have, "${control}", so it may go on.`;
  const isRange = (line: string): boolean => new RegExp(String.raw`\b1 ?[-–—~〜] ?${length}\b`).test(line);
  const count = linesBeside(page).find((line) => (isKnown(counts, line) || isRange(line)) && largestIn(line) > length);
  return count && `The page says "${count}", and the list has ${length} rows.`;
}
