const MINUTE_MS = 60_000;

/** Takes `amount` from a key's bucket and returns 0, or takes nothing and returns the milliseconds until it could. */
export type TakeFromBucket = (key: string, perMinute: number, amount?: number) => number;

/** A token bucket for each key. It holds one minute's allowance, and refills evenly. */
export function createBuckets(): TakeFromBucket {
  const buckets = new Map<string, { left: number; at: number }>();
  return (key, perMinute, amount = 1) => {
    const now = performance.now();
    const bucket = buckets.get(key) ?? { left: perMinute, at: now };
    const left = Math.min(perMinute, bucket.left + ((now - bucket.at) * perMinute) / MINUTE_MS);
    if (left < amount) return Math.ceil(((amount - left) * MINUTE_MS) / perMinute);
    buckets.set(key, { left: left - amount, at: now });
    return 0;
  };
}
