import type { Move, Moves, Reply } from "./moves.ts";
import { plan } from "./planner/planner.ts";
import { takeStep } from "./steps/take-step.ts";

async function make(move: Move): Promise<Reply> {
  if ("action" in move) return { step: await takeStep(move.run, move.action, move.options) };
  return { ending: await drive(plan(move.run, move.handOver)) };
}

/** The one loop of a run. It asks what is next, does that, and tells what came of it, until there is an end. */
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
