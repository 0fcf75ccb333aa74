import { z } from "zod";
import { recipeSchema } from "./recipes.ts";
import { runRequestSchema, varsSchema } from "./runs.ts";

const id = z.string().min(1).max(100);
const varName = z
  .string()
  .max(200)
  .regex(/^[\p{L}\p{N}_](?:[\p{L}\p{N}_ -]*[\p{L}\p{N}_])?$/u, "Give letters, digits, spaces, _ and - only.")
  // A pattern in the OpenAPI document cannot carry flags, so there it says less.
  .meta({ pattern: "^[^{}]+$" });
const shownVars = z.record(varName, z.union([z.string(), z.number(), z.boolean()]));

export const recordingRequestSchema = z
  .strictObject({
    url: z.string().min(1).max(8192).optional().describe("Opened first. Without it, the session's page is the start."),
    run: id
      .optional()
      .describe("A run whose recipe stopped. The session is led to that step, and what is shown mends the recipe."),
    here: z.boolean().optional().describe("With `run`: the session is on that page already."),
    vars: runRequestSchema.shape.vars.describe("With `run`: in place of its own vars."),
    secrets: runRequestSchema.shape.secrets.describe("With `run`: its secrets, unless it was a job's item."),
  })
  .meta({ id: "RecordingRequest", example: { url: "https://example.com/form" } });
export type RecordingRequest = z.infer<typeof recordingRequestSchema>;

const stepEditSchema = z
  .strictObject({
    id,
    removed: z.boolean().optional(),
    optional: z.boolean().optional().describe("It is done only if its control is there."),
    var: varName
      .nullable()
      .optional()
      .describe("The name of its value, or with `row` of that text. Null keeps it the same in every run."),
    row: z.string().min(1).max(2000).optional().describe("The text by which its row is found."),
    secret: z.boolean().optional().describe("Whether its value is one. A password stays one."),
    columns: z
      .record(z.string().min(1).max(200), z.string().min(1).max(2000))
      .optional()
      .describe("For a list: the keys of its items, each with its column. All columns unless given."),
  })
  .meta({ id: "RecordedStepEdit" });
export type StepEdit = z.infer<typeof stepEditSchema>;

const editsSchema = z.array(stepEditSchema).max(1000);
export const recordingEditSchema = z
  .strictObject({ steps: editsSchema })
  .meta({ id: "RecordingEdit", example: { steps: [{ id: "2", var: "name" }] } });

const markKindSchema = z.enum(["value", "list", "proof"]);
export const markRequestSchema = z
  .strictObject({
    as: markKindSchema
      .nullable()
      .describe("A value for the result, an item of a list for the whole list, or the text that proves success."),
    x: z.number().min(0).max(10_000).optional(),
    y: z.number().min(0).max(10_000).optional(),
    text: z.string().min(1).max(2000).optional().describe("In place of a point: the value or the proof itself."),
    name: varName.optional().describe("Its key in the result."),
  })
  .refine(({ x, y }) => (x === undefined) === (y === undefined), "Give both x and y, or neither.")
  .describe("With neither a point nor `text`, the person's next click marks it. Null for `as` calls that off.")
  .meta({ id: "MarkRequest", example: { as: "proof", text: "Thank you" } });
export type MarkRequest = z.infer<typeof markRequestSchema>;

const recordedStepSchema = z
  .object({
    id: z.string(),
    type: z.string().describe("An action's type, or `value`, `list` or `proof` for what was pointed at."),
    text: z.string().describe("In plain words."),
    var: z.string().nullable().describe("The var, secret or result key of its value."),
    value: z.string().nullable().describe("What was entered or pointed at. Null for a secret."),
    secret: z.boolean(),
    optional: z.boolean(),
    signsIn: z.boolean().describe("It is a part of the sign-in."),
    row: z.array(z.string()).describe("The texts of its row, if it is in one."),
    columns: z.array(z.string()).describe("Those of its list."),
    columnKeys: z.record(z.string(), z.string()).describe("The keys of its list's items, each with its column."),
    write: z.enum(["accepted", "refused", "unknown"]).nullable().describe("What became of what it sent."),
    problem: z.string().nullable().describe("Why it cannot be replayed."),
  })
  .meta({ id: "RecordedStep" });
export type RecordedStep = z.infer<typeof recordedStepSchema>;

export const recordingSchema = z
  .object({
    sessionId: z.string(),
    url: z.string().nullable().describe("Where it began."),
    steps: z.array(recordedStepSchema),
    vars: z.record(z.string(), z.string()).describe("The proposed vars, each with the value that was entered."),
    secrets: z.array(z.string()).describe("The names of the secrets that a run will need."),
    pointing: markKindSchema.nullable().describe("Set while the next click marks something."),
    closed: z.boolean().describe("Its window has been closed. It can still be finished."),
    mends: z
      .object({ recipeId: z.string(), step: z.string(), why: z.string(), vars: varsSchema })
      .nullable()
      .describe("The step, in plain words, that is to be shown anew, with the values of the run that stopped."),
    startedAt: z.iso.datetime(),
  })
  .meta({ id: "Recording" });
export type Recording = z.infer<typeof recordingSchema>;

export const finishRequestSchema = z
  .strictObject({
    task: z.string().trim().min(1).max(50_000).optional().describe("What the recipe does. Not needed for a mend."),
    vars: shownVars.optional().describe("Each var's name, with the value that was entered. Proposed unless given."),
    steps: editsSchema.optional().describe("Last edits, such as the answers to questions."),
    url: z.string().min(1).max(8192).optional().describe("Where a run starts, if not where the recording did."),
    schema: runRequestSchema.shape.schema.describe("The JSON Schema of a list: its keys and their types."),
    confirm: runRequestSchema.shape.confirm,
    changes: z.boolean().optional().describe("False says that the task only reads, though its searches are POSTs."),
  })
  .meta({ id: "FinishRequest", example: { task: "Register {{name}}", vars: { name: "Ana" } } });
export type FinishRequest = z.infer<typeof finishRequestSchema>;

/** In the `details` of a finish that is refused with `needs_answers`. */
export interface Question {
  /** The id of the step. */
  step: string;
  message: string;
  /** The cause alone, to show beside the step. */
  why: string;
  /** The texts by which its row could be found. */
  row: string[];
}

export const recordedRecipeSchema = recipeSchema
  .extend({ notes: z.array(z.string()).describe("What was assumed, for the person to check. They are not kept.") })
  .meta({ id: "RecordedRecipe" });
export type RecordedRecipe = z.infer<typeof recordedRecipeSchema>;

export const recorderImportSchema = z
  .object({
    title: z.string().max(50_000),
    steps: z.array(z.looseObject({ type: z.string().max(100) })).max(5000),
    task: z.string().trim().min(1).max(50_000).optional().describe("In place of its title."),
    vars: shownVars.optional().describe("As for a recording."),
  })
  .describe("The JSON that the Recorder panel of Chrome's DevTools exports.")
  .meta({ id: "RecorderImport" });
export type RecorderImport = z.infer<typeof recorderImportSchema>;
