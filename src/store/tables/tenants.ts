import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { AuditEntry } from "../../contract/operations.ts";
import type { KeyLimits } from "../../contract/tenants.ts";
import type { Sealed } from "../vault.ts";

export const tenants = sqliteTable("tenants", {
  id: text("id").primaryKey(),
  name: text("name").notNull(),
  keyHash: text("key_hash"),
  webhookSecret: text("webhook_secret").$type<Sealed<string>>().notNull(),
  createdAt: integer("created_at").notNull(),
  revokedAt: integer("revoked_at"),
  limits: text("limits", { mode: "json" }).$type<KeyLimits>().notNull(),
  /** Triggers keep it up to date. */
  storedBytes: integer("stored_bytes").notNull(),
});

/** What a request with an `Idempotency-Key` created. */
export const idempotencyKeys = sqliteTable("receipts", {
  id: text("id").primaryKey(),
  fingerprint: text("fingerprint").notNull(),
  answer: text("answer").notNull(),
  createdAt: integer("created_at").notNull(),
});

export const audit = sqliteTable("audit", {
  id: text("id").primaryKey(),
  /** Whose key or work it concerns. */
  tenantId: text("tenant_id").notNull(),
  actor: text("actor").notNull(),
  action: text("action").$type<AuditEntry["action"]>().notNull(),
  subject: text("subject").notNull(),
  details: text("details", { mode: "json" }).$type<AuditEntry["details"]>().notNull(),
  createdAt: integer("created_at").notNull(),
});

/** The signing key, once under each secret that stored values may be sealed under. */
export const keyring = sqliteTable("keyring", {
  id: integer("id").primaryKey(),
  sealed: text("sealed").$type<Sealed<string>>().notNull(),
});
