import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** A file's name within a session, run or upload. Several rows may share one blob. */
export const files = sqliteTable("files", {
  ownerId: text("owner_id").notNull(),
  name: text("name").notNull(),
  blob: text("blob").notNull(),
  size: integer("size").notNull(),
  type: text("type").notNull(),
  tenantId: text("tenant_id").notNull(),
});

export const uploads = sqliteTable("uploads", {
  id: text("id").primaryKey(),
  tenantId: text("tenant_id").notNull(),
  sessionId: text("session_id"),
  createdAt: integer("created_at").notNull(),
});
