import { within } from "../base/deadline.ts";
import { Slots } from "../base/slots.ts";
import type { Context } from "./context.ts";
import type { Executor } from "./execution/executor.ts";
import { ownBrowser } from "./execution/run-browser.ts";
import { explain } from "./failures.ts";
import type { QueuedRun } from "./queue.ts";
import type { OpenBrowser } from "./sessions/browsers.ts";

/** A run that has not got its profile and its tenant's share by now gives its place in the queue to another. */
const PATIENCE_MS = 50;
/** So many of a tenant's runs are loaded and ready at once. The rest wait as ids. */
const MOST_READY = 16;

/** Lets the runs that the queue hands out wait for their own tenant's profiles and share without holding up others. */
export interface PendingRuns {
  /** Resolves when the run has ended, or as soon as it turns out to have to wait. It is then run later. */
  add(run: QueuedRun, profile: string | undefined): Promise<void>;
}

export function createPendingRuns({ log }: Context, executor: Executor, openBrowser: OpenBrowser): PendingRuns {
  const [byProfile, byTenant] = [new Slots(), new Slots()];
  const ids = new Set<string>();

  async function execute(
    { id, tenantId }: QueuedRun,
    profile: string | undefined,
    onPlaced: () => void,
  ): Promise<void> {
    using line = new DisposableStack();
    // One at a time asks for a profile, or a share, which keeps their order.
    line.use(await byProfile.take(`${tenantId} ${profile ?? ""}`, 1));
    line.use(await byTenant.take(tenantId, MOST_READY));
    function leaveLine(): void {
      line.dispose();
      onPlaced();
    }
    await executor.execute(
      id,
      ownBrowser((order) => openBrowser({ ...order, onPlaced: leaveLine })),
    );
  }

  return {
    async add(run, profile) {
      if (ids.has(run.id)) return;
      ids.add(run.id);
      const placed = Promise.withResolvers<boolean>();
      const ended = execute(run, profile, () => placed.resolve(true))
        .catch((error: unknown) => void explain(error, log))
        .finally(() => {
          ids.delete(run.id);
          placed.resolve(false);
        });
      if (await within(PATIENCE_MS, placed.promise, () => false)) await ended;
    },
  };
}
