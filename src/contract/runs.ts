import { z } from "zod";
import { actionResultSchema, actionSchema, fileSchema } from "./actions.ts";
import { failureSchema } from "./errors.ts";
import { confirmSchema } from "./recipes.ts";
import { domainsSchema, isHttpUrl, sessionSetupSchema } from "./sessions.ts";

const scalarSchema = z.union([z.string(), z.number(), z.boolean()]);
// Compiled, since a job may hold millions of values, and a union otherwise makes an error for each option that it tries.
const listSchema = z
  .array(z.compile(z.union([scalarSchema, z.record(z.string().max(200), z.compile(scalarSchema))])))
  .max(1000);
export const varsSchema = z.record(
  z.string().min(1).max(200),
  z.compile(z.union([...scalarSchema.options, listSchema])),
);
export type Vars = z.infer<typeof varsSchema>;

const secretSchema = z.strictObject({
  value: z.string().min(1).max(10_000).optional(),
  totp: z.string().min(1).max(500).optional().describe("A base32 seed; `{{name.totp}}` is its current code."),
  username: z.string().min(1).max(500).optional().describe("With this, `value` answers HTTP Basic and Digest logins."),
  domains: domainsSchema.min(1),
});

const signInSchema = z
  .strictObject({
    url: z.string().min(1).max(8192).optional(),
    task: z
      .string()
      .min(1)
      .max(10_000)
      .optional()
      .describe("Literal steps or plain language, with the request's secrets."),
    recipe: z.string().max(100).optional().describe("A recipe's id, in place of `task`."),
    actions: z.array(actionSchema).min(1).max(100).optional().describe("A fixed list, in place of `task`."),
  })
  .refine(
    ({ url, task, recipe, actions }) => [task, recipe, actions].filter(Boolean).length === 1 && (url || recipe),
    "Give url and task, or a recipe.",
  )
  .describe("Done before the work unless the browser is still signed in, and again when the site asks.")
  .meta({ id: "SignIn" });
export type SignIn = z.infer<typeof signInSchema>;

export const runRequestSchema = z
  .strictObject({
    task: z.string().min(1).max(50_000).optional().describe("What to do, in plain language."),
    recipe: z.string().max(100).optional().describe("A recipe's id, in place of `task`."),
    actions: z.array(actionSchema).min(1).max(1000).optional().describe("A fixed list, in place of `task`."),
    url: z.string().min(1).max(8192).optional().describe("Where to start."),
    sessionId: z.string().max(100).optional().describe("Run in this session, after its earlier runs."),
    session: sessionSetupSchema.optional(),
    vars: varsSchema.optional().describe("Values for `{{name}}` in `task`, `url` and `actions`."),
    secrets: z
      .record(z.string().min(1).max(200), secretSchema)
      .refine((secrets) => Object.keys(secrets).length <= 50, "Give at most 50 secrets.")
      .optional()
      .describe("Like `vars`, but typed only on their domains and never shown to a model or in an answer."),
    files: z.array(z.string().max(100)).max(100).optional().describe("Ids from `POST /files`, for `upload`."),
    downloads: z.enum(["allow", "deny"]).optional().describe("`allow` unless the task forbids them."),
    forbid: z
      .array(z.enum(["submit", "download"]))
      .max(2)
      .optional()
      .describe("What the run must not do, whatever its task or its model says."),
    confirm: confirmSchema.optional(),
    signIn: signInSchema.optional(),
    dryRun: z
      .boolean()
      .optional()
      .describe("Stops before the first step that would commit, and gives the form as the result."),
    screenshots: z
      .enum(["off", "failures", "key", "all"])
      .optional()
      .describe("`key` (default) is the end, and failures."),
    schema: z.record(z.string(), z.unknown()).optional().describe("The JSON Schema of `result`."),
    mode: z
      .enum(["auto", "vision", "bridge"])
      .optional()
      .describe("`vision` works from screenshots alone; with `bridge` the chat page at `url` is the model."),
    workspace: z.boolean().optional().describe("Offers a terminal and a file tool, if the server has WORKSPACE=on."),
    learn: z.boolean().optional().describe("False neither replays nor saves a recipe."),
    limits: z
      .strictObject({
        steps: z.int().min(1).optional(),
        modelCalls: z.int().min(0).optional(),
        tokens: z.int().min(1).optional(),
        timeoutMs: z.int().min(1).max(86_400_000).optional(),
      })
      .optional()
      .describe("100 steps, 30 model calls and 10 minutes unless given."),
    approve: z.enum(["never", "submits", "all"]).optional().describe("Which actions wait for a person's approval."),
    webhook: z
      .string()
      .max(2000)
      .refine(isHttpUrl, "Give an http(s) URL.")
      .optional()
      .describe("Told once of the end, in the Standard Webhooks format."),
  })
  .meta({
    id: "RunRequest",
    example: {
      task: 'Fill "First name" with {{name}}, click "Submit", then wait for "Thank you"',
      url: "https://example.com/form",
      vars: { name: "Ana" },
    },
  });
export type RunRequest = z.infer<typeof runRequestSchema>;

export const secretsWithoutValues = z.record(z.string(), z.object({ domains: domainsSchema })).optional();

export const runSettingsSchema = runRequestSchema
  .extend({ secrets: secretsWithoutValues })
  .describe("A run's request, without `actions` and without anything secret.")
  .meta({ id: "RunSettings" });
export type RunSettings = z.infer<typeof runSettingsSchema>;

export const usageSchema = z.object({ modelCalls: z.int(), inputTokens: z.int(), outputTokens: z.int() });
export type Usage = z.infer<typeof usageSchema>;

/** A browser action, or one of the agent's own such as `extract`. Vars and secrets stand as `{{name}}`. */
const stepActionSchema = z.looseObject({ type: z.string() });
export type StepAction = z.infer<typeof stepActionSchema>;

export const waitingSchema = z.object({
  id: z.string(),
  kind: z.enum(["approval", "question"]),
  message: z.string(),
  action: stepActionSchema.optional(),
  values: z
    .array(z.object({ field: z.string(), value: z.string() }))
    .optional()
    .describe("For an approval: what the page's fields hold, and so what a submit would send."),
  expiresAt: z.iso.datetime(),
});
export type Waiting = z.infer<typeof waitingSchema>;

export const answerSchema = z
  .strictObject({
    id: z.string().max(100).describe("The id of the run's `waiting`."),
    approve: z.boolean().optional().describe("For an approval."),
    text: z.string().max(10_000).optional().describe("For a question."),
  })
  .meta({ id: "Answer", example: { id: "ask_0193f0", approve: true } });
export type Answer = z.infer<typeof answerSchema>;

const runStatusSchema = z.enum(["queued", "running", "waiting", "succeeded", "failed", "stopped", "paused"]);

export const runFilterSchema = z.object({
  status: runStatusSchema.optional(),
  sessionId: z.string().max(100).optional(),
  jobId: z.string().max(100).optional().describe("A job's items are listed only with this."),
  scheduleId: z.string().max(100).optional(),
  withItems: z.enum(["true", "false"]).optional().describe("With `status=waiting`: also the items of all jobs."),
});
export type RunFilter = z.infer<typeof runFilterSchema>;

const fateSchema = z
  .enum(["accepted", "refused", "unknown"])
  .describe("`unknown` after a 5xx or no answer: the site may have stored it.");
export type Fate = z.infer<typeof fateSchema>;

const writeSchema = z
  .object({
    step: z.int().describe("The index of the step that caused it."),
    method: z.string().describe("`WS` for a message on a WebSocket."),
    address: z.string(),
    status: z.int().nullable(),
    fate: fateSchema,
  })
  .meta({ id: "Write" });
export type RunWrite = z.infer<typeof writeSchema>;

export const runSchema = z
  .object({
    id: z.string(),
    sessionId: z.string().nullable(),
    jobId: z.string().nullable(),
    scheduleId: z.string().nullable(),
    status: runStatusSchema.describe("`paused`: it was queued in a backup, and waits for the operator."),
    task: z.string().nullable(),
    via: z.enum(["instructions", "recipe", "model"]).nullable(),
    result: z.unknown(),
    verified: z
      .enum(["evidence", "model", "actions", "confirmed", "dry_run"])
      .nullable()
      .describe(
        "`evidence` was checked in code; `actions` means that each step worked and no outcome was named; `confirmed` that the record was read back; `dry_run` that nothing was sent.",
      ),
    evidence: z.array(z.string()),
    committed: z.boolean().describe("True once something may have been submitted."),
    writes: z.array(writeSchema).describe("The latest 200 exchanges that may have changed a site."),
    waiting: waitingSchema.nullable(),
    error: failureSchema.nullable(),
    finalUrl: z.string().nullable(),
    files: z.array(fileSchema),
    recipeId: z.string().nullable(),
    recipeNote: z.string().nullable().describe("Why a recipe was or was not used."),
    usage: usageSchema,
    eventsUrl: z.string().describe("A signed path that opens the run's events with no credential."),
    createdAt: z.iso.datetime(),
    startedAt: z.iso.datetime().nullable(),
    endedAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "Run" });
export type Run = z.infer<typeof runSchema>;

export const stepSchema = z
  .object({
    index: z.int(),
    specialist: z.string(),
    action: stepActionSchema,
    values: z.record(z.string(), z.string()).optional().describe("Of the vars in `action`, cut to 500 characters."),
    targetName: z.string().optional().describe("What the page calls the target."),
    result: actionResultSchema,
    url: z.string(),
    durationMs: z.number(),
    screenshot: fileSchema.optional(),
    box: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }).optional(),
    snapshot: z.string().optional().describe("What the model saw, on the first step of each decision."),
    usage: usageSchema.optional().describe("The model calls made since the step before."),
  })
  .meta({ id: "Step" });
export type Step = z.infer<typeof stepSchema>;

export const modelCallSchema = z
  .object({
    provider: z.string(),
    model: z.string(),
    purpose: z.string(),
    inputTokens: z.int(),
    outputTokens: z.int(),
    durationMs: z.int(),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: "ModelCall" });
export type ModelCallRecord = z.infer<typeof modelCallSchema>;
