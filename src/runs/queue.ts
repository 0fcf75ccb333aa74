export interface QueuedRun {
  id: string;
  tenantId: string;
}

/**
 * Decides when, and on which machine, a run that needs a browser of its own gets its turn. The run itself is in
 * the store, which lets only one attempt start it: pushing or delivering a run twice does no harm.
 */
export interface RunQueue {
  push(run: QueuedRun): Promise<void>;
  /** Hands runs to `work`, up to `concurrency` at once, in order within a tenant and fairly between tenants. */
  start(concurrency: number, work: (runId: string) => Promise<void>): void;
  /** Hands out no more, and resolves once the work in hand has ended. */
  close(): Promise<void>;
}

/** The queue of one machine. It lasts because the runs that the store holds as queued are pushed at each start. */
export function createLocalQueue(): RunQueue {
  /** Tenants in the order of their turns, each with its runs. */
  const lines = new Map<string, Set<string>>();
  const inHand = new Set<Promise<void>>();
  let worker: { concurrency: number; work(runId: string): Promise<void> } | undefined;

  function takeNext(): string | undefined {
    for (const [tenantId, line] of lines) {
      lines.delete(tenantId);
      const [runId = ""] = line;
      if (line.delete(runId) && line.size > 0) lines.set(tenantId, line);
      return runId;
    }
    return undefined;
  }

  function handOut(): void {
    while (worker && inHand.size < worker.concurrency) {
      const runId = takeNext();
      if (!runId) return;
      const working: Promise<void> = worker.work(runId).finally(() => {
        inHand.delete(working);
        handOut();
      });
      inHand.add(working);
    }
  }

  return {
    async push({ id, tenantId }) {
      lines.set(tenantId, (lines.get(tenantId) ?? new Set<string>()).add(id));
      handOut();
    },
    start(concurrency, work) {
      worker = { concurrency, work };
      handOut();
    },
    async close() {
      worker = undefined;
      await Promise.allSettled(inHand);
    },
  };
}
