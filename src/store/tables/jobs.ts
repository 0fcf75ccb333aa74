import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Failure } from "../../contract/errors.ts";
import type { ItemStatus, JobFields, JobSettings, JobStatus } from "../../contract/jobs.ts";
import type { Confirm } from "../../contract/recipes.ts";
import type { Vars } from "../../contract/runs.ts";
import type { Sealed } from "../vault.ts";

export const jobs = sqliteTable("jobs", {
  id: text("id").primaryKey(),
  tenantId: text("tenant_id").notNull(),
  sessionId: text("session_id"),
  scheduleId: text("schedule_id"),
  /** The one machine that may work on it; null if all may. */
  machine: text("machine"),
  status: text("status").$type<JobStatus>().notNull(),
  /** Once set no item starts, and the job ends with this status when those under way have. */
  halt: text("halt").$type<"stopped" | "failed">(),
  /** Holds the secrets, so it is erased once there is nothing to retry. */
  request: text("request").$type<Sealed<JobFields>>(),
  settings: text("settings", { mode: "json" }).$type<JobSettings>(),
  dryRun: integer("dry_run", { mode: "boolean" }).notNull(),
  fileName: text("file_name"),
  /** Rows of an earlier job's results that were left out. */
  skipped: integer("skipped").notNull(),
  /** How the file was read. */
  notes: text("notes", { mode: "json" }).$type<string[]>().notNull(),
  webhook: text("webhook"),
  task: text("task"),
  error: text("error", { mode: "json" }).$type<Failure>(),
  total: integer("total").notNull(),
  queued: integer("queued").notNull(),
  running: integer("running").notNull(),
  succeeded: integer("succeeded").notNull(),
  failed: integer("failed").notNull(),
  stopped: integer("stopped").notNull(),
  failuresInRow: integer("failures_in_row").notNull(),
  /** No item starts before this. */
  nextStartAt: integer("next_start_at").notNull(),
  /** Set while the site is busy or down. */
  troubledSince: integer("troubled_since"),
  /** The columns that the task does not use. */
  ignored: text("ignored", { mode: "json" }).$type<string[]>().notNull(),
  modelCalls: integer("model_calls").notNull(),
  inputTokens: integer("input_tokens").notNull(),
  outputTokens: integer("output_tokens").notNull(),
  createdAt: integer("created_at").notNull(),
  startedAt: integer("started_at"),
  endedAt: integer("ended_at"),
  /** A restore has paused it. */
  restored: integer("restored", { mode: "boolean" }).notNull(),
  /** Set by a trigger. */
  itemBytes: integer("item_bytes").notNull(),
});

export const jobItems = sqliteTable("job_items", {
  jobId: text("job_id").notNull(),
  position: integer("position").notNull(),
  vars: text("vars", { mode: "json" }).$type<Vars>().notNull(),
  status: text("status").$type<ItemStatus>().notNull(),
  /** Whether any try that has ended was committed. */
  committed: integer("committed", { mode: "boolean" }).notNull(),
  /** Tries that are left after a failure, and after a crash. */
  retries: integer("retries").notNull(),
  restarts: integer("restarts").notNull(),
  runId: text("run_id"),
  /** While it runs: the machine that claimed it, and when the claim lapses unless that renews it. */
  machine: text("machine"),
  heldUntil: integer("held_until"),
  /** Tries that are left to read its record back after a crash, and whether its next run is one. */
  confirms: integer("confirms").notNull(),
  onlyConfirms: integer("only_confirms", { mode: "boolean" }).notNull(),
  /** It is committed, but the site provably took nothing. */
  refused: integer("refused", { mode: "boolean" }).notNull(),
  /** Where its record can be read back, if the job has no `confirm`. */
  readBack: text("read_back", { mode: "json" }).$type<Confirm>(),
  /** Items start in the order of their turn, and then of their position. */
  turn: integer("turn").notNull(),
  row: integer("file_row"),
  /** The date that the text of each of a workbook's date cells stands for. */
  dates: text("dates", { mode: "json" }).$type<Record<string, string>>(),
  /** A person has said whether it arrived. */
  marked: integer("marked", { mode: "boolean" }).notNull(),
});
