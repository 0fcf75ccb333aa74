import type { Redis } from "ioredis";
import type { Log } from "../../base/log.ts";
import type { Bus } from "../bus.ts";
import type { RunQueue } from "../queue.ts";
import { createBullQueue } from "./bull-queue.ts";
import { connectRedis } from "./redis.ts";
import { createRedisBus } from "./redis-bus.ts";

/** What machines share through Redis. */
export interface Cluster extends Disposable {
  redis: Redis;
  bus: Bus;
  queue: RunQueue;
}

export async function joinCluster(url: string, log: Log): Promise<Cluster> {
  using stack = new DisposableStack();
  const connect = async (): Promise<Redis> => stack.adopt(await connectRedis(url, log), (made) => made.disconnect());
  const redis = await connect();
  const bus = await createRedisBus(redis, await connect());
  const connections = stack.move();
  return { redis, bus, queue: createBullQueue(redis), [Symbol.dispose]: () => connections.dispose() };
}
