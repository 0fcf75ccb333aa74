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
  /** The machine that keeps something of this name: the first that asked, for as long as it is up. */
  homeOf(name: string): Promise<string>;
  bus: Bus;
  queue: RunQueue;
}

const HOME_LIFE_MS = 86_400_000;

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

  async function homeOf(name: string): Promise<string> {
    // While Redis is away its commands wait, and a request must not.
    if (redis.status !== "ready") return machine;
    const key = `${PREFIX}:home:${name}`;
    await redis.set(key, machine, "PX", HOME_LIFE_MS, "NX");
    const home = await redis.get(key);
    if (home && home !== machine && (await isConnected(home))) return home;
    await redis.set(key, machine, "PX", HOME_LIFE_MS);
    return machine;
  }

  return {
    redis,
    isConnected,
    homeOf,
    bus,
    queue: createBullQueue(redis),
    [Symbol.dispose]: () => connections.dispose(),
  };
}
