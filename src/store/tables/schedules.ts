import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Failure } from "../../contract/errors.ts";
import type { Schedule, ScheduleRequest } from "../../contract/schedules.ts";
import type { Sealed } from "../vault.ts";

export const schedules = sqliteTable("schedules", {
  id: text("id").primaryKey(),
  tenantId: text("tenant_id").notNull(),
  /** Set if its work goes into a session, which only that session's machine can start. */
  machine: text("machine"),
  kind: text("kind").$type<Schedule["kind"]>().notNull(),
  work: text("work").$type<Sealed<Pick<ScheduleRequest, "run" | "job">>>().notNull(),
  task: text("task"),
  everyMs: integer("every_ms"),
  cron: text("cron"),
  timezone: text("timezone").notNull(),
  paused: integer("paused", { mode: "boolean" }).notNull(),
  nextAt: integer("next_at"),
  /** Until then one machine is firing the tick that is due. */
  heldUntil: integer("held_until").notNull(),
  lastAt: integer("last_at"),
  lastId: text("last_id"),
  error: text("error", { mode: "json" }).$type<Failure>(),
  createdAt: integer("created_at").notNull(),
  /** A restore has paused it. */
  restored: integer("restored", { mode: "boolean" }).notNull(),
});
