import { and, eq, inArray, lte, sql } from "drizzle-orm";
import type { Database, Write } from "./database.ts";
import { webhooks } from "./tables/webhooks.ts";

export type WebhookRow = typeof webhooks.$inferSelect;

export interface WebhookStore {
  add(row: WebhookRow): Write;
  /** Takes up to `count` that are due, and counts a try for each. They are due again at `lostAt`. */
  claim(count: number, lostAt: number): Promise<WebhookRow[]>;
  postpone(id: string, dueAt: number): Write;
  remove(id: string): Write;
}

export function createWebhookStore(db: Database): WebhookStore {
  const { id, dueAt } = webhooks;
  return {
    add: (row) => db.insert(webhooks).values(row),
    async claim(count, lostAt) {
      const isDue = lte(dueAt, Date.now());
      // Reading first spares an idle server the write lock.
      const due = await db.select({ id }).from(webhooks).where(isDue).orderBy(dueAt).limit(count);
      if (due.length === 0) return [];
      const unclaimed = and(
        inArray(
          id,
          due.map((row) => row.id),
        ),
        isDue,
      );
      return db
        .update(webhooks)
        .set({ dueAt: lostAt, tries: sql`${webhooks.tries} + 1` })
        .where(unclaimed)
        .returning();
    },
    postpone: (wanted, time) => db.update(webhooks).set({ dueAt: time }).where(eq(id, wanted)),
    remove: (wanted) => db.delete(webhooks).where(eq(id, wanted)),
  };
}
