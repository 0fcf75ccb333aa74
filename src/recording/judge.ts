// Whether a demonstration worked. The person's word settles what a verdict would, but not what code can see.
import type { RunContext } from "../agent/context.ts";
import { answerTo, workOf } from "../agent/recipe/answers.ts";
import { listed } from "../agent/text.ts";
import { checkDelivery } from "../agent/verifier/delivery.ts";
import { checkDenials, soundsFailed } from "../agent/verifier/denials.ts";
import { holds, quoted } from "../agent/verifier/evidence.ts";
import type { Finding } from "../agent/verifier/finding.ts";
import { checkComplaints, checkPage } from "../agent/verifier/page-signs.ts";
import { checkProof } from "../agent/verifier/proof.ts";
import { sourcesOf } from "../agent/verifier/sources.ts";
import { submissionsOf } from "../agent/writes/submissions.ts";
import { LegworkError } from "../base/errors.ts";
import { hasOwnWords } from "../recipes/patterns.ts";

const MAX_PROOF = 300;
const TRY_AGAIN = "The recording goes on: put it right and send it again, then finish.";
const OR_POINT = "If it did work, point at the text that proves that.";

export interface Judgement {
  evidence: string[];
  /** The keys of the doubts that the person has seen, and let pass. */
  settled: string[];
}

function refused({ message, reason }: Pick<Finding, "message" | "reason">, advice: string): LegworkError {
  const told = `What you showed did not work, so no recipe was made. ${message} ${advice}`;
  return new LegworkError("not_verified", told).because(reason ?? "write_refused");
}

/** What the site announced in answer to the last thing that was sent, or to a link that was the last step. */
function announced(run: RunContext): { proof: string[]; lines: string[] } {
  const last = submissionsOf(run).at(-1);
  const isLastStep = last?.at === run.trace.steps.length - 1 && last.kind === "link" && run.trace.brief?.changes;
  const write = isLastStep ? last : workOf(run).at(-1);
  if (!write) return { proof: [], lines: [] };
  const { messages, shown } = answerTo(run, write.at, true);
  const complaints = run.trace.pages.at(-1)?.complaints ?? [];
  const isProof = (line: string): boolean =>
    hasOwnWords(line) && line.length <= MAX_PROOF && !complaints.some((text) => line.includes(text));
  const isFormStillThere = write.entries.some(({ outcome }) =>
    run.trace.pages.at(-1)?.fields.some(({ name, value }) => name === outcome.target?.name && value !== ""),
  );
  return { proof: messages.filter(isProof).slice(-1), lines: isFormStillThere ? shown : messages };
}

/** Throws if the site refused what was shown. `pointedAt` is the proof that the person chose, if any. */
export function judgeDemonstration(run: RunContext, pointedAt: string[], hasResult: boolean): Judgement {
  const page = run.trace.pages.at(-1);
  if (!page) throw new LegworkError("conflict", "No page could be read. Open the site, and show the task there.");
  const submissions = submissionsOf(run);
  const sources = sourcesOf(run);
  const ofSite = [
    ...checkDelivery(run, submissions),
    ...checkPage(run, page),
    ...checkComplaints(run, page, pointedAt),
  ];
  const objection = ofSite.find(({ kind }) => kind === "refusal");
  if (objection) throw refused(objection, TRY_AGAIN);
  const { proof, lines } = announced(run);
  const sign = ofSite.find(({ reason }) => reason !== undefined);
  const failures = lines.filter(soundsFailed);
  if (pointedAt.length === 0 && sign) throw refused(sign, `${TRY_AGAIN} ${OR_POINT}`);
  if (pointedAt.length === 0 && failures.length > 0)
    throw refused({ message: `The site says ${listed(failures)}.` }, `${TRY_AGAIN} ${OR_POINT}`);

  const evidence = pointedAt.length > 0 ? pointedAt : proof;
  const unseen = evidence.find((text) => !sources.some((source) => holds(source, quoted(text))));
  const subject = { run, sources, submissions, quotes: evidence.map(quoted), hasAnswer: hasResult };
  const ofProof = [checkProof(subject) ?? [], checkDenials(page.text, evidence)].flat();
  const flaw = ofProof.find((finding) => finding.kind === "refusal");
  if (flaw?.reason) throw refused(flaw, "Check the site before you show it again.");
  if (pointedAt.length > 0 && (flaw || unseen)) {
    const message = `${listed(pointedAt)} cannot prove success: it was there before, or is only what you typed.`;
    throw new LegworkError(
      "invalid_request",
      `${message} Remove that step, and point at what the site said in answer.`,
    );
  }
  const settled = [...ofSite, ...ofProof].flatMap((finding) => (finding.kind === "doubt" ? finding.key : []));
  // Where nothing in words proves it, the receipt does. So it is where a replay's page lacks the usual notice.
  const isQuoted = evidence.length > 0 && !flaw;
  return {
    evidence: isQuoted ? evidence : [],
    settled: isQuoted ? settled : [...new Set([...settled, "no_evidence"])],
  };
}
