import { noteGarbage } from "./garbage.ts";
import { Slots } from "./slots.ts";

/** Less than this is handled too quickly to hold anyone up. */
export const LARGE_BYTES = 128 * 1024;

/** Resolves when the tenant may have so many bytes worked on. */
export type Pace = (tenantId: string, bytes: number) => Promise<void>;

/**
 * Large data is parsed and written on the one thread that serves everyone. This spaces out each tenant's large pieces,
 * so that others' requests get in between, and so that one piece's memory is free before the next needs it.
 */
export function createPace(bytesPerSecond: number): Pace {
  const slots = new Slots();
  return async (tenantId, bytes) => {
    if (bytes < LARGE_BYTES) return;
    const slot = await slots.take(tenantId, 1);
    // Three copies: the data is read, parsed and written again.
    noteGarbage(3 * bytes);
    setTimeout(() => slot[Symbol.dispose](), (1000 * bytes) / bytesPerSecond).unref();
  };
}
