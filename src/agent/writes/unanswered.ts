import { isSameSite } from "../../base/domains.ts";
import type { RunContext } from "../context.ts";
import { describeStep } from "../trace.ts";
import { describeExchange } from "./fate.ts";
import { type Submission, submissionsOf, valuesSentBy } from "./submissions.ts";

/** A request to another site or a socket's message that holds none of the values may be no more than a counter. */
export function mayBeIncidental(submission: Submission): boolean {
  const { carrier, step } = submission;
  const isAside = carrier.kind === "socket" || carrier.kind === "beacon" || !isSameSite(carrier.url, step.from);
  return isAside && step.action.type !== "fetch" && valuesSentBy(submission).length === 0;
}

/** The write, if any, that the site may or may not have stored. After it the run may only look. */
export function lostWriteOf(run: RunContext, submissions = submissionsOf(run)): Submission | undefined {
  if (run.trace.brief?.changes === false) return undefined;
  return submissions.find(
    (each) => each.kind === "work" && each.fate === "unknown" && !each.carrier.isAbandoned && !mayBeIncidental(each),
  );
}

export function describeSubmission({ step, carrier, denial, isTurnedAway }: Submission): string {
  const ending = isTurnedAway && denial && carrier.kind === "document" ? ` with ${denial}` : "";
  return `After ${describeStep(step)}, ${describeExchange(carrier)}${ending}`;
}
