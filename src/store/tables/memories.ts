import { blob, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Passages of what runs saw and did. Triggers keep the `memory_words` index in step, and clear a conversation's. */
export const memories = sqliteTable("memories", {
  id: integer("id").primaryKey({ autoIncrement: true }),
  tenantId: text("tenant_id").notNull(),
  sessionId: text("session_id"),
  runId: text("run_id").notNull(),
  /** Where it was seen. */
  origin: text("origin").notNull(),
  text: text("text").notNull(),
  /** The model that made `vector`. */
  model: text("model"),
  vector: blob("vector", { mode: "buffer" }),
});
