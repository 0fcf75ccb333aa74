import { Queue, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { within } from "../base/deadline.ts";
import { PREFIX } from "../runs/cluster/redis.ts";
import type { OnDue, Timers } from "./timers.ts";

const NAME = "ticks";
const CONCURRENCY = 8;
/** Commands wait for as long as Redis is away, and a request or a shutdown must not. */
const PATIENCE_MS = 1000;

/** Each timer is a delayed BullMQ job, which any one machine gets. */
export function createBullTimers(connection: Redis, onDue: OnDue): Timers {
  const options = { connection, prefix: PREFIX };
  const queue = new Queue<string>(NAME, options);
  const worker = new Worker<string>(NAME, ({ data }) => onDue(data), { ...options, concurrency: CONCURRENCY });
  // The connection reports its own trouble.
  queue.on("error", () => {});
  worker.on("error", () => {});
  return {
    async set(scheduleId, at) {
      if (connection.status !== "ready") return;
      // Every machine sets every timer; the id makes them one.
      const job = { jobId: `${scheduleId}-${at}`, delay: Math.max(0, at - Date.now()) + 1 };
      const adding = queue.add("tick", scheduleId, { ...job, removeOnComplete: true, removeOnFail: true });
      await within(PATIENCE_MS, adding, () => {});
    },
    async close() {
      await within(PATIENCE_MS, Promise.all([worker.close(), queue.close()]), () => {});
    },
  };
}
