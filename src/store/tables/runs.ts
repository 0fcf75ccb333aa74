import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Run, RunRequest, RunSettings } from "../../contract/runs.ts";
import type { Sealed } from "../vault.ts";

export const runs = sqliteTable("runs", {
  id: text("id").primaryKey(),
  tenantId: text("tenant_id").notNull(),
  sessionId: text("session_id"),
  jobId: text("job_id"),
  scheduleId: text("schedule_id"),
  /** The machine that runs it or, while it is queued, that alone may. */
  machine: text("machine"),
  status: text("status").$type<Run["status"]>().notNull(),
  /** Holds the secrets, so it is erased when the run starts. */
  request: text("request").$type<Sealed<RunRequest>>(),
  /** Null for a job's item, which has its job's. */
  settings: text("settings", { mode: "json" }).$type<RunSettings>(),
  webhook: text("webhook"),
  /** As JSON, since libSQL cuts plain text off at a NUL. */
  task: text("task", { mode: "json" }).$type<string>(),
  via: text("via").$type<Run["via"]>(),
  result: text("result", { mode: "json" }),
  verified: text("verified").$type<Run["verified"]>(),
  evidence: text("evidence", { mode: "json" }).$type<Run["evidence"]>().notNull(),
  committed: integer("committed", { mode: "boolean" }).notNull(),
  writes: text("writes", { mode: "json" }).$type<Run["writes"]>().notNull(),
  waiting: text("waiting", { mode: "json" }).$type<Run["waiting"]>(),
  error: text("error", { mode: "json" }).$type<Run["error"]>(),
  finalUrl: text("final_url"),
  files: text("files", { mode: "json" }).$type<Run["files"]>().notNull(),
  recipeId: text("recipe_id"),
  recipeNote: text("recipe_note"),
  modelCalls: integer("model_calls").notNull(),
  inputTokens: integer("input_tokens").notNull(),
  outputTokens: integer("output_tokens").notNull(),
  createdAt: integer("created_at").notNull(),
  startedAt: integer("started_at"),
  endedAt: integer("ended_at"),
});

/** The events of runs and jobs. A run's steps are its `step.finished` events. */
export const events = sqliteTable("events", {
  streamId: text("stream_id").notNull(),
  id: integer("id").notNull(),
  name: text("name").notNull(),
  data: text("data").notNull(),
});
