import type { StepAction } from "../contract/runs.ts";
import type { RunContext } from "./context.ts";
import type { RunOutcome } from "./host.ts";
import type { StepOptions, TakenStep } from "./steps/take-step.ts";
import type { Verified, VerifyOptions } from "./verifier/judge.ts";

/** Asks for the planner to go on from where the run stands. */
export interface HandOver {
  /** What the planner must know of the steps before. */
  warning?: string;
  /** Set if the planner is to do only a part. Asked after each batch; true gives the run back. */
  isOver?(): boolean;
  /** Whether the planner's `done` must have a verdict, or should if the limits leave room. */
  verdict?: VerifyOptions["verdict"];
}

/** An answer to "what next?". It carries `run` because a recipe narrows domains and secrets. */
export type Move = { run: RunContext } & ({ action: StepAction; options: StepOptions } | { handOver: HandOver });

/** The step that was taken; or how the planner ended the run, unless it gave the run back. */
export type MoveResult = { step: TakenStep } | { ending: Verified | undefined };

/** What literal steps, a recipe and the planner all are: a generator of moves, with an end. */
export type Moves<End> = AsyncGenerator<Move, End, MoveResult>;

export interface RunEnd {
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

/** Hands the run over to the planner, which must end it. */
export async function* leaveToPlanner(run: RunContext, options: Omit<HandOver, "isOver">): Moves<Verified> {
  const ending = yield* handOver(run, options);
  if (ending) return ending;
  throw new Error("The planner gave back a run that was its to end.");
}
