import { mustNotSend } from "../brief.ts";
import { observe, type RunContext } from "../context.ts";
import { listed } from "../text.ts";
import { isWork } from "../writes/submissions.ts";
import { AT_THE_END, awaitWrites, type WaitLimits } from "../writes/waiting.ts";
import { checkDelivery, checkLastAttempt } from "./delivery.ts";
import { checkDenials } from "./denials.ts";
import { freshSources, holds, isOnlyTyped, quoted } from "./evidence.ts";
import { doubt, type Finding, refusal } from "./finding.ts";
import { type Claim, judge, type Verified, type VerifyOptions } from "./judge.ts";
import { checkComplaints, checkPage } from "./page-signs.ts";
import { checkProof, type ProofInput } from "./proof.ts";
import { checkResult } from "./result.ts";
import { sourcesOf, typedValues } from "./sources.ts";

const MAX_DERIVED_EVIDENCE = 5;
/** How long a run that teaches a recipe waits for late text, so that its receipt has that too. */
const LEARNING_MS = 5000;
const INTERVALS_MS = 6000;

function checkQuotes(input: Omit<ProofInput, "quotes">, evidence: string[]): Finding[] {
  const typed = typedValues(input.run);
  const isSeen = (text: string): boolean => input.sources.some((source) => holds(source, quoted(text)));
  const unseen = evidence.filter((text) => !isSeen(text));
  // A field's value is no proof, but beside a real quote it is no lie either.
  const invented = unseen.filter((text) => !isOnlyTyped(quoted(text), typed));
  const proof = checkProof({ ...input, quotes: evidence.filter(isSeen).map(quoted) });
  const findings = proof ? [proof] : [];
  if (invented.length > 0) {
    const message = `The evidence ${listed(invented)} is on no page that the run saw. Quote the page exactly.`;
    return [refusal(message), ...findings];
  }
  const isAllTyped = unseen.length > 0 && unseen.length === evidence.length;
  if (!isAllTyped || mustNotSend(input.run)) return findings;
  const message = `The evidence ${listed(unseen)} is only what the agent typed. Quote the site's own words.`;
  return [refusal(message), ...findings];
}

function checkDownload({ hints, trace }: RunContext, { result }: Claim): Finding[] {
  if (!hints.wantsDownload || trace.steps.some(({ outcome }) => outcome.files.length > 0)) return [];
  const message = "The task asks for a download, and no file was saved.";
  const foundNone = Array.isArray(result) && result.length === 0;
  return [foundNone ? doubt("no_file", message) : refusal(message)];
}

function waitLimitsFor(run: RunContext, { verdict }: VerifyOptions): WaitLimits {
  const mustSave = run.trace.brief?.changes === true && !mustNotSend(run);
  return { ...AT_THE_END, intervalsMs: mustSave ? INTERVALS_MS : 0, alwaysMs: verdict && mustSave ? LEARNING_MS : 0 };
}

/** Judges a model's or a recipe's claim of success. A recipe has waited for its page and looked at it already. */
export async function verify(
  run: RunContext,
  claim: Claim,
  verifyOptions: VerifyOptions,
  isReplay: boolean,
): Promise<Verified> {
  const submissions = await awaitWrites(run, waitLimitsFor(run, verifyOptions));
  const page = (isReplay && run.trace.pages.at(-1)) || (await observe(run, verifyOptions.verdict !== undefined));
  const sources = sourcesOf(run);
  const ofResult = await checkResult(run, claim.result, sources, isReplay);

  // With no quotes, values that the result copied serve as evidence if they came after the write.
  const write = submissions.findLast((each) => isWork(run, each));
  const typed = typedValues(run);
  const isOwn = (value: string): boolean => !isOnlyTyped(quoted(value), typed);
  const serves = (value: string): boolean =>
    isOwn(value) && freshSources(sources, quoted(value), write?.at ?? -1).length > 0;
  const given = claim.evidence.filter((text) => quoted(text));
  const derive = (): string[] => ofResult.copied.values().filter(serves).take(MAX_DERIVED_EVIDENCE).toArray();
  const evidence = given.length === 0 && ofResult.isCopied ? derive() : given;
  const hasAnswer = ofResult.isCopied && ofResult.copied.some(isOwn);

  const findings = [
    ...checkDelivery(run, submissions),
    ...checkPage(run, page),
    ...checkComplaints(run, page, []),
    ...ofResult.findings,
    ...checkQuotes({ run, sources, submissions, hasAnswer }, evidence),
    ...(write ? checkDenials(page.text, given) : []),
    ...(hasAnswer ? [] : checkLastAttempt(run)),
    ...checkDownload(run, claim),
  ];
  // With no model, a recipe's doubt fails the run unless its receipt excuses it.
  const withReason = (finding: Finding): Finding => ({ ...finding, reason: finding.reason ?? "unfamiliar" });
  const weighed = isReplay ? findings.map((each) => (each.kind === "doubt" ? withReason(each) : each)) : findings;
  return judge(run, { result: claim.result, evidence }, weighed, { ...verifyOptions, mayPass: isReplay });
}
