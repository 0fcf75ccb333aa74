import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Sealed } from "../vault.ts";

export const tenants = sqliteTable("tenants", {
  id: text("id").primaryKey(),
  name: text("name").notNull(),
  keyHash: text("key_hash"),
  webhookSecret: text("webhook_secret").$type<Sealed<string>>().notNull(),
  createdAt: integer("created_at").notNull(),
  revokedAt: integer("revoked_at"),
});

/** What a request with an `Idempotency-Key` created. */
export const receipts = sqliteTable("receipts", {
  id: text("id").primaryKey(),
  fingerprint: text("fingerprint").notNull(),
  answer: text("answer").notNull(),
  createdAt: integer("created_at").notNull(),
});
