import { mustNotSend } from "../brief.ts";
import { observe, type RunContext } from "../context.ts";
import { listed } from "../text.ts";
import { isWork } from "../writes/submissions.ts";
import { AT_THE_END, awaitWrites, type Patience } from "../writes/waiting.ts";
import { checkDelivery, checkLastAttempt } from "./delivery.ts";
import { checkDenials } from "./denials.ts";
import { freshSources, holds, isOnlyTyped, quoted } from "./evidence.ts";
import { doubt, type Finding, refusal } from "./finding.ts";
import { type Claim, judge, type Standard, type Verified } from "./judge.ts";
import { checkComplaints, checkPage } from "./page-signs.ts";
import { type Case, checkProof } from "./proof.ts";
import { checkResult } from "./result.ts";
import { sourcesOf, typedValues } from "./sources.ts";

const MAX_DERIVED_EVIDENCE = 5;
/** A run that will be replayed waits for what the page still has to say, so that its receipt holds that too. */
const LEARNING_MS = 5000;
const INTERVALS_MS = 6000;

function checkQuotes(subject: Omit<Case, "quotes">, evidence: string[]): Finding[] {
  const typed = typedValues(subject.run);
  const isSeen = (text: string): boolean => subject.sources.some((source) => holds(source, quoted(text)));
  const unseen = evidence.filter((text) => !isSeen(text));
  // A field's value is no proof, but beside a real quote it is no lie either.
  const invented = unseen.filter((text) => !isOnlyTyped(quoted(text), typed));
  const proof = checkProof({ ...subject, quotes: evidence.filter(isSeen).map(quoted) });
  const findings = proof ? [proof] : [];
  if (invented.length > 0) {
    const message = `The evidence ${listed(invented)} is on no page that the run saw. Quote the page exactly.`;
    return [refusal(message), ...findings];
  }
  const isAllTyped = unseen.length > 0 && unseen.length === evidence.length;
  if (!isAllTyped || mustNotSend(subject.run)) return findings;
  const message = `The evidence ${listed(unseen)} is only what the agent typed. Quote the site's own words.`;
  return [refusal(message), ...findings];
}

function checkDownload({ hints, trace }: RunContext, { result }: Claim): Finding[] {
  if (!hints.wantsDownload || trace.steps.some(({ outcome }) => outcome.files.length > 0)) return [];
  const message = "The task asks for a download, and no file was saved.";
  const foundNone = Array.isArray(result) && result.length === 0;
  return [foundNone ? doubt("no_file", message) : refusal(message)];
}

function patienceFor(run: RunContext, { verdict }: Standard): Patience {
  const mustSave = run.trace.brief?.changes === true && !mustNotSend(run);
  return { ...AT_THE_END, intervalsMs: mustSave ? INTERVALS_MS : 0, alwaysMs: verdict && mustSave ? LEARNING_MS : 0 };
}

/** Judges a model's or a recipe's claim of success. A recipe has waited for its page and looked at it already. */
export async function verify(run: RunContext, claim: Claim, standard: Standard, isRecipes: boolean): Promise<Verified> {
  const submissions = await awaitWrites(run, patienceFor(run, standard));
  const page = (isRecipes && run.trace.pages.at(-1)) || (await observe(run, standard.verdict !== undefined));
  const sources = sourcesOf(run);
  const ofResult = await checkResult(run, claim.result, sources, isRecipes);

  // Without quotes, what the result copied may serve: for a write, if the write brought it about.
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
  const gravely = (finding: Finding): Finding => ({ ...finding, reason: finding.reason ?? "unfamiliar" });
  const weighed = isRecipes ? findings.map((each) => (each.kind === "doubt" ? gravely(each) : each)) : findings;
  return judge(run, { result: claim.result, evidence }, weighed, { ...standard, mayPass: isRecipes });
}
