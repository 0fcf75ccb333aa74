import { z } from "zod";
import { fileSchema } from "./actions.ts";
import { failureSchema } from "./errors.ts";
import { runRequestSchema, secretsWithoutValues, usageSchema, varsSchema, waitingSchema } from "./runs.ts";

export const MAX_ITEMS = 100_000;
const MAX_CONCURRENCY = 32;

/** A job without its items: the `job` part of a multipart request. */
export const jobFieldsSchema = runRequestSchema
  .extend({
    concurrency: z.int().min(1).max(MAX_CONCURRENCY).optional().describe("Items at once on a machine; 4 unless given."),
    retries: z.int().min(0).max(10).optional().describe("More tries for an item that failed before it was committed."),
    maxFailures: z
      .int()
      .min(1)
      .optional()
      .describe("So many failed items in a row end the job, and leave the rest `stopped`; 5 unless given."),
    perMinute: z
      .number()
      .min(0.01)
      .max(60_000)
      .optional()
      .describe("At most so many items start in a minute, evenly spread."),
    isolate: z
      .boolean()
      .optional()
      .describe("False lets items share cookies and storage, where each would get a copy."),
    screenshots: runRequestSchema.shape.screenshots.describe("Unless given, only an item that fails gets one."),
    dateOrder: z
      .enum(["dmy", "mdy"])
      .optional()
      .describe(
        "Whether a date field reads 03/04/2026 with the day or the month first. Other fields get it unchanged.",
      ),
    sheet: z.string().min(1).max(200).optional().describe("Which sheet of a workbook to read, by its name."),
    encoding: z
      .string()
      .min(1)
      .max(40)
      .optional()
      .describe("Of a text file that is not Unicode, such as windows-1250."),
    columns: z
      .record(z.string().min(1).max(200), z.string().min(1).max(200))
      .refine((columns) => Object.keys(columns).length <= 1000, "Give at most 1000 columns.")
      .optional()
      .describe("For each var, the header of the column that holds it, where their names differ."),
    resend: z
      .boolean()
      .optional()
      .describe("If the items are a job's results: also takes the rows that succeeded or may have arrived."),
  })
  .meta({ id: "JobFields" });
export type JobFields = z.infer<typeof jobFieldsSchema>;

export const jobSettingsSchema = jobFieldsSchema
  .extend({ secrets: secretsWithoutValues })
  .describe("A job's fields, without `actions` and without anything secret.")
  .meta({ id: "JobSettings" });
export type JobSettings = z.infer<typeof jobSettingsSchema>;

export const jobRequestSchema = jobFieldsSchema
  .extend({ items: z.array(varsSchema).min(1).max(MAX_ITEMS).describe("The vars of each item, over those in `vars`.") })
  .meta({
    id: "JobRequest",
    example: {
      task: 'Fill "First name" with {{name}}, click "Submit", then wait for "Thank you"',
      url: "https://example.com/form",
      items: [{ name: "Ana" }, { name: "Zoë" }],
    },
  });
export type JobRequest = z.infer<typeof jobRequestSchema>;

export const itemStatusSchema = z.enum(["queued", "running", "succeeded", "failed", "stopped"]);
export type ItemStatus = z.infer<typeof itemStatusSchema>;

const jobStatusSchema = z.enum([...itemStatusSchema.options, "paused"]);
export type JobStatus = z.infer<typeof jobStatusSchema>;

const jobCountsSchema = z.object({
  total: z.int(),
  queued: z.int(),
  running: z.int(),
  succeeded: z.int(),
  failed: z.int(),
  stopped: z.int(),
});
export type JobCounts = z.infer<typeof jobCountsSchema>;

export const jobSchema = z
  .object({
    id: z.string(),
    sessionId: z.string().nullable(),
    scheduleId: z.string().nullable(),
    status: jobStatusSchema.describe("`succeeded` only if every item did."),
    task: z.string().nullable(),
    fileName: z.string().nullable().describe("The file that its items came from."),
    dryRun: z.boolean(),
    counts: jobCountsSchema,
    skipped: z.int().describe("Rows of an earlier job's results that were left out. They are not in `counts`."),
    usage: usageSchema,
    error: failureSchema.nullable().describe("Why the job ended before it had tried every item."),
    notes: z.array(z.string()).describe("What holds for all items, such as the columns that were ignored."),
    resumesAt: z.iso.datetime().nullable().describe("Set while the site is busy or down: when the job tries it again."),
    eventsUrl: z.string().describe("A signed path that opens the job's events with no credential."),
    createdAt: z.iso.datetime(),
    startedAt: z.iso.datetime().nullable(),
    endedAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "Job" });
export type Job = z.infer<typeof jobSchema>;

export const jobFilterSchema = z.object({
  status: jobStatusSchema.optional(),
  sessionId: z.string().max(100).optional(),
  scheduleId: z.string().max(100).optional(),
});
export type JobFilter = z.infer<typeof jobFilterSchema>;

export const jobItemSchema = z
  .object({
    index: z.int(),
    row: z.int().nullable().describe("Its number in the file, as a spreadsheet shows it."),
    vars: varsSchema,
    runId: z.string().nullable().describe("Its latest try; null before the first."),
    status: itemStatusSchema,
    committed: z.boolean().describe("True once any try may have submitted something."),
    refused: z.boolean().describe("It is committed, but the site provably took nothing. A retry needs no `force`."),
    arrived: z.enum(["yes", "no", "maybe"]).describe("Whether the site has it. Always `no` in a dry run."),
    marked: z.boolean().describe("`arrived` is the word of a person who looked on the site."),
    waiting: waitingSchema.nullable().describe("What its run asks of a person."),
    result: z.unknown(),
    error: failureSchema.nullable(),
    files: z.array(fileSchema),
  })
  .meta({ id: "JobItem" });
export type JobItem = z.infer<typeof jobItemSchema>;

export const itemMarkSchema = z
  .strictObject({ arrived: z.boolean().describe("True makes it `succeeded`; false lets a retry take it.") })
  .meta({ id: "ItemMark", example: { arrived: true } });

export const jobPreviewSchema = z
  .object({
    total: z.int().describe("How many items the job would have."),
    skipped: z.int(),
    columns: z.array(
      z.object({
        header: z.string(),
        var: z.string().describe("The name that the task knows it by."),
        used: z.boolean().nullable().describe("Null if a model will decide."),
      }),
    ),
    missing: z.array(z.string()).describe("Vars that the task names, and that nothing gives."),
    rows: z.array(
      z.object({
        row: z.int().nullable(),
        cells: varsSchema.describe("By header."),
        dates: z.record(z.string(), z.string()).optional().describe("The date that each date cell's text stands for."),
      }),
    ),
    encoding: z.string().nullable(),
    sheet: z.string().nullable(),
    sheets: z.array(z.string()),
    model: z
      .enum(["never", "first", "always"])
      .nullable()
      .describe("Which items need a model, as long as the site behaves. Null with no task."),
    recipeId: z.string().nullable().describe("The recipe that they would replay."),
    notes: z.array(z.string()),
    error: failureSchema.nullable().describe("Why the job would be refused."),
  })
  .meta({ id: "JobPreview" });
export type JobPreview = z.infer<typeof jobPreviewSchema>;

const indexSchema = z.int().min(0);
const mendedItemSchema = z.strictObject({
  index: indexSchema,
  vars: varsSchema.optional().describe("Laid over the item's own."),
  force: z.boolean().optional(),
});

export const jobRetrySchema = z
  .strictObject({
    items: z
      .array(z.union([indexSchema, mendedItemSchema]))
      .min(1)
      .max(10_000)
      .optional()
      .describe("Only these, by index."),
    force: z
      .union([z.boolean(), z.array(indexSchema).max(10_000)])
      .optional()
      .describe("Also takes `committed` items, which may arrive twice: all of them, or those with these indexes."),
    secrets: runRequestSchema.shape.secrets.describe("Replace the job's secrets of the same names."),
    sessionId: z.string().max(100).optional().describe("The session to go on in, in place of the job's own."),
  })
  .meta({ id: "JobRetry", example: { force: false } });
export type JobRetry = z.infer<typeof jobRetrySchema>;

/** The data of each event of a job, by the event's name. */
export interface JobEventData {
  "job.queued": Job;
  "job.started": Job;
  /** The item's result stays out, since it may be large. */
  "item.finished": Pick<JobItem, "index" | "row" | "runId" | "status" | "committed" | "error"> & { counts: JobCounts };
  /** The site is busy or down; `resumesAt` says until when the job waits. */
  "job.waiting": Job;
  "job.paused": Job;
  "job.resumed": Job;
  /** Takes the place of `job.finished` once the job is retried or an item is marked, so that `job.finished` is always last. */
  "job.retried": Job;
  "job.finished": Job;
}

export type JobEvent = {
  [Name in keyof JobEventData]: { id: number; event: Name; data: JobEventData[Name] };
}[keyof JobEventData];
