import type { Failure } from "../../contract/errors.ts";
import { observe, type RunContext } from "../context.ts";
import type { RunOutcome } from "../host.ts";
import { checkErrors, checkLastAttempt, checkRequests } from "./delivery.ts";
import { completed, denialOf, freshSources, holds, isOnlyTyped, quoted } from "./evidence.ts";
import { type Finding, listed, refusal } from "./finding.ts";
import { type Case, checkProof } from "./proof.ts";
import { checkResult } from "./result.ts";
import { sourcesOf, typedValues } from "./sources.ts";
import { answeredSubmitsOf, lostWrite } from "./submits.ts";
import { askVerdict } from "./verdict.ts";

const MAX_BARE_CLAIM_LENGTH = 100;
const MAX_DERIVED_EVIDENCE = 5;

export interface Claim {
  result: unknown;
  /** Quotes, with vars filled in. */
  evidence: string[];
}

export const failed = (error: Failure): RunOutcome => ({ result: null, verified: null, evidence: [], error });

function refuse(run: RunContext, code: Failure["code"], reason: string): RunOutcome {
  run.host.emit("verdict", { ok: false, reason });
  return failed({ code, message: reason });
}

function accept(run: RunContext, claim: Claim, verified: RunOutcome["verified"], reason: string): RunOutcome {
  run.host.emit("verdict", { ok: true, reason });
  return { ...claim, verified, error: null };
}

/** All refusals as one, so that a planner can mend them together. */
function refuseAny(run: RunContext, findings: Finding[]): RunOutcome | undefined {
  const refusals = findings.filter((finding) => finding.kind === "refusal");
  if (refusals.length === 0) return undefined;
  const isUnknown = refusals.some(({ code }) => code === "outcome_unknown");
  return refuse(run, isUnknown ? "outcome_unknown" : "not_verified", refusals.map(({ reason }) => reason).join(" "));
}

function checkQuotes(subject: Omit<Case, "quotes">, evidence: string[]): Finding[] {
  const typed = typedValues(subject.run);
  const isSeen = (text: string): boolean => subject.sources.some((source) => holds(source, quoted(text)));
  const unseen = evidence.filter((text) => !isSeen(text));
  // A field's value is no proof, but beside a real quote it is no lie either.
  const invented = unseen.filter((text) => !isOnlyTyped(quoted(text), typed));
  const proof = checkProof({ ...subject, quotes: evidence.filter(isSeen).map(quoted) });
  const findings = proof ? [proof] : [];
  if (invented.length > 0) {
    return [
      refusal(`The evidence ${listed(invented)} is on no page that the run saw. Quote the page exactly.`),
      ...findings,
    ];
  }
  if (unseen.length === 0 || unseen.length < evidence.length) return findings;
  return [
    refusal(`The evidence ${listed(unseen)} is only what the agent typed. Quote the site's own words.`),
    ...findings,
  ];
}

function checkDenials(pageText: string, evidence: string[]): Finding[] {
  const denials = evidence.flatMap((text) => denialOf(pageText, quoted(text)) ?? []);
  return denials.length > 0 ? [refusal(`The page says the opposite of the evidence: ${listed(denials)}.`)] : [];
}

/** Judges a model's or a recipe's claim of success. Code decides where it can, and its refusal is final. */
export async function verify(run: RunContext, claim: Claim): Promise<RunOutcome> {
  const { submits, unsent } = await answeredSubmitsOf(run);
  const page = await observe(run);
  const sources = sourcesOf(run);
  const { findings, copied, isCopied } = await checkResult(run, claim.result, sources);

  // Without quotes, what the result copied may serve: for a write, if the write brought it about.
  const write = submits.findLast(({ kind }) => kind === "write");
  const typed = typedValues(run);
  const serves = (value: string): boolean =>
    !isOnlyTyped(quoted(value), typed) && freshSources(sources, quoted(value), write?.at ?? -1).length > 0;
  const given = claim.evidence.filter((text) => quoted(text));
  const derive = (): string[] => copied.values().filter(serves).take(MAX_DERIVED_EVIDENCE).toArray();
  const evidence = given.length === 0 && isCopied ? derive() : given;

  const hasAnswer = isCopied && copied.some((value) => !isOnlyTyped(quoted(value), typed));
  const isBareClaim = !run.request.schema && JSON.stringify(claim.result).length <= MAX_BARE_CLAIM_LENGTH;
  findings.unshift(...checkRequests(submits), ...checkErrors(run, page, []));
  findings.push(...checkQuotes({ run, sources, submits, unsent, hasAnswer, isBareClaim }, evidence));
  if (write) findings.push(...checkDenials(page.text, given));
  if (!hasAnswer) findings.push(...checkLastAttempt(run));
  if (run.intent.wantsDownload && run.trace.steps.every(({ outcome }) => outcome.files.length === 0)) {
    const reason = "The task asks for a download, and no file was saved.";
    findings.push(
      Array.isArray(claim.result) && claim.result.length === 0 ? { kind: "doubt", reason } : refusal(reason),
    );
  }

  const refused = refuseAny(run, findings);
  if (refused) return refused;
  const checked = { result: claim.result, evidence };
  if (findings.length === 0)
    return accept(run, checked, "evidence", "The evidence and the result were checked against the pages.");
  const doubts = findings.map(({ reason }) => reason);
  const { ok, reason } = await askVerdict(run, checked, page, doubts);
  return ok ? accept(run, checked, "model", reason) : refuse(run, "not_verified", reason || doubts.join(" "));
}

/** Judges steps that the user spelled out, with no model. The evidence is the text that they waited for. */
export async function verifyLiteral(run: RunContext, claim: Claim): Promise<RunOutcome> {
  const { submits, unsent } = await answeredSubmitsOf(run);
  const findings = checkRequests(submits);
  const misfit = run.misfit(claim.result);
  if (misfit) findings.push(refusal(`The result does not fit the schema: ${misfit}.`));
  const page = submits.length > 0 || claim.evidence.length > 0 ? await observe(run) : undefined;
  if (page && submits.length > 0) findings.push(...checkErrors(run, page, claim.evidence));
  findings.push(...checkDenials(page?.text ?? "", claim.evidence));

  if (submits.some(({ kind }) => kind === "write")) {
    const sources = sourcesOf(run);
    const quotes = claim.evidence
      .map((text) => completed(sources, quoted(text)))
      .filter((quote) => sources.some((source) => holds(source, quote)));
    const subject = { run, sources, submits, unsent, quotes, hasAnswer: false, isBareClaim: true, usersOwn: true };
    const proof = quotes.length > 0 || lostWrite(submits) ? checkProof(subject) : undefined;
    if (proof) findings.push(proof);
  }
  const refused = refuseAny(run, findings);
  if (refused) return refused;
  if (claim.evidence.length > 0 && findings.length === 0)
    return accept(run, claim, "evidence", `The page showed ${listed(claim.evidence)}.`);
  return accept(
    run,
    { ...claim, evidence: [] },
    "actions",
    ["Each step worked.", ...findings.map(({ reason }) => reason)].join(" "),
  );
}
