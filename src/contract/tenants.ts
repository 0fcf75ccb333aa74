import { z } from "zod";
import { usageSchema } from "./runs.ts";
import { labelSchema } from "./sessions.ts";

const limit = (what: string) => z.int().min(1).nullable().optional().describe(what);

const keyLimitsSchema = z
  .strictObject({
    storageMb: limit("In place of TENANT_MAX_STORAGE_MB."),
    browsers: limit("In place of TENANT_MAX_BROWSERS."),
    maxRuns: limit("In place of MAX_RUNS."),
    runTtlMs: limit("In place of RUN_TTL_MS."),
  })
  .describe("This tenant's own limits. Where one is null or absent, the server's setting applies.")
  .meta({ id: "KeyLimits" });
export type KeyLimits = z.infer<typeof keyLimitsSchema>;

export const keyRequestSchema = z
  .strictObject({ name: labelSchema.describe("Whose key it is."), limits: keyLimitsSchema.optional() })
  .meta({ id: "KeyRequest", example: { name: "Billing team" } });
export type KeyRequest = z.infer<typeof keyRequestSchema>;

export const keyEditSchema = keyRequestSchema
  .partial()
  .meta({ id: "KeyEdit", example: { limits: { storageMb: 500 } } });
export type KeyEdit = z.infer<typeof keyEditSchema>;

export const keySchema = z
  .object({
    id: z.string().describe("The tenant's id. It stays when the key is rotated."),
    name: z.string(),
    createdAt: z.iso.datetime(),
    revokedAt: z.iso.datetime().nullable(),
    limits: keyLimitsSchema,
    storedBytes: z.int().describe("What counts towards its limit on storage."),
  })
  .meta({ id: "Key" });
export type Key = z.infer<typeof keySchema>;

const webhookSecret = z.string().describe("Signs this tenant's webhooks.");

export const newKeySchema = keySchema
  .extend({ key: z.string().describe("Shown only now: it is stored hashed."), webhookSecret })
  .meta({ id: "NewKey" });
export type NewKey = z.infer<typeof newKeySchema>;

export const tenantSchema = keySchema.extend({ operator: z.boolean(), webhookSecret }).meta({ id: "Tenant" });
export type Tenant = z.infer<typeof tenantSchema>;

const pricedUsageSchema = usageSchema.extend({
  cost: z
    .number()
    .nullable()
    .optional()
    .describe("Only with MODEL_PRICES, in their currency. Null if the model has no price."),
});

const usageTotalSchema = pricedUsageSchema.extend({
  unpricedCalls: z.int().optional().describe("Model calls that `cost` leaves out."),
});

const runTotalsSchema = z.object({
  runs: z.int().describe("Runs that started and have ended, jobs' items included."),
  runMs: z.int().describe("Their time from start to end."),
});

export const usageReportSchema = z
  .object({
    total: usageTotalSchema,
    ...runTotalsSchema.shape,
    data: z
      .array(
        pricedUsageSchema.extend({ day: z.iso.date().describe("In UTC."), provider: z.string(), model: z.string() }),
      )
      .describe("By day and model, newest first."),
  })
  .meta({ id: "UsageReport" });
export type UsageReport = z.infer<typeof usageReportSchema>;

export const usageOfKeySchema = keySchema
  .extend({ usage: usageTotalSchema.extend(runTotalsSchema.shape) })
  .meta({ id: "UsageOfKey" });
export type UsageOfKey = z.infer<typeof usageOfKeySchema>;

export const usageQuerySchema = z.object({
  days: z.coerce.number().int().min(1).max(366).default(30).describe("Today included."),
});
