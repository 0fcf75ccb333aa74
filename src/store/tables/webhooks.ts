import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Messages that are still to be delivered. */
export const webhooks = sqliteTable("webhooks", {
  id: text("id").primaryKey(),
  tenantId: text("tenant_id").notNull(),
  url: text("url").notNull(),
  body: text("body").notNull(),
  tries: integer("tries").notNull(),
  /** The next try. While one is under way, the time at which it counts as lost. */
  dueAt: integer("due_at").notNull(),
});
