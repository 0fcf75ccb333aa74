import type { SQL } from "drizzle-orm";
import { and, eq, gt, max } from "drizzle-orm";
import type { Database, Write } from "./database.ts";
import { bytesOf } from "./paging.ts";
import { events } from "./tables/runs.ts";

/** `data` is JSON text. */
export interface StoredEvent {
  id: number;
  event: string;
  data: string;
}

export interface EventStore {
  /** Fails as a duplicate if the stream has that id, which settles who of two writers came first. */
  add(streamId: string, event: StoredEvent): Write;
  after(streamId: string, id: number, limit: number, name?: string): Promise<StoredEvent[]>;
  /** The same events without their data, but with its size. */
  sizes(
    streamId: string,
    id: number,
    limit: number,
    name?: string,
  ): Promise<{ id: number; event: string; bytes: number }[]>;
  lastId(streamId: string): Promise<number>;
}

export function createEventStore(db: Database): EventStore {
  const following = (streamId: string, id: number, name?: string): SQL | undefined =>
    and(eq(events.streamId, streamId), gt(events.id, id), name ? eq(events.name, name) : undefined);
  return {
    add: (streamId, { id, event, data }) => db.insert(events).values({ streamId, id, name: event, data }),
    after: (streamId, id, limit, name) =>
      db
        .select({ id: events.id, event: events.name, data: events.data })
        .from(events)
        .where(following(streamId, id, name))
        .orderBy(events.id)
        .limit(limit),
    sizes: (streamId, id, limit, name) =>
      db
        .select({ id: events.id, event: events.name, bytes: bytesOf(events.data) })
        .from(events)
        .where(following(streamId, id, name))
        .orderBy(events.id)
        .limit(limit),
    async lastId(streamId) {
      const row = await db
        .select({ id: max(events.id) })
        .from(events)
        .where(eq(events.streamId, streamId))
        .get();
      return row?.id ?? 0;
    },
  };
}
