import type { Redis } from "ioredis";
import type { Log } from "../../base/log.ts";
import type { Bus } from "../events/bus.ts";
import type { RunQueue } from "../queue.ts";
import { createBullQueue } from "./bull-queue.ts";
import { connectRedis, PREFIX } from "./redis.ts";
import { createRedisBus } from "./redis-bus.ts";

/** What machines share through Redis. */
export interface Cluster extends Disposable {
  redis: Redis;
  /** Whether Redis has a connection from that machine now. */
  isConnected(machine: string): Promise<boolean>;
  bus: Bus;
  queue: RunQueue;
}

/** Nothing is sent on it: that a machine listens there shows that it is up. */
const channelOf = (machine: string): string => `${PREFIX}:machine:${machine}`;

export async function joinCluster(url: string, machine: string, log: Log): Promise<Cluster> {
  using stack = new DisposableStack();
  const connect = async (): Promise<Redis> => stack.adopt(await connectRedis(url, log), (made) => made.disconnect());
  const redis = await connect();
  const listener = await connect();
  await listener.subscribe(channelOf(machine));
  const bus = await createRedisBus(redis, listener);
  const connections = stack.move();
  const isConnected = async (other: string): Promise<boolean> =>
    (await redis.pubsub("NUMSUB", channelOf(other)))[1] !== 0;
  return { redis, isConnected, bus, queue: createBullQueue(redis), [Symbol.dispose]: () => connections.dispose() };
}
