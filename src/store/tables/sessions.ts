import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Message, SessionRequest } from "../../contract/sessions.ts";
import type { Sealed } from "../vault.ts";

export const sessions = sqliteTable("sessions", {
  id: text("id").primaryKey(),
  tenantId: text("tenant_id").notNull(),
  tokenHash: text("token_hash").notNull(),
  machine: text("machine").notNull(),
  setup: text("setup").$type<Sealed<SessionRequest>>().notNull(),
  /** Sealed: what the session needs to go on in a new browser. */
  saved: text("saved"),
  createdAt: integer("created_at").notNull(),
  expiresAt: integer("expires_at").notNull(),
});

export const messages = sqliteTable("messages", {
  id: integer("id").primaryKey(),
  sessionId: text("session_id").notNull(),
  runId: text("run_id").notNull(),
  role: text("role").$type<Message["role"]>().notNull(),
  content: text("content", { mode: "json" }).$type<string>().notNull(),
  createdAt: integer("created_at").notNull(),
});

export const profiles = sqliteTable("profiles", {
  tenantId: text("tenant_id").notNull(),
  name: text("name").notNull(),
  /** Sealed cookies and storage. */
  state: text("state"),
  /** The session, run or job that may write it, until `heldUntil`. */
  holder: text("holder"),
  machine: text("machine"),
  heldUntil: integer("held_until").notNull(),
  createdAt: integer("created_at").notNull(),
  savedAt: integer("saved_at"),
});
