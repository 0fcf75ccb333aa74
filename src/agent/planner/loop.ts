import type { Failure } from "../../contract/errors.ts";
import type { RunContext } from "../context.ts";
import type { RunOutcome } from "../host.ts";
import { failureOf } from "../literal.ts";
import { sealSubmits } from "../trace.ts";
import { failed } from "../verifier/verify.ts";
import { takeBatch } from "./batch.ts";
import { createDecider, type Turn } from "./decide.ts";
import type { Decision } from "./decision.ts";
import { createProgressWatch } from "./progress.ts";
import { createReminders } from "./reminders.ts";

const MAX_REFUSALS = 3;
const REPLAN = "Your last turns brought nothing new. Make a new plan that tries another way, or give_up.";
const REFUSED = "The verifier refused your done: see the last step. Mend what it names, or give_up.";
const CUT_SHORT = "Another page came, so the rest of your last batch was not done.";
const TAKING_OVER = "The steps above were taken for you. Go on from where they stopped, and repeat none that worked.";

/** Takes in a decision's plan, progress and notes, and tells the run's listeners. */
function adopt({ host }: RunContext, turn: Turn, decision: Decision, isFirst: boolean): void {
  const before = { steps: turn.plan, done: turn.progress };
  if (decision.plan?.length && !Bun.deepEquals(decision.plan, turn.plan)) {
    turn.plan = decision.plan;
    turn.progress = 0;
  }
  turn.progress = Math.max(0, Math.min(turn.plan.length, Math.floor(decision.progress ?? turn.progress)));
  turn.notes = decision.notes || turn.notes;
  const now = { steps: turn.plan, done: turn.progress };
  if (isFirst || !Bun.deepEquals(now, before)) host.emit("plan", now);
  if (decision.thought) host.emit("thought", { text: decision.thought });
}

function stuck(lastFailure: Failure | undefined, refusal: Failure | undefined): Failure {
  if (refusal) return refusal;
  if (lastFailure && /^blocked_|^not_verified$/.test(lastFailure.code)) return lastFailure;
  const cause = lastFailure ? ` The last step failed: ${lastFailure.message}` : "";
  return { code: "stuck", message: `Several turns in a row brought nothing new, also after a new plan.${cause}` };
}

/** A part of a replay that is a model's by design. */
export interface Interlude {
  warning: string;
  /** Called after each batch. Gives the rest of the run, if that can go on without the model. */
  resume(): Promise<RunOutcome> | undefined;
}

/**
 * Think, act, observe. The strong model plans, and plans again after trouble; the fast one carries on.
 * With `takesOver`, the trace's steps are its history, and what they submitted is never sent again.
 */
export async function workWithModel(run: RunContext, takesOver = false, interlude?: Interlude): Promise<RunOutcome> {
  if (!interlude) run.host.beforeModel?.();
  run.host.update({ via: "model" });
  if (takesOver) sealSubmits(run.trace);
  await using _remembered = { [Symbol.asyncDispose]: () => run.memory.keep() };
  const decider = await createDecider(run);
  const headwayOf = createProgressWatch(run.request.mode === "vision");
  const remindersFor = createReminders(run);
  const refusals: Failure[] = [];
  const latest = takesOver ? [...run.trace.steps] : [];
  const turn: Turn = {
    tier: "strong",
    plan: [],
    progress: 0,
    notes: "",
    reminders: "",
    latest,
    warning: interlude?.warning ?? (takesOver ? TAKING_OVER : undefined),
  };
  let failure: Failure | undefined;

  for (let isFirst = true; ; isFirst = false) {
    const view = await decider.look(turn);
    if (!isFirst) turn.reminders = await remindersFor(turn.plan[turn.progress] ?? "", view.page);
    const headway = headwayOf(view, turn.latest);
    if (headway === "stuck") return failed(stuck(failure, refusals.at(-1)));
    if (headway === "replan") {
      turn.tier = "strong";
      turn.warning = REPLAN;
    }

    const decision = await decider.decide(turn, view);
    adopt(run, turn, decision, isFirst);
    const steps = await takeBatch(run, decision, view);
    const last = steps.at(-1);
    if (last?.accepted) {
      if (turn.progress < turn.plan.length) run.host.emit("plan", { steps: turn.plan, done: turn.plan.length });
      return last.accepted;
    }

    failure = last && failureOf(last);
    if (failure?.code === "browser_crashed") return failed(failure);
    const rest = failure ? undefined : interlude?.resume();
    if (rest) return rest;
    const refusal = last?.action.type === "done" ? failure : undefined;
    if (refusal) {
      const isRepeat = refusal.message === refusals.at(-1)?.message;
      if (refusals.push(refusal) >= MAX_REFUSALS || isRepeat) return failed(refusal);
      sealSubmits(run.trace);
    }
    turn.tier = failure ? "strong" : "fast";
    turn.latest = steps;
    turn.warning = refusal ? REFUSED : !failure && steps.length < decision.actions.length ? CUT_SHORT : undefined;
  }
}
