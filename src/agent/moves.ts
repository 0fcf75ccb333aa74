import type { StepAction } from "../contract/runs.ts";
import type { RunContext } from "./context.ts";
import type { RunOutcome } from "./host.ts";
import type { StepOptions, TakenStep } from "./steps/take-step.ts";
import type { Standard, Verified } from "./verifier/judge.ts";

/** Asks for the planner to go on from where the run stands. */
export interface HandOver {
  /** What the planner must know of the steps before. */
  warning?: string;
  /** Set for a part that is the planner's by design. After each of its batches, true gives the run back. */
  isOver?(): boolean;
  /** Whether the planner's `done` must have a verdict, or should if the limits leave room. */
  verdict?: Standard["verdict"];
}

/** An answer to "what next?". `run` is the run as the mover may have it: a recipe narrows its domains and secrets. */
export type Move = { run: RunContext } & ({ action: StepAction; options: StepOptions } | { handOver: HandOver });

/** The step that was taken; or how the planner ended the run, unless it gave the run back. */
export type Reply = { step: TakenStep } | { ending: Verified | undefined };

/** Literal steps, a recipe and the planner are each one of these. They yield moves, and return their end. */
export type Moves<End> = AsyncGenerator<Move, End, Reply>;

export interface Ending {
  outcome: RunOutcome;
  /** Saves what the run has taught. It gets the outcome that stands once the record has been read back. */
  keep?(final: RunOutcome): Promise<void>;
}

export async function* take(run: RunContext, action: StepAction, options: StepOptions): Moves<TakenStep> {
  const reply = yield { run, action, options };
  if ("step" in reply) return reply.step;
  throw new Error("An action was answered with no step.");
}

export async function* handOver(run: RunContext, handOver: HandOver): Moves<Verified | undefined> {
  const reply = yield { run, handOver };
  return "ending" in reply ? reply.ending : undefined;
}

/** Hands over for good. */
export async function* leaveToPlanner(run: RunContext, terms: Omit<HandOver, "isOver">): Moves<Verified> {
  const ending = yield* handOver(run, terms);
  if (ending) return ending;
  throw new Error("The planner gave back a run that was its to end.");
}
