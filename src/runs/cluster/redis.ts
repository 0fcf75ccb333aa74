import { Redis } from "ioredis";
import { messageOf } from "../../base/errors.ts";
import type { Log } from "../../base/log.ts";

/** Every key and channel begins with this. */
export const PREFIX = "legwork";

/** Connects, or throws an error that names the setting. After that, commands wait while Redis is away. */
export async function connectRedis(url: string, log: Log): Promise<Redis> {
  // Family 0 takes IPv6 too, which is all that fly.io's private network has.
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, family: 0 });
  let trouble: string | undefined;
  redis.on("error", (error) => {
    if (!trouble) log.error(`Redis does not answer: ${messageOf(error)}`);
    trouble = messageOf(error);
  });
  redis.on("ready", () => {
    if (trouble) log.info("Redis answers again.");
    trouble = undefined;
  });
  try {
    await redis.connect();
    return redis;
  } catch (error) {
    redis.disconnect();
    throw new Error(`Redis at REDIS_URL cannot be reached: ${trouble ?? messageOf(error)}`, { cause: error });
  }
}
