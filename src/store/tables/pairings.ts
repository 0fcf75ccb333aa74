import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** An extension in somebody's browser. It has a code until it is paired, and a credential from then on. */
export const pairings = sqliteTable("pairings", {
  id: text("id").primaryKey(),
  tenantId: text("tenant_id").notNull(),
  name: text("name").notNull(),
  codeHash: text("code_hash"),
  credentialHash: text("credential_hash"),
  /** The extension's own, such as chrome-extension://abc. */
  origin: text("origin"),
  createdAt: integer("created_at").notNull(),
  pairedAt: integer("paired_at"),
});

export const pairedSessions = sqliteTable("paired_sessions", {
  sessionId: text("session_id").primaryKey(),
  pairingId: text("pairing_id").notNull(),
});
