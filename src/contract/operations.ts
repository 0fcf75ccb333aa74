import { z } from "zod";

const auditActionSchema = z.enum([
  "key.created",
  "key.edited",
  "key.rotated",
  "key.revoked",
  "key.erased",
  "key.stopped",
  "run.approved",
  "run.denied",
  "run.stopped",
  "run.deleted",
  "job.forced",
  "job.marked",
  "job.stopped",
  "job.deleted",
  "recipe.edited",
  "recipe.imported",
  "recipe.recorded",
  "recipe.deleted",
  "pairing.created",
  "pairing.revoked",
  "schedule.deleted",
  "session.ended",
  "restore.resumed",
  "secret.rotated",
]);

export const auditEntrySchema = z
  .object({
    id: z.string(),
    action: auditActionSchema,
    actor: z.string().describe("The id of the key that did it, or of the session whose token did."),
    keyId: z.string().describe("The tenant that it concerns."),
    subject: z.string().describe("The id of the key, run, job, recipe, schedule, session or pairing."),
    details: z.record(z.string(), z.unknown()),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: "AuditEntry" });
export type AuditEntry = z.infer<typeof auditEntrySchema>;

export const auditFilterSchema = z.object({
  keyId: z.string().max(100).optional(),
  action: auditActionSchema.optional(),
});
export type AuditFilter = z.infer<typeof auditFilterSchema>;

export const pausedWorkSchema = z
  .object({ id: z.string(), kind: z.enum(["run", "job", "schedule"]), keyId: z.string() })
  .meta({ id: "PausedWork" });
export type PausedWork = z.infer<typeof pausedWorkSchema>;

export const resumeRequestSchema = z
  .strictObject({
    keyId: z.string().max(100).optional().describe("Only this tenant's."),
    ids: z.array(z.string().max(100)).min(1).max(1000).optional().describe("Only these runs, jobs and schedules."),
  })
  .meta({ id: "ResumeRequest", example: { keyId: "operator" } });
export type ResumeRequest = z.infer<typeof resumeRequestSchema>;

export const workCountsSchema = z
  .object({ runs: z.int(), jobs: z.int(), schedules: z.int() })
  .meta({ id: "WorkCounts" });
export type WorkCounts = z.infer<typeof workCountsSchema>;
