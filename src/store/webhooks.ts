import type { SQL } from "drizzle-orm";
import { and, eq, lte, sql } from "drizzle-orm";
import type { Database, Write } from "./database.ts";
import { bytesOf } from "./paging.ts";
import { tenants } from "./tables/tenants.ts";
import { webhooks } from "./tables/webhooks.ts";

export type WebhookRow = typeof webhooks.$inferSelect;

export interface WebhookStore {
  add(row: WebhookRow): Write;
  /** The tenants that have a message due. */
  tenantsDue(): Promise<string[]>;
  /** A tenant's messages that are due, the longest waiting first, with their sizes. */
  due(tenantId: string, count: number): Promise<{ id: string; bytes: number }[]>;
  /** Takes a message that is due, and counts a try. It is due again at `lostAt`. Undefined if another machine has it. */
  claim(id: string, lostAt: number): Promise<WebhookRow | undefined>;
  postpone(id: string, dueAt: number): Write;
  remove(id: string): Write;
  /** How many are still to be delivered, for one tenant or for all. */
  count(tenantId?: string): Promise<number>;
}

export function createWebhookStore(db: Database): WebhookStore {
  const { id, tenantId, dueAt } = webhooks;
  const isDue = (): SQL => lte(dueAt, Date.now());
  return {
    add: (row) => db.insert(webhooks).values(row),
    async tenantsDue() {
      const hasOneDue = sql`EXISTS (SELECT 1 FROM ${webhooks} WHERE tenant_id = tenants.id AND due_at <= ${Date.now()})`;
      return (await db.select({ id: tenants.id }).from(tenants).where(hasOneDue)).map((row) => row.id);
    },
    due: (tenant, count) =>
      db
        .select({ id, bytes: bytesOf(webhooks.body) })
        .from(webhooks)
        .where(and(eq(tenantId, tenant), isDue()))
        .orderBy(dueAt)
        .limit(count),
    async claim(wanted, lostAt) {
      const next = { dueAt: lostAt, tries: sql`${webhooks.tries} + 1` };
      return (
        await db
          .update(webhooks)
          .set(next)
          .where(and(eq(id, wanted), isDue()))
          .returning()
      )[0];
    },
    postpone: (wanted, time) => db.update(webhooks).set({ dueAt: time }).where(eq(id, wanted)),
    remove: (wanted) => db.delete(webhooks).where(eq(id, wanted)),
    count: (tenant) => db.$count(webhooks, tenant ? eq(tenantId, tenant) : undefined),
  };
}
