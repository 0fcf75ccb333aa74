import { Queue, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { within } from "../../base/deadline.ts";
import { createTurns } from "../../base/turns.ts";
import type { QueuedRun, RunQueue } from "../queue.ts";
import { PREFIX } from "./redis.ts";

const NAME = "runs";
const TURNS_KEY = `${PREFIX}:turns`;
const LAST_PRIORITY = 2 ** 21 - 1;
const GOODBYE_MS = 1000;
/** A run whose machine has been silent for `lockDuration` is handed to another, however often that happens. */
const STALLING = { lockDuration: 10_000, stalledInterval: 2500, maxStalledCount: 1000 };

export function createBullQueue(connection: Redis): RunQueue {
  const queue = new Queue<QueuedRun>(NAME, { connection, prefix: PREFIX });
  const inOrder = createTurns();
  const inHand = new Map<QueuedRun, Promise<void>>();
  let worker: Worker<QueuedRun> | undefined;
  // The connection reports its own trouble.
  queue.on("error", () => {});

  /** A tenant's run goes one round after its last, and no earlier than the round that is being served. */
  async function roundFor(tenantId: string): Promise<number> {
    const [first] = await queue.getPrioritized(0, 0);
    if (!first) await connection.del(TURNS_KEY);
    const last = Number(await connection.hget(TURNS_KEY, tenantId));
    const round = Math.min(LAST_PRIORITY, Math.max(last + 1, first?.priority ?? 1));
    await connection.hset(TURNS_KEY, tenantId, round);
    return round;
  }

  const push = ({ id, tenantId }: QueuedRun): Promise<void> =>
    inOrder(async () => {
      if (await queue.getJob(id)) return;
      const options = { jobId: id, priority: await roundFor(tenantId), removeOnComplete: true, removeOnFail: true };
      await queue.add("run", { id, tenantId }, options);
    });

  return {
    push,
    start(concurrency, work) {
      async function handle({ data: run }: { data: QueuedRun }): Promise<void> {
        const working = work(run.id);
        inHand.set(run, working);
        await working.finally(() => inHand.delete(run));
      }
      worker = new Worker<QueuedRun>(NAME, handle, { connection, prefix: PREFIX, concurrency, ...STALLING });
      worker.on("error", () => {});
    },
    async close() {
      const held = [...inHand.keys()];
      const closing = worker?.close();
      await Promise.allSettled(inHand.values());
      // Those that were still waiting for a browser go to another machine; for the rest this changes nothing.
      const handBack = async (): Promise<void> => {
        await closing;
        await Promise.all(held.map(push));
        await queue.close();
      };
      await within(GOODBYE_MS, handBack(), () => {});
    },
  };
}
