import { leavesOf } from "../../base/json.ts";
import { namesIn } from "../../base/templates.ts";
import type { RecipeResult } from "../../contract/recipes.ts";
import { flatten, tidy } from "../../text/normalize.ts";
import { placesOf } from "../../text/phrases.ts";
import { ANY, findAll, hasOwnWords } from "../patterns.ts";
import { generalize, type Slot, withoutBraces } from "./generalize.ts";
import type { Analysis, Draft } from "./lesson.ts";

const MAX_QUOTE = 300;
const MAX_QUOTES = 10;
/** A shorter value stands on a page by chance. */
const MIN_SUBJECT = 3;

/** The texts that are this run's own data: what it read, and what a model picked. */
function dataOf(analysis: Analysis, drafts: Draft[], result: RecipeResult): Slot[] {
  const picked = drafts.flatMap(({ step, seen }) => {
    const target = step.judged && seen?.outcome.target;
    const typed = step.judged && (seen?.action.value ?? seen?.action.option);
    return [
      ...(target?.row?.texts ?? []),
      ...(target && target.role !== "button" ? [target.name] : []),
      ...(typeof typed === "string" ? [typed] : []),
    ];
  });
  const read = result.from === "page" ? leavesOf(analysis.result).map(String) : [];
  const texts = [...picked, ...read].map((text) => tidy(text).trim());
  return texts.filter((text) => /\p{L}/u.test(text) && !/^\S*\d\S*$/.test(text)).map((text) => [text, ANY]);
}

/** What a site must show for a replay to count as done. */
export function learnEvidence(
  analysis: Analysis,
  drafts: Draft[],
  result: RecipeResult,
  hasWritten: boolean,
): string[] {
  const { vars } = analysis;
  const text = flatten(analysis.page.text);
  const shown = analysis.shown.map(flatten);
  const hasVar = (pattern: string): boolean => namesIn(pattern).some((name) => vars.has(name));
  const quotes = analysis.evidence.map((quote) =>
    withoutBraces(flatten(quote.replace(/\[\w*e\d+ [\w-]+ "([^"]*)"[^\]]*\]/g, "$1")))
      .trim()
      .replace(/[.!…。]+$/, ""),
  );

  function patternsOf(data: Slot[]): string[] {
    return quotes.flatMap((quote) => {
      const own = generalize(quote, vars, data);
      // A quoted number alone proves nothing next time, so its whole line is tried too.
      const line = text.split("\n").find((each) => each.length <= MAX_QUOTE && placesOf(each, quote).length > 0);
      const wider = line && generalize(withoutBraces(line), vars, data);
      const pattern = [own, wider ?? ""].find(hasOwnWords) ?? (hasVar(own) ? own : "");
      return pattern && shown.some((each) => findAll(pattern, each, vars).length > 0) ? pattern : [];
    });
  }

  if (!hasWritten && result.from !== "evidence" && result.from !== "nothing") {
    // Here the result is the proof, so long as the page is still about what was asked for.
    const subjects = [...vars].filter(([, value]) => value.length >= MIN_SUBJECT && placesOf(text, value).length > 0);
    return result.from === "page" ? subjects.map(([name]) => `{{${name}}}`).slice(0, MAX_QUOTES) : [];
  }
  const open = patternsOf(dataOf(analysis, drafts, result));
  const patterns = [
    ...new Set(open.some(hasOwnWords) ? open : patternsOf(dataOf(analysis, drafts, { from: "nothing" }))),
  ];
  const isSound = (pattern: string): boolean =>
    hasWritten || findAll(pattern, text, vars).length <= 1 || !pattern.includes("{{");
  return patterns.every(isSound)
    ? patterns.filter((pattern) => pattern.length <= MAX_QUOTE * 2).slice(0, MAX_QUOTES)
    : [];
}
