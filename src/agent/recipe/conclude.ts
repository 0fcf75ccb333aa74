import { sleep } from "../../base/deadline.ts";
import { substitute } from "../../base/templates.ts";
import type { Failure } from "../../contract/errors.ts";
import type { RecipeDefinition } from "../../contract/recipes.ts";
import { ANY, findAll, hasOwnWords } from "../../recipes/patterns.ts";
import { readResult } from "../../recipes/results.ts";
import { flatten } from "../../text/normalize.ts";
import { observe, type RunContext, withVars } from "../context.ts";
import type { RunOutcome } from "../host.ts";
import { takeStep } from "../steps/take-step.ts";
import { filesSavedBy, heldData, type PageSeen } from "../trace.ts";
import { checkErrors, checkRequests } from "../verifier/delivery.ts";
import { freshSources, isOnlyTyped, quoted } from "../verifier/evidence.ts";
import { type Source, sourcesOf, typedValues } from "../verifier/sources.ts";
import { answeredSubmitsOf, submitsOf } from "../verifier/submits.ts";
import type { Claim } from "../verifier/verify.ts";
import { withDriver } from "./vetting.ts";

const PATIENCE_MS = 5000;
const POLL_MS = 100;

/** What came after the first write, or without one the last page, newest first. */
export function closingSources(run: RunContext, sources = sourcesOf(run)): Source[] {
  const write = submitsOf(run).submits.find(({ kind }) => kind === "write");
  const from = write ? write.at + 1 : (run.trace.pages.at(-1)?.at ?? 0);
  return sources.filter(({ at, kind }) => at >= from || kind === "event").toReversed();
}

export function pagesSinceWrite(run: RunContext): PageSeen[] {
  const write = submitsOf(run).submits.findLast(({ kind }) => kind === "write");
  return run.trace.pages.filter(({ at }) => !write || at > write.at);
}

function lineWith(texts: string[], quote: string): string {
  return texts.flatMap((text) => text.split("\n")).find((line) => line.includes(quote)) ?? quote;
}

/** The site's words as they stand now, or what is missing. */
function readEvidence(run: RunContext, { evidence: patterns, result }: RecipeDefinition): string[] | string {
  const sources = sourcesOf(run);
  const texts = [...new Set(closingSources(run, sources).map(({ raw }) => raw))].map(flatten);
  const write = submitsOf(run).submits.findLast(({ kind }) => kind === "write");
  const isFresh = (quote: string): boolean => !write || freshSources(sources, quoted(quote), write.at).length > 0;
  const passages = (pattern: string): string[] => [
    ...new Set(texts.flatMap((text) => findAll(pattern, text, run.vars))),
  ];
  const quotes: string[] = [];
  for (const pattern of patterns.filter((each) => withVars(run, each).trim())) {
    let found = passages(pattern);
    // A receipt may shorten or reword what was sent, and a fixed word may once have equalled a var.
    if (found.length === 0 && write && hasOwnWords(pattern)) {
      const open = substitute(pattern, (name) => (run.vars.has(name) ? ANY : undefined));
      found = passages(open.replace(/\{\{\*\}\}(?:\W?\s?\{\{\*\}\})+/g, ANY)).filter(isFresh);
    }
    const quote = found.find(isFresh) ?? found[0];
    if (!quote) return `The page does not show "${withVars(run, pattern)}".`;
    if (!write && result.from === "evidence" && found.length > 1) return `Several passages read "${pattern}".`;
    // A message that says "Thank you" must not spoil the site's own "Thank you for writing".
    const line = hasOwnWords(pattern) && isOnlyTyped(quoted(quote), typedValues(run)) ? lineWith(texts, quote) : quote;
    quotes.push(line.replace(/\s+/g, " "));
  }
  return quotes.length === 0 || quotes.some(isFresh)
    ? quotes
    : `"${quotes[0]}" was on the page before anything was sent.`;
}

function readClaim(run: RunContext, recipe: RecipeDefinition): Claim | string {
  const evidence = readEvidence(run, recipe);
  if (typeof evidence === "string") return evidence;
  const plan = recipe.result;
  if (plan.from === "extract") return { result: heldData(run.trace), evidence };
  if (plan.from !== "page") return { result: plan.from === "evidence" ? evidence.join("\n") : null, evidence };
  const read = readResult(plan.values, {
    pages: pagesSinceWrite(run),
    files: filesSavedBy(run.trace.steps),
    vars: run.vars,
  });
  if ("missing" in read) return `The value of ${read.missing} is not where it was.`;
  // Vars on the page show what it is about, and prove nothing more.
  return { result: read.result, evidence: recipe.evidence.some(hasOwnWords) ? evidence : [] };
}

/** What the network and the page say against what has been submitted. */
export async function refusalOf(run: RunContext): Promise<{ page: PageSeen; refusal?: Failure }> {
  const { submits } = await answeredSubmitsOf(run);
  const page = await observe(run);
  const reasons = [...checkRequests(submits), ...checkErrors(run, page, [])].flatMap(({ kind, reason }) =>
    kind === "refusal" ? reason : [],
  );
  return { page, refusal: reasons.length > 0 ? { code: "not_verified", message: reasons.join(" ") } : undefined };
}

/** Reads the result and the evidence afresh, and puts them to the verifier. */
export async function conclude(
  run: RunContext,
  recipe: RecipeDefinition,
): Promise<RunOutcome | { stoppedBy: Failure }> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const { page, refusal } = await refusalOf(run);
    if (refusal) return { stoppedBy: refusal };
    const claim = readClaim(run, recipe);
    if (typeof claim !== "string") {
      // The verifier judges the very page that the claim was read from.
      const { accepted, outcome } = await takeStep(withDriver(run, { inspect: async () => page }), {
        type: "done",
        ...claim,
      });
      if (accepted) return accepted;
      if (!outcome.result.ok) return { stoppedBy: outcome.result.error };
    } else if (Date.now() > deadline) return { stoppedBy: { code: "not_verified", message: claim } };
    await sleep(POLL_MS, run.host.signal);
  }
}
