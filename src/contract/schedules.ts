import { z } from "zod";
import { failureSchema } from "./errors.ts";
import { jobRequestSchema } from "./jobs.ts";
import { runRequestSchema } from "./runs.ts";
import { timezoneSchema } from "./sessions.ts";

const YEAR_MS = 366 * 86_400_000;

export const scheduleRequestSchema = z
  .strictObject({
    run: runRequestSchema.optional(),
    job: jobRequestSchema.optional(),
    everyMs: z.int().min(1000).max(YEAR_MS).optional().describe("The time between ticks."),
    cron: z.string().min(1).max(200).optional().describe("In place of `everyMs`: five fields, or six with seconds."),
    timezone: timezoneSchema.optional().describe("Where `cron` is read; UTC unless given."),
    runOnStart: z.boolean().optional().describe("True adds a tick at once."),
  })
  .refine(({ run, job }) => !run !== !job, { path: ["run"], message: "Give either run or job." })
  .refine(({ everyMs, cron }) => !everyMs !== !cron, { path: ["everyMs"], message: "Give either everyMs or cron." })
  .meta({
    id: "ScheduleRequest",
    example: {
      run: { task: "Read the page", url: "https://example.com/prices" },
      cron: "0 9 * * 1-5",
      timezone: "Europe/Lisbon",
    },
  });
export type ScheduleRequest = z.infer<typeof scheduleRequestSchema>;

export const scheduleSchema = z
  .object({
    id: z.string(),
    kind: z.enum(["run", "job"]),
    status: z.enum(["active", "paused"]),
    task: z.string().nullable(),
    everyMs: z.int().nullable(),
    cron: z.string().nullable(),
    timezone: z.string(),
    nextAt: z.iso.datetime().nullable().describe("Null while it is paused, or if no tick is left."),
    lastAt: z.iso.datetime().nullable(),
    lastId: z.string().nullable().describe("The run or job that it last started."),
    lastOutcome: z
      .object({ id: z.string(), status: z.string(), error: failureSchema.nullable() })
      .nullable()
      .describe("Of the latest of its runs or jobs that has ended."),
    error: failureSchema.nullable().describe("Why the last tick could start nothing."),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: "Schedule" });
export type Schedule = z.infer<typeof scheduleSchema>;
