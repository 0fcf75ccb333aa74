import { z } from "zod";
import { actionResultSchema, actionSchema, fileSchema } from "./actions.ts";
import { failureSchema } from "./errors.ts";
import { domainsSchema, sessionSetupSchema } from "./sessions.ts";

export const varsSchema = z.record(z.string().min(1).max(200), z.union([z.string(), z.number(), z.boolean()]));
export type Vars = z.infer<typeof varsSchema>;

export const secretSchema = z.strictObject({
  value: z.string().min(1).max(10_000).optional(),
  totp: z.string().min(1).max(500).optional().describe("A base32 seed; `{{name.totp}}` is its current code."),
  domains: domainsSchema.min(1),
});

export const runRequestSchema = z
  .strictObject({
    task: z.string().min(1).max(50_000).optional(),
    recipe: z.string().optional(),
    actions: z.array(actionSchema).min(1).max(1000).optional(),
    url: z.string().min(1).max(8192).optional(),
    sessionId: z.string().optional(),
    session: sessionSetupSchema.optional(),
    vars: varsSchema.optional(),
    secrets: z.record(z.string().min(1).max(200), secretSchema).optional(),
    files: z.array(z.string()).max(100).optional(),
    downloads: z.enum(["allow", "deny"]).optional(),
    screenshots: z.enum(["off", "key", "all"]).optional(),
    schema: z.record(z.string(), z.unknown()).optional(),
    mode: z.enum(["auto", "vision", "bridge"]).optional(),
    workspace: z.boolean().optional(),
    learn: z.boolean().optional(),
    limits: z
      .strictObject({
        steps: z.int().min(1).optional(),
        modelCalls: z.int().min(0).optional(),
        tokens: z.int().min(1).optional(),
        timeoutMs: z.int().min(1).max(86_400_000).optional(),
      })
      .optional(),
    approve: z.enum(["never", "submits", "all"]).optional(),
    webhook: z.string().max(2000).optional(),
  })
  .meta({ id: "RunRequest" });
export type RunRequest = z.infer<typeof runRequestSchema>;

export const usageSchema = z.object({ modelCalls: z.int(), inputTokens: z.int(), outputTokens: z.int() });
export type Usage = z.infer<typeof usageSchema>;

/** A browser action, or one of the agent's own such as `extract`. Vars and secrets stand as `{{name}}`. */
export const stepActionSchema = z.looseObject({ type: z.string() });
export type StepAction = z.infer<typeof stepActionSchema>;

export const waitingSchema = z.object({
  id: z.string(),
  kind: z.enum(["approval", "question"]),
  message: z.string(),
  action: stepActionSchema.optional(),
  expiresAt: z.iso.datetime(),
});
export type Waiting = z.infer<typeof waitingSchema>;

export const runSchema = z
  .object({
    id: z.string(),
    sessionId: z.string().nullable(),
    status: z.enum(["queued", "running", "waiting", "succeeded", "failed", "stopped"]),
    task: z.string().nullable(),
    via: z.enum(["instructions", "recipe", "model"]).nullable(),
    result: z.unknown(),
    verified: z.enum(["evidence", "model", "actions"]).nullable(),
    evidence: z.array(z.string()),
    committed: z.boolean(),
    waiting: waitingSchema.nullable(),
    error: failureSchema.nullable(),
    finalUrl: z.string().nullable(),
    files: z.array(fileSchema),
    recipeId: z.string().nullable(),
    recipeNote: z.string().nullable().describe("Why a recipe was or was not used."),
    usage: usageSchema,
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
