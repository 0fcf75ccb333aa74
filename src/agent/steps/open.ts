import { LegworkError } from "../../base/errors.ts";
import type { RunContext } from "../context.ts";
import { type Moves, take } from "../moves.ts";

/** Opens the run's own address, if it has one. A run that cannot get there ends. */
export async function* open(run: RunContext, url: string | undefined): Moves<void> {
  if (url === undefined) return;
  const { result } = (yield* take(run, { type: "goto", url }, { by: "user", isOpening: true })).outcome;
  if (!result.ok) throw LegworkError.of(result.error);
}
