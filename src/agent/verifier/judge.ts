import { LegworkError } from "../../base/errors.ts";
import type { Failure } from "../../contract/errors.ts";
import { canAskModel, type RunContext } from "../context.ts";
import { failed, type RunOutcome } from "../host.ts";
import type { Doubt, Finding } from "./finding.ts";
import { askVerdict, type Verdict } from "./verdict.ts";

export interface Claim {
  result: unknown;
  /** Quotes, with vars filled in. */
  evidence: string[];
}

/** What a claim must meet beside the verifier's own checks. */
export interface VerifyOptions {
  /**
   * Asks for a model's verdict. `wanted` is for learning: if the limits leave no room, code's
   * finding stands and no recipe is saved.
   */
  verdict?: "wanted" | "needed";
  /** Doubts that the caller already has. */
  doubts?: Doubt[];
  /** The keys of doubts that a verdict has settled in an earlier run. */
  excused?: string[];
}

/** A run's end, and how the verifier came to it. */
export interface Verified {
  outcome: RunOutcome;
  /** Set if a model was asked and agreed. */
  verdict?: Verdict;
  /** The keys of the doubts that did not stand in the way. */
  settled?: string[];
  /** What the verdict was asked about, in words. */
  doubted?: string;
}

function refuse(run: RunContext, failure: Failure): Verified {
  run.host.emit("verdict", { ok: false, reason: failure.message });
  return { outcome: failed(failure) };
}

const messagesOf = (findings: Finding[]): string => findings.map(({ message }) => message).join(" ");

/** Asks for a verdict that the run can do without, so a failed call is no error. */
async function askIfPossible(run: RunContext, claim: Claim, doubts: Doubt[]): Promise<Verdict | undefined> {
  if (!run.budget.hasModelCall) return undefined;
  return askVerdict(run, claim, doubts).catch((error: unknown) => {
    run.host.signal.throwIfAborted();
    if (error instanceof LegworkError) return undefined;
    throw error;
  });
}

/**
 * Turns findings into the run's end. Code's refusal is final, and all doubts together cost one verdict.
 * `mayPass` is for a claim that no model made: a slight doubt does not fail it for want of a verdict.
 */
export async function judge(
  run: RunContext,
  claim: Claim,
  findings: Finding[],
  { verdict: wish, excused = [], doubts: own = [], mayPass }: VerifyOptions & { mayPass: boolean },
): Promise<Verified> {
  const refusals = findings.filter((finding) => finding.kind === "refusal");
  // All are told at once, so that a planner can mend them together.
  const worst = refusals.find(({ code }) => code === "outcome_unknown") ?? refusals[0];
  if (worst) return refuse(run, { code: worst.code, reason: worst.reason, message: messagesOf(refusals) });

  const all = [...own, ...findings.filter((finding) => finding.kind === "doubt")];
  const doubts = all.filter(({ key }) => !excused.includes(key));
  const grave = doubts.filter(({ reason }) => reason !== undefined);
  const needsVerdict = wish === "needed" || (doubts.length > 0 && !mayPass);
  const wantsVerdict = canAskModel(run) && (wish === "wanted" || doubts.length > 0);
  let verdict: Verdict | undefined;
  if (needsVerdict) verdict = await askVerdict(run, claim, doubts);
  else if (wantsVerdict) verdict = await askIfPossible(run, claim, doubts);
  if (verdict?.ok === false) {
    return refuse(run, { code: "not_verified", reason: "verdict", message: verdict.reason || messagesOf(doubts) });
  }
  if (!verdict && grave[0])
    return refuse(run, { code: "not_verified", reason: grave[0].reason, message: messagesOf(grave) });

  const byCode =
    doubts.length > 0 ? `Each step worked. ${messagesOf(doubts)}` : "The run was checked against the site.";
  run.host.emit("verdict", { ok: true, reason: verdict?.reason || byCode });
  const despiteDoubts = verdict ? "model" : "actions";
  const verified = doubts.length === 0 ? "evidence" : despiteDoubts;
  const settled = all.map(({ key }) => key);
  return { outcome: { ...claim, verified, error: null }, verdict, settled, doubted: messagesOf(doubts) };
}
