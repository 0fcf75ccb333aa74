import { z } from "zod";
import { usageSchema } from "./runs.ts";
import { labelSchema } from "./sessions.ts";

export const keyRequestSchema = z
  .strictObject({ name: labelSchema.describe("Whose key it is.") })
  .meta({ id: "KeyRequest", example: { name: "Billing team" } });

export const keySchema = z
  .object({ id: z.string(), name: z.string(), createdAt: z.iso.datetime() })
  .meta({ id: "Key" });
export type Key = z.infer<typeof keySchema>;

const webhookSecret = z.string().describe("Signs this tenant's webhooks.");

export const newKeySchema = keySchema
  .extend({ key: z.string().describe("Shown only now: it is stored hashed."), webhookSecret })
  .meta({ id: "NewKey" });
export type NewKey = z.infer<typeof newKeySchema>;

export const tenantSchema = keySchema.extend({ operator: z.boolean(), webhookSecret }).meta({ id: "Tenant" });
export type Tenant = z.infer<typeof tenantSchema>;

export const usageReportSchema = z
  .object({
    total: usageSchema,
    data: z
      .array(usageSchema.extend({ day: z.iso.date().describe("In UTC."), provider: z.string(), model: z.string() }))
      .describe("By day and model, newest first."),
  })
  .meta({ id: "UsageReport" });
export type UsageReport = z.infer<typeof usageReportSchema>;
