import type { SiteAnswer } from "../../recipes/receipts/answer.ts";
import { compareAnswer, withAnswer } from "../../recipes/receipts/receipts.ts";
import { plain } from "../../text/normalize.ts";
import type { KnownAnswers } from "../context.ts";
import { observe, ownVars, type RunContext, withVars } from "../context.ts";
import type { RunOutcome } from "../host.ts";
import { listed } from "../text.ts";
import { type PageSeen, pageBefore } from "../trace.ts";
import { answerAfter } from "../verifier/answer.ts";
import { checkDelivery } from "../verifier/delivery.ts";
import { checkDenials } from "../verifier/denials.ts";
import { completed, freshSources, holds, quoted } from "../verifier/evidence.ts";
import { type Doubt, doubt, type Finding, refusal } from "../verifier/finding.ts";
import { judge } from "../verifier/judge.ts";
import { checkComplaints, checkPage } from "../verifier/page-signs.ts";
import { checkProof } from "../verifier/proof.ts";
import { sourcesOf } from "../verifier/sources.ts";
import { wasOnlyNavigation } from "../writes/committed.ts";
import { isWork, type Submission, submissionsOf, unsentEntries } from "../writes/submissions.ts";
import { lostWriteOf } from "../writes/unanswered.ts";
import { AT_THE_END, awaitWrites } from "../writes/waiting.ts";
import { knownAnswersOf } from "./known-answers.ts";

const INTERVALS_MS = 6000;

/** The texts that were waited for since the step at `from`. */
function awaitedSince(run: RunContext, from: number): string[] {
  const waits = run.trace.steps.slice(from).filter(({ action }) => action.type === "wait");
  return waits.flatMap(({ action: { text } }) => (typeof text === "string" ? withVars(run, text) : []));
}

/** Whether something was entered, and what was then waited for had been there all along. */
function awaitsUnsentSave(run: RunContext): boolean {
  const [entry] = unsentEntries(run);
  const at = entry ? run.trace.steps.indexOf(entry) : run.trace.steps.length;
  const shown = plain(pageBefore(run.trace, at)?.text ?? "");
  return awaitedSince(run, at).some((text) => shown.includes(plain(text)));
}

/** An error page fails the run if it is the last one, or was read. */
function checkPagesShown(run: RunContext, last: PageSeen): Finding[] {
  const { steps } = run.trace;
  const wasRead = ({ at }: PageSeen): boolean => steps[at - 1]?.traits.answers !== undefined;
  const findings = [...new Set([...run.trace.pages.filter(wasRead), last])].flatMap((page) => checkPage(run, page));
  return findings.flatMap((each) => {
    if (each.reason === "error_page") return refusal(each.message, each.reason);
    // The user may well mean to read a page that says "not found".
    return each.kind === "doubt" && each.key.startsWith("status") ? [] : each;
  });
}

function checkAwaited(run: RunContext, submissions: Submission[], evidence: string[]): Finding[] {
  const sources = sourcesOf(run);
  const quotes = evidence
    .map((text) => completed(sources, quoted(text)))
    .filter((quote) => sources.some((source) => holds(source, quote)));
  const subject = { run, sources, submissions, quotes, hasAnswer: false, usersOwn: true };
  const hasWork = submissions.some((each) => isWork(run, each));
  const pressedAt = run.trace.steps.findLastIndex(({ maySubmit, entered }) => maySubmit || entered !== undefined);
  const isStale = quotes.length > 0 && quotes.every((quote) => freshSources(sources, quote, pressedAt).length === 0);
  if (!hasWork && isStale && submissions.length === 0 && run.trace.steps[pressedAt]?.maySubmit) {
    return [refusal(`Nothing was sent, and ${listed(evidence)} was already there before the last press.`)];
  }
  const proof = (hasWork && quotes.length > 0) || lostWriteOf(run, submissions) ? checkProof(subject) : undefined;
  return proof ? [proof] : [];
}

/** Doubts a form that is still there, with new text, after its submit: it may have been refused. */
function checkFormStays(run: RunContext, { entries, carrier }: Submission, answer: SiteAnswer): Doubt[] {
  const filled = entries.map(({ outcome }) => outcome.target?.name);
  const fields = run.trace.pages.at(-1)?.fields.filter(({ name }) => filled.includes(name)) ?? [];
  const hasComeBack = carrier.kind === "document" && fields.length > 0;
  const stays = hasComeBack || fields.some(({ value }) => value !== "") || answer.messages.length > 0;
  return stays && answer.shown.length > 0 ? [doubt("first_answer", `The site answered ${listed(answer.shown)}.`)] : [];
}

/** Where the user named the text that matters, only its lines are compared. */
function aboutEvidence(answer: SiteAnswer, evidence: string[]): SiteAnswer {
  if (evidence.length === 0) return answer;
  const holdsEvidence = (line: string): boolean => evidence.some((text) => plain(line).includes(plain(text)));
  const shown = [...answer.shown, ...answer.passed].filter(holdsEvidence);
  const exchange = answer.exchange && { ...answer.exchange, body: undefined };
  return { ...answer, exchange, shown, passed: [], messages: answer.messages.filter(holdsEvidence) };
}

/** Compares the site's answer with those that earlier runs of these steps got. */
function checkAgainstReceipts(
  run: RunContext,
  write: Submission,
  answer: SiteAnswer,
  known: KnownAnswers,
  evidence: string[],
): Finding[] {
  const { receipt, unlike, isReplaced } = compareAnswer(known.receipts, answer, ownVars(run));
  if (receipt?.refused)
    return [refusal(`The site answered ${listed(answer.shown)}, which is a refusal.`, "known_refusal")];
  if (receipt) return [];
  if (!unlike) return evidence.length === 0 && write.kind === "work" ? checkFormStays(run, write, answer) : [];
  // With no model a job's row fails only if the site said something else in place of what it usually says.
  const isGrave = run.host.jobId !== undefined && write.kind !== "link" && isReplaced;
  const message = `The site's answer is unlike that of the runs that worked: ${unlike}`;
  return [doubt("unlike", message, isGrave ? "unfamiliar" : undefined)];
}

/**
 * Whether a verdict refused the run for the site's answer alone, so that this is a known refusal.
 */
function isAnswerRefused({ error }: RunOutcome, findings: Finding[]): boolean {
  const isAboutAnswer = (each: Finding): boolean =>
    each.kind === "doubt" && /^(?:unlike|first_answer|complaint)/.test(each.key);
  return error?.reason === "verdict" && findings.every(isAboutAnswer);
}

/** Judges steps that the user spelled out. The evidence is the text that they waited for. */
export async function verifySteps(run: RunContext, result: unknown): Promise<RunOutcome> {
  await awaitWrites(run, { ...AT_THE_END, intervalsMs: awaitsUnsentSave(run) ? INTERVALS_MS : 0 });
  const page = run.driver.url.startsWith("http") ? await observe(run) : undefined;
  const submissions = submissionsOf(run);
  const work = submissions.findLast((each) => isWork(run, each));
  const write = work ?? submissions.findLast((each) => each.kind === "link" && !wasOnlyNavigation(run, each));
  const evidence = awaitedSince(run, work?.at ?? 0);
  const known = knownAnswersOf(run);
  const answer = write && aboutEvidence(answerAfter(run, write.at, write), evidence);
  const misfit = await run.misfit(result);
  // Whoever waits for a sign-in page's text expects that page.
  const isExpected = ({ kind, reason }: Finding): boolean =>
    kind === "doubt" && reason === "sign_in_page" && evidence.length > 0;
  const findings = [
    ...checkDelivery(run, submissions),
    ...(page ? [...checkPagesShown(run, page), ...checkComplaints(run, page, evidence)] : []),
    ...(misfit ? [refusal(`The result does not fit the schema: ${misfit}.`)] : []),
    ...checkDenials(page?.text ?? "", evidence),
    ...checkAwaited(run, submissions, evidence),
    ...(write && answer ? checkAgainstReceipts(run, write, answer, known, evidence) : []),
  ].filter((finding) => !isExpected(finding));

  const { excused } = known;
  const verified = await judge(run, { result, evidence }, findings, { excused, mayPass: true });
  const { outcome, verdict, settled = [] } = verified;

  // What was judged is kept, so that the next run of these steps needs no model for it.
  const isRefusedByVerdict = isAnswerRefused(outcome, findings);
  const isSound = !outcome.error && (verdict !== undefined || !settled.includes("unlike"));
  if (answer && (isSound || isRefusedByVerdict)) {
    known.receipts = withAnswer(known.receipts, answer, { vars: ownVars(run), evidence, refused: isRefusedByVerdict });
  }
  const lasting = settled.filter((key) => key !== "unlike" && key !== "first_answer");
  if (verdict) known.excused = [...new Set([...known.excused, ...lasting])].slice(-100);
  const namesNoOutcome = outcome.verified === "evidence" && evidence.length === 0;
  return namesNoOutcome || outcome.verified === "actions" ? { ...outcome, verified: "actions", evidence: [] } : outcome;
}
