import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const modelCalls = sqliteTable("model_calls", {
  id: integer("id").primaryKey(),
  runId: text("run_id").notNull(),
  provider: text("provider").notNull(),
  model: text("model").notNull(),
  purpose: text("purpose").notNull(),
  inputTokens: integer("input_tokens").notNull(),
  outputTokens: integer("output_tokens").notNull(),
  durationMs: integer("duration_ms").notNull(),
  createdAt: integer("created_at").notNull(),
});

/** Totals that outlive pruned runs. */
export const dailyUsage = sqliteTable("daily_usage", {
  tenantId: text("tenant_id").notNull(),
  day: text("day").notNull(),
  provider: text("provider").notNull(),
  model: text("model").notNull(),
  modelCalls: integer("model_calls").notNull(),
  inputTokens: integer("input_tokens").notNull(),
  outputTokens: integer("output_tokens").notNull(),
});

/** A trigger adds each run that had started as it ends. */
export const dailyRuns = sqliteTable("daily_runs", {
  tenantId: text("tenant_id").notNull(),
  day: text("day").notNull(),
  runs: integer("runs").notNull(),
  runMs: integer("run_ms").notNull(),
});
