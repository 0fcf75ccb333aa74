import { substitute } from "../../base/templates.ts";
import type { RecipeDefinition } from "../../contract/recipes.ts";
import { ANY, findAll, hasOwnWords } from "../../recipes/patterns.ts";
import { signOfMore } from "../../recipes/receipts/list.ts";
import { missingSubject } from "../../recipes/receipts/subject.ts";
import { readResult, readValue } from "../../recipes/results.ts";
import { flatten } from "../../text/normalize.ts";
import { type RunContext, withVars } from "../context.ts";
import { filesSavedBy, heldData, type PageSeen } from "../trace.ts";
import { freshSources, isOnlyTyped, quoted } from "../verifier/evidence.ts";
import { sourcesOf, typedValues } from "../verifier/sources.ts";
import { closingSources, pagesSinceWrite, workOf } from "./answers.ts";

export type Read<Value> = Value | { problem: string };

function lineWith(texts: string[], quote: string): string {
  return texts.flatMap((text) => text.split("\n")).find((line) => line.includes(quote)) ?? quote;
}

/** The site's words as they stand now. */
export function readEvidence(
  run: RunContext,
  { evidence: patterns, result }: RecipeDefinition,
): Read<{ quotes: string[] }> {
  const sources = sourcesOf(run);
  const texts = [...new Set(closingSources(run, sources).map(({ raw }) => raw))].map(flatten);
  const work = workOf(run);
  const isFreshAfter = (quote: string, at: number): boolean => freshSources(sources, quoted(quote), at).length > 0;
  const isFresh = (quote: string): boolean => work.length === 0 || work.some(({ at }) => isFreshAfter(quote, at));
  const passages = (pattern: string): string[] => [
    ...new Set(texts.flatMap((text) => findAll(pattern, text, run.vars))),
  ];
  const quotes: string[] = [];
  for (const pattern of patterns.filter((each) => withVars(run, each).trim())) {
    let found = passages(pattern);
    // The site may shorten or reword what was sent, so try again with the vars as wildcards.
    if (found.length === 0 && work.length > 0 && hasOwnWords(pattern)) {
      const open = substitute(pattern, (name) => (run.vars.has(name) ? ANY : undefined));
      found = passages(open.replace(/\{\{\*\}\}(?:\W?\s?\{\{\*\}\})+/g, ANY)).filter(isFresh);
    }
    const quote = found.find(isFresh) ?? found[0];
    if (!quote) return { problem: `The page does not show "${withVars(run, pattern)}".` };
    const isAmbiguous = work.length === 0 && result.from === "evidence" && found.length > 1;
    if (isAmbiguous) return { problem: `Several passages read "${pattern}".` };
    // If the quote is also what was typed ("Thank you"), its whole line tells it from an echo.
    const line = hasOwnWords(pattern) && isOnlyTyped(quoted(quote), typedValues(run)) ? lineWith(texts, quote) : quote;
    quotes.push(line.replace(/\s+/g, " "));
  }
  const mayStand = work.at(-1)?.kind === "field";
  if (quotes.length === 0 || mayStand || quotes.some(isFresh)) return { quotes };
  return { problem: `"${quotes[0]}" was on the page before anything was sent.` };
}

/** Is this the page of what was asked for, and is its list whole? */
function readingProblem(run: RunContext, { reading, result }: RecipeDefinition, page: PageSeen): string | undefined {
  if (!reading) return undefined;
  const { vars } = run;
  const missing = missingSubject(reading.subject, page.text, vars);
  if (missing) return `The page is not about "${vars.get(missing)}".`;
  const tables = result.from === "page" ? result.values.filter(({ table }) => table) : [];
  const list = tables.map((value) => readValue(value, { pages: [page], files: [], vars })).find(Array.isArray);
  return list && signOfMore(reading, page, list.length, vars);
}

/** The result, read afresh. `words` are what the site said, for a recipe whose result they are. */
export function readResultOf(
  run: RunContext,
  recipe: RecipeDefinition,
  page: PageSeen,
  words: string[],
): Read<{ result: unknown }> {
  const plan = recipe.result;
  const problem = readingProblem(run, recipe, page);
  if (problem) return { problem };
  if (plan.from === "extract") return { result: heldData(run.trace) };
  if (plan.from !== "page") return { result: plan.from === "evidence" ? words.join("\n") || null : null };
  const lastRead = run.trace.steps.findLast(({ action }) => action.type === "read_table")?.outcome.result;
  const rows = lastRead?.ok ? lastRead.rows : undefined;
  const files = filesSavedBy(run.trace.steps);
  const read = readResult(plan.values, { pages: pagesSinceWrite(run), files, vars: run.vars, rows });
  return "missing" in read ? { problem: `The value of ${read.missing} is not where it was.` } : read;
}
