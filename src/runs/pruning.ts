import { sleep } from "../base/deadline.ts";
import { createHistory } from "../store/history.ts";
import type { Context } from "./context.ts";
import type { Repeater } from "./repeat.ts";
import { repeat } from "./repeat.ts";

const EVERY_MS = 1000;
/** Finding the surplus takes a walk over all that is kept, so long histories are walked less often. */
const REST_PER_MS_OF_WORK = 50;

/** Removes each tenant's ended runs and jobs, with their events and files, by its own limits on their age and number. */
export function startPruning({ store, limits, log }: Context): Repeater {
  const history = createHistory(store);
  let restsUntil = 0;

  async function prune(stopping: AbortSignal): Promise<void> {
    if (performance.now() < restsUntil) return;
    let walkedMs = 0;
    for (const tenant of await store.tenants.all()) {
      const { maxRuns: most, runTtlMs: ttl } = limits.ofRow(tenant);
      if (most === undefined && ttl === undefined) continue;
      let began: number;
      do began = performance.now();
      while (!stopping.aborted && (await history.prune(tenant.id, { most, endedBefore: ttl && Date.now() - ttl })));
      walkedMs += performance.now() - began;
      await sleep(0);
    }
    restsUntil = performance.now() + Math.min(60 * EVERY_MS, walkedMs * REST_PER_MS_OF_WORK);
  }

  return repeat(prune, EVERY_MS, log);
}
