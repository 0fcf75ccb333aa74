import { createBuckets, type TakeFromBucket } from "../base/buckets.ts";
import type { Pace } from "../base/pace.ts";
import { createPace } from "../base/pace.ts";
import { Slots } from "../base/slots.ts";
import { MB } from "../base/units.ts";
import type { Exchange } from "./env.ts";
import { Outbox } from "./outbox.ts";

/** How fast one tenant's large bodies are parsed and checked, and how many of them it may have in hand. */
const BODIES = { bytesPerSecond: 4 * MB, atOnce: 4 };

/** What keeps one tenant's large or slow requests from holding up the others'. */
export interface Traffic {
  outbox: Outbox;
  streams: Slots;
  exports: Slots;
  /** Waits until the tenant may have one more large body in memory. */
  admitBody(tenantId: string, left: AbortSignal): Promise<Disposable>;
  paceBody: Pace;
  takeSocketBytes: TakeFromBucket;
}

export function createTraffic(): Traffic {
  const bodies = new Slots();
  return {
    outbox: new Outbox(),
    streams: new Slots(),
    exports: new Slots(),
    admitBody: (tenantId, left) => bodies.take(tenantId, BODIES.atOnce, left),
    paceBody: createPace(BODIES.bytesPerSecond),
    takeSocketBytes: createBuckets(),
  };
}

export const tenantOf = (c: Exchange): string => c.get("tenantId") ?? "";
