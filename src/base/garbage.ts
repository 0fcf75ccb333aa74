import { MB } from "./units.ts";

const COLLECT_AFTER_BYTES = 24 * MB;

let uncollected = 0;

/**
 * Counts large data that was just handled, and collects garbage once there is enough. libSQL frees
 * its copies only when their small handles are collected, which the collector is slow to do.
 */
export function noteGarbage(bytes: number): void {
  const wasDue = uncollected >= COLLECT_AFTER_BYTES;
  uncollected += bytes;
  if (wasDue || uncollected < COLLECT_AFTER_BYTES) return;
  setTimeout(() => {
    uncollected = 0;
    Bun.gc(true);
  }).unref();
}
