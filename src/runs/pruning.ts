import { createHistory } from "../store/history.ts";
import type { Context } from "./context.ts";
import { type Repeater, repeat } from "./repeat.ts";

const EVERY_MS = 1000;
/** Finding the surplus takes a walk over all that is kept, so a long history is walked less often. */
const KEPT_PER_MS = 10;

/** Removes ended runs and jobs, with their events and files, by RUN_TTL_MS and MAX_RUNS. */
export function startPruning({ store, settings, log }: Context): Repeater | undefined {
  const { RUN_TTL_MS: ttl, MAX_RUNS: most } = settings;
  if (ttl === undefined && most === undefined) return undefined;
  const history = createHistory(store);

  async function prune(stopping: AbortSignal): Promise<void> {
    const retention = { most, endedBefore: ttl && Date.now() - ttl };
    while (!stopping.aborted && (await history.prune(retention)));
  }

  return repeat(prune, Math.min(60 * EVERY_MS, Math.max(EVERY_MS, (most ?? 0) / KEPT_PER_MS)), log);
}
