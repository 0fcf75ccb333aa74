import { LegworkError } from "../../base/errors.ts";
import { Slots } from "../../base/slots.ts";
import { OPERATOR } from "../../store/tenants.ts";
import type { Context } from "../context.ts";

/** Keeps each tenant to its share of this machine's pool. Its sessions, runs and jobs wait for that in one line. */
export interface Shares {
  /** Waits until the signal aborts or, without one, for POOL_WAIT_MS. Dispose of the place once the browser has gone. */
  take(tenantId: string, signal?: AbortSignal): Promise<Disposable>;
  /** Whether some of the tenant's work waits for its share. */
  isWanted(tenantId: string): boolean;
}

export function createShares({ settings, limits }: Context): Shares {
  const slots = new Slots();
  return {
    async take(tenantId, signal) {
      const { browsers } = await limits.of(tenantId);
      // For whoever may have all of the pool, the pool's own line is the only one.
      if (browsers >= settings.POOL_MAX && tenantId === OPERATOR) return new DisposableStack();
      if (signal) return slots.take(tenantId, browsers, signal);
      const patience = new AbortController();
      const advice = "Try again shortly, delete a session, or ask the operator to raise TENANT_MAX_BROWSERS.";
      const busy = new LegworkError(
        "too_busy",
        `This key is using its share of ${browsers} of the ${settings.POOL_MAX} browsers. ${advice}`,
      );
      const timer = setTimeout(() => patience.abort(busy), settings.POOL_WAIT_MS);
      return slots.take(tenantId, browsers, patience.signal).finally(() => clearTimeout(timer));
    },
    isWanted: (tenantId) => slots.waiting(tenantId) > 0,
  };
}
