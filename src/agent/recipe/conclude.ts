import { sleep, unlessAborted } from "../../base/deadline.ts";
import type { Failure } from "../../contract/errors.ts";
import type { RecipeDefinition } from "../../contract/recipes.ts";
import { hasOwnWords } from "../../recipes/patterns.ts";
import type { SiteAnswer } from "../../recipes/receipts/answer.ts";
import { type Comparison, compareAnswer } from "../../recipes/receipts/receipts.ts";
import { plain } from "../../text/normalize.ts";
import { canAskModel, observe, ownVars, type RunContext } from "../context.ts";
import { type Moves, take } from "../moves.ts";
import { listed } from "../text.ts";
import { filesSavedBy, type PageSeen } from "../trace.ts";
import { checkDelivery } from "../verifier/delivery.ts";
import { type Doubt, doubt, type Finding } from "../verifier/finding.ts";
import type { Verified } from "../verifier/judge.ts";
import { checkComplaints } from "../verifier/page-signs.ts";
import { describeSubmission, lostWriteOf } from "../writes/unanswered.ts";
import { AT_THE_END, awaitWrites } from "../writes/waiting.ts";
import { answerTo, workOf } from "./answers.ts";
import type { PlayedStep } from "./play-step.ts";
import { readEvidence, readResultOf } from "./read-claim.ts";

const WAIT_MS = 5000;
/** A part of a page may be drawn a moment after all seems at rest. */
const LATE_MS = 1500;
const POLL_MS = 100;
const MAX_WORDS_SHOWN = 5;

/** How the site answered a step that has receipts. */
export interface ComparedAnswer extends Comparison {
  played: PlayedStep;
  answer: SiteAnswer;
}

export type Conclusion = ({ verified: Verified } | { stoppedBy: Failure }) & { compared: ComparedAnswer[] };

const asFailure = (findings: Finding[]): Failure => ({
  code: findings.find((each) => each.kind === "refusal")?.code ?? "not_verified",
  reason: findings[0]?.reason,
  message: findings.map(({ message }) => message).join(" "),
});

/** What speaks against the writes so far. A refusal is final; a page's complaint is a doubt. */
export async function objectionsTo(
  run: RunContext,
  recipe: Pick<RecipeDefinition, "excused">,
): Promise<{ page: PageSeen; refusal?: Failure; complaint?: Failure }> {
  const submissions = await awaitWrites(run);
  const page = await observe(run);
  const findings = [...checkDelivery(run, submissions), ...checkComplaints(run, page, [])];
  const lost = lostWriteOf(run, submissions);
  if (lost) {
    const message = `${describeSubmission(lost)}, so it may or may not have been stored.`;
    return { page, refusal: { code: "outcome_unknown", reason: "write_unanswered", message } };
  }
  const refusals = findings.filter(({ kind }) => kind === "refusal");
  const signs = findings.filter((each) => each.kind === "doubt" && each.reason && !recipe.excused?.includes(each.key));
  return { page, refusal: refusals[0] && asFailure(refusals), complaint: signs[0] && asFailure(signs) };
}

function compareAll(run: RunContext, all: PlayedStep[]): ComparedAnswer[] {
  const withReceipts = all
    .flatMap((played) => played.inner ?? played)
    .filter(({ step, at }) => step.receipts?.length && at !== undefined);
  return withReceipts.map((played) => {
    const answer = answerTo(run, played.at ?? 0, played === withReceipts.at(-1));
    return { played, answer, ...compareAnswer(played.step.receipts ?? [], answer, played.vars ?? ownVars(run)) };
  });
}

/**
 * Doubts a quote that is only the end of the site's line, whose start may deny it. Only old recipes
 * without receipts need this.
 */
function checkWholeLines(run: RunContext, quotes: string[]): Doubt[] {
  const write = workOf(run).at(-1);
  const lines = write && canAskModel(run) ? answerTo(run, write.at, true).shown : [];
  const saysMore = (quote: string): boolean => {
    const holding = lines.map(plain).filter((line) => line.includes(plain(quote)));
    return holding.length > 0 && holding.every((line) => hasOwnWords(line.slice(0, line.indexOf(plain(quote)))));
  };
  return quotes.some(saysMore) ? [doubt("unlike", "The evidence is only a part of what the site said.")] : [];
}

/** The failure of a replay that finds the site other than it was learned. */
export const unfamiliar = (message: string): Failure => ({ code: "not_verified", reason: "unfamiliar", message });

function nothingToDo({ host }: RunContext): Verified {
  const reason = "No row meets the task's condition, so there was nothing to do.";
  host.emit("verdict", { ok: true, reason });
  return { outcome: { result: reason, verified: "evidence", evidence: [], error: null } };
}

async function isStillWorking({ driver, host }: RunContext): Promise<boolean> {
  return (await unlessAborted(driver.activity(), host.signal)).owed > 0;
}

/**
 * Ends a replay: reads the result and evidence, compares the site's answers with the receipts, and
 * asks the verifier. It looks again for a few seconds while something is still missing.
 */
export async function* conclude(run: RunContext, recipe: RecipeDefinition, played: PlayedStep[]): Moves<Conclusion> {
  if (played.at(-1)?.hadNothingToDo && workOf(run).length === 0) return { verified: nothingToDo(run), compared: [] };
  await awaitWrites(run, AT_THE_END);
  const began = Date.now();
  for (; ; await sleep(POLL_MS, run.host.signal)) {
    const { page, refusal, complaint } = await objectionsTo(run, recipe);
    const compared = compareAll(run, played);
    const stop = (stoppedBy: Failure): Conclusion => ({ stoppedBy, compared });
    const known = compared.find(({ receipt }) => receipt?.refused);
    if (known) {
      const message = `The site answered ${listed(known.answer.shown)}, which is known to be a refusal.`;
      return stop({ code: "not_verified", reason: "known_refusal", message });
    }
    if (refusal) return stop(refusal);

    const evidence = readEvidence(run, recipe);
    const quotes = "quotes" in evidence ? evidence.quotes : [];
    const unlike = compared.filter((each) => each.unlike);
    const isFamiliar = compared.length > 0 && unlike.length === 0;
    const lacksEvidence = "problem" in evidence && !isFamiliar;
    if (lacksEvidence && complaint) return stop(complaint);
    const words = quotes.length > 0 ? quotes : (compared.at(-1)?.answer.shown.slice(0, MAX_WORDS_SHOWN) ?? []);
    const wordsWithoutMarks = words.map((line) => line.replace(/^#+ /, ""));
    const read = readResultOf(run, recipe, page, wordsWithoutMarks);

    const waited = Date.now() - began;
    const mayBeLate = waited < LATE_MS && unlike.some(({ isMissing, isReplaced }) => isMissing && !isReplaced);
    const lacksLine = unlike.some(({ isMissing }) => isMissing);
    const mayYetCome = lacksEvidence || "problem" in read || mayBeLate || (lacksLine && (await isStillWorking(run)));
    if (mayYetCome && waited < WAIT_MS) continue;
    if ("problem" in read) return stop(unfamiliar(read.problem));
    const sentNothing = unlike.some(({ answer }) => !answer.exchange);
    if (sentNothing) return stop(unfamiliar("Nothing was sent, where the recipe sends something."));
    // Another address and no proof: the site has most likely gained a step, which takes a planner.
    const isOtherFlow = unlike.some(({ wentElsewhere }) => wentElsewhere);
    const canHaveVerdict = compared.length > 0 && !isOtherFlow && canAskModel(run);
    if (lacksEvidence && !canHaveVerdict) return stop(unfamiliar(evidence.problem));

    const doubts = unlike.map((each) =>
      doubt("unlike", `The site's answer is not the usual one. ${each.unlike}`, "unfamiliar"),
    );
    if (compared.length === 0) doubts.push(...checkWholeLines(run, quotes));
    // Vars on the page show what it is about, and prove nothing more.
    const isOnlySubject = recipe.result.from === "page" && !recipe.evidence.some(hasOwnWords);
    const claim = { type: "done", result: read.result, evidence: isOnlySubject ? [] : quotes };
    const { accepted, outcome } = yield* take(run, claim, {
      by: "recipe",
      verifyOptions: { doubts, excused: recipe.excused },
    });
    // A recorded or imported recipe may have no proof at all. Then it is verified as "actions".
    const hasProof =
      compared.length > 0 || quotes.length > 0 || read.result !== null || filesSavedBy(run.trace.steps).length > 0;
    if (accepted?.outcome.verified === "evidence" && !hasProof) accepted.outcome.verified = "actions";
    if (accepted) return { verified: accepted, compared };
    if (!outcome.result.ok) return stop(outcome.result.error);
  }
}
