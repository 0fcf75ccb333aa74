import { mapStrings } from "../../base/templates.ts";
import type { Failure } from "../../contract/errors.ts";
import type { StepAction } from "../../contract/runs.ts";
import { adoptBrief } from "../brief.ts";
import type { RunContext } from "../context.ts";
import { failed } from "../host.ts";
import { type HandOver, type Moves, take } from "../moves.ts";
import type { TakenStep } from "../steps/take-step.ts";
import { failureOf } from "../trace.ts";
import type { Verified } from "../verifier/judge.ts";
import { createDecider, type Turn } from "./decide.ts";
import type { Decision } from "./decision.ts";
import { createProgressWatch } from "./progress.ts";
import { createReminders } from "./reminders.ts";
import type { View } from "./view.ts";

const MAX_REFUSALS = 3;
const REPLAN = "Your last turns brought nothing new. Make a new plan that tries another way, or give_up.";
const UNCHANGED = "Your last actions changed nothing on the page.";
const REFUSED = "The verifier refused your done: see the last step. Mend what it names, or give_up.";
const CUT_SHORT = "Another page came, so the rest of your last batch was not done.";

/** A ref or a point means nothing once another page has come. A name still does. */
const needsSamePage = (action: StepAction): boolean =>
  "x" in action || "points" in action || JSON.stringify(action).includes('"ref":');

/** Puts `{{name}}` for a var's value that itself holds braces, so that they are not expanded. */
function withBracedValuesNamed({ vars, request }: RunContext, action: StepAction): StepAction {
  return mapStrings(action, (text) => {
    const isOwnPlaceholder = vars.has(text.slice(2, -2)) || request.task?.includes(text);
    if (!text.includes("{{") || isOwnPlaceholder) return text;
    const [name] = [...vars].find(([, value]) => value === text) ?? [];
    return name ? `{{${name}}}` : text;
  });
}

/** Takes a decision's actions until one fails, the run is done, or the page has changed under them. */
async function* takeBatch(
  run: RunContext,
  decision: Decision,
  view: View,
  verdict: HandOver["verdict"],
): Moves<TakenStep[]> {
  const steps: TakenStep[] = [];
  for (const action of decision.actions) {
    const hasLeft = steps.some(({ outcome }) => outcome.navigated) && run.driver.url !== view.page.url;
    if (hasLeft && needsSamePage(action)) break;
    const step = yield* take(run, withBracedValuesNamed(run, action), {
      by: "model",
      judged: decision.judged ?? false,
      rule: decision.rule ?? undefined,
      snapshot: steps.length === 0 ? view.text : undefined,
      verifyOptions: { verdict },
    });
    steps.push(step);
    if (step.accepted || failureOf(step)) break;
  }
  return steps;
}

/** Takes in a decision's brief, plan, progress and notes, and tells the run's listeners. */
function adopt(run: RunContext, turn: Turn, decision: Decision, isFirst: boolean): void {
  const isFirstBrief = isFirst && !run.trace.steps.some(({ maySubmit, by }) => maySubmit && by === "model");
  if (decision.brief) adoptBrief(run, decision.brief, isFirstBrief);
  const before = { steps: turn.plan, done: turn.progress };
  if (decision.plan?.length && !Bun.deepEquals(decision.plan, turn.plan)) {
    turn.plan = decision.plan;
    turn.progress = 0;
  }
  turn.progress = Math.max(0, Math.min(turn.plan.length, Math.floor(decision.progress ?? turn.progress)));
  turn.notes = decision.notes || turn.notes;
  const now = { steps: turn.plan, done: turn.progress };
  if (isFirst || !Bun.deepEquals(now, before)) run.host.emit("plan", now);
  if (decision.thought) run.host.emit("thought", { text: decision.thought });
}

function stuck(lastFailure: Failure | undefined, refusal: Failure | undefined): Failure {
  if (refusal) return refusal;
  if (lastFailure && /^blocked_|^not_verified$/.test(lastFailure.code)) return lastFailure;
  const cause = lastFailure ? ` The last step failed: ${lastFailure.message}` : "";
  return { code: "stuck", message: `Several turns in a row brought nothing new, also after a new plan.${cause}` };
}

/**
 * The planner's loop: look, decide, act. The strong model plans, and plans again after a failure;
 * the fast one carries on. Returns undefined if it gives the run back to a recipe.
 */
export async function* plan(run: RunContext, options: HandOver): Moves<Verified | undefined> {
  const { warning, isOver } = options;
  if (!isOver) run.host.beforeModel?.();
  run.host.update({ via: "model" });
  await using _remembered = { [Symbol.asyncDispose]: () => run.memory.keep() };
  const decider = await createDecider(run);
  const progressOf = createProgressWatch(run);
  const remindersFor = createReminders(run);
  const refusals: Failure[] = [];
  const latest = warning ? [...run.trace.steps] : [];
  const turn: Turn = { tier: "strong", plan: [], progress: 0, notes: "", reminders: "", latest, warning };
  let failure: Failure | undefined;

  for (let isFirst = true; ; isFirst = false) {
    const view = await decider.look(turn);
    if (!isFirst || warning) turn.reminders = await remindersFor(turn.plan[turn.progress] ?? "", view.page);
    const progress = progressOf(view, turn.latest);
    if (progress === "stuck") return { outcome: failed(stuck(failure, refusals.at(-1))) };
    if (progress === "unchanged") turn.warning ??= UNCHANGED;
    if (progress === "replan") Object.assign(turn, { tier: "strong", warning: REPLAN });

    const decision = await decider.decide(turn, view);
    adopt(run, turn, decision, isFirst);
    // Once a verdict has said no, only another can say yes.
    const verdict = refusals.some(({ reason }) => reason === "verdict") ? "needed" : options.verdict;
    const steps = yield* takeBatch(run, decision, view, verdict);
    const last = steps.at(-1);
    if (last?.accepted) {
      if (turn.progress < turn.plan.length) run.host.emit("plan", { steps: turn.plan, done: turn.plan.length });
      return last.accepted;
    }

    failure = last && failureOf(last);
    if (failure?.code === "browser_crashed" || failure?.code === "gave_up") return { outcome: failed(failure) };
    if (!failure && isOver?.()) return undefined;
    const refusal = last?.action.type === "done" ? failure : undefined;
    if (refusal) {
      const isRepeat = refusal.message === refusals.at(-1)?.message;
      refusals.push(refusal);
      if (refusals.length >= MAX_REFUSALS || isRepeat) return { outcome: failed(refusal) };
    }
    const wasCutShort = !failure && steps.length < decision.actions.length;
    turn.tier = failure ? "strong" : "fast";
    turn.latest = steps;
    turn.warning = wasCutShort ? CUT_SHORT : undefined;
    if (refusal) turn.warning = REFUSED;
  }
}
