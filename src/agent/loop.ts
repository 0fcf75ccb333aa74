import { dryRunEnd } from "./dry-run.ts";
import type { Move, MoveResult, Moves } from "./moves.ts";
import { plan } from "./planner/planner.ts";
import { setbackIn } from "./setbacks/guard.ts";
import { takeStep } from "./steps/take-step.ts";

async function make(move: Move): Promise<MoveResult> {
  if ("action" in move) return { step: await takeStep(move.run, move.action, move.options) };
  const { run, handOver } = move;
  const isStuck = handOver.warning !== undefined && !handOver.isOver;
  const end = dryRunEnd(run, isStuck) ?? (await setbackIn(run, isStuck));
  if (end) throw end;
  run.trace.ahead = undefined;
  return { ending: await drive(plan(run, handOver)) };
}

/** The one loop of a run: it takes each move that is yielded and hands back what came of it. */
export async function drive<End>(moves: Moves<End>): Promise<End> {
  let next = await moves.next();
  while (!next.done) {
    next = await make(next.value).then(
      (reply) => moves.next(reply),
      (error: unknown) => moves.throw(error),
    );
  }
  return next.value;
}
