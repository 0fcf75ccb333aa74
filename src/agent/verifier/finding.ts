import type { Failure, FailureReason } from "../../contract/errors.ts";

/** Code's "no" to a claim. No model can overrule it. */
export interface Refusal extends Failure {
  kind: "refusal";
}

/** What code cannot settle. It goes to a model. */
export interface Doubt {
  kind: "doubt";
  /** The same for the same doubt in another run, so that one verdict can settle it for all. */
  key: string;
  message: string;
  /** Where there is no model to ask, a doubt with a reason fails the run and any other is only noted. */
  reason?: FailureReason;
}

export type Finding = Refusal | Doubt;

export const refusal = (message: string, reason?: FailureReason): Refusal => ({
  kind: "refusal",
  code: "not_verified",
  reason,
  message,
});

export const doubt = (key: string, message: string, reason?: FailureReason): Doubt => ({
  kind: "doubt",
  key,
  message,
  reason,
});
