import { unlessAborted } from "../../base/deadline.ts";
import { isSameSite } from "../../base/domains.ts";
import { isRead } from "../../browser/exchanges.ts";
import type { Failure } from "../../contract/errors.ts";
import type { Confirm } from "../../contract/recipes.ts";
import { matchWhole } from "../../recipes/patterns.ts";
import { ownVars, type RunContext } from "../context.ts";
import { isLastAction, lastActingStep } from "../trace.ts";
import { wasOnlyNavigation } from "../writes/committed.ts";
import { decidingHopOf, isLedStraight } from "../writes/fate.ts";
import { carries } from "../writes/payload.ts";
import { type Submission, submissionsOf } from "../writes/submissions.ts";
import { awaitWrites } from "../writes/waiting.ts";
import { OWN_RETRY, setbackIn } from "./guard.ts";
import { type Setback, setbackOf } from "./setback.ts";

/** Whether sending it again could store something twice. A self-saving field could not. */
function mayHaveStored(run: RunContext, submission: Submission): boolean {
  const { kind, fate, carrier, writes, isTurnedAway } = submission;
  if (kind === "field" || kind === "search" || kind === "sign-in") return false;
  const leadsToWork = run.trace.ahead?.slice(1).some(({ action, submits }) => submits ?? action?.type === "fill");
  if (kind === "link" && isRead(carrier) && (leadsToWork || wasOnlyNavigation(run, submission))) return false;
  const isPartlyTaken = writes.some((each) => each !== carrier && each.state !== "answered");
  return fate !== "refused" || isPartlyTaken || (isTurnedAway === true && !isLedStraight(carrier));
}

/** Whether the site has provably taken nothing, and the page will not send it again by itself. */
async function wasRefused(run: RunContext): Promise<boolean> {
  const { host, driver, unsettledSteps } = run;
  const hasStored = (): boolean => submissionsOf(run).some((each) => mayHaveStored(run, each));
  if (!host.isCommitted() || host.hasUnseenWrites() || unsettledSteps.size > 0 || hasStored()) return false;
  if (submissionsOf(run).at(-1)?.carrier.kind === "document") return true;
  await awaitWrites(run, OWN_RETRY);
  const { owed, toWorkers } = await unlessAborted(driver.activity(), host.signal);
  return owed === 0 && toWorkers === 0 && !hasStored();
}

/** A `confirm` for the record's page, if the site took the last form and then failed to show it. */
function readBackOf(run: RunContext): Confirm | undefined {
  const { trace, request } = run;
  const write = submissionsOf(run).at(-1);
  const isLast = write?.step === lastActingStep(trace) && isLastAction(trace);
  if (write?.kind !== "work" || !isLast || request.schema) return undefined;
  const next = decidingHopOf(write.carrier).redirect;
  if (!next || !isSameSite(next.url, write.step.from) || (write.isTurnedAway && isLedStraight(write.carrier)))
    return undefined;
  const path = trace.ahead?.[0]?.expect?.path;
  if (path && !matchWhole(path, new URL(next.url).pathname, run.vars)) return undefined;
  const sent = [...ownVars(run)].filter(([name, value]) => !run.carried.has(name) && carries(write.carrier, value));
  return sent.length > 0 ? { url: next.url, shows: sent.slice(0, 50).map(([name]) => `{{${name}}}`) } : undefined;
}

const isSetback = ({ siteBusy, signedOut }: Setback): boolean => Boolean(siteBusy || signedOut);

/** Adds to a failure what a job, or a second sign-in, must know to go on safely. */
export async function withSetback(run: RunContext, failure: Failure): Promise<Failure> {
  const isRelevant = run.host.jobId !== undefined || run.request.signIn !== undefined;
  if (!isRelevant || failure.code === "browser_crashed") return failure;
  const found = isSetback(setbackOf(failure)) ? undefined : (await setbackIn(run, true))?.toFailure();
  const known =
    found && failure.code !== "outcome_unknown"
      ? found
      : { ...failure, details: { ...failure.details, ...found?.details } };
  const refused = await wasRefused(run);
  const readBack = isSetback(setbackOf(known)) && !refused ? readBackOf(run) : undefined;
  return { ...known, details: { ...known.details, ...(refused && { refused }), ...(readBack && { readBack }) } };
}
