import { z } from "zod";

export const domainsSchema = z
  .array(
    z
      .string()
      .max(255)
      .regex(/^(\*\.)?([\p{L}\p{N}_.-]+|\[[\da-f:.]+\])$/iu, "Give a host name alone: example.com or *.example.com."),
  )
  .max(1000);

export const sessionSetupSchema = z
  .strictObject({
    allowedDomains: domainsSchema.optional().describe("The only hosts that pages, frames and `fetch` may go to."),
    blockedDomains: domainsSchema.optional().describe("Hosts that no request may reach."),
    profile: z.string().min(1).max(100).optional().describe("A saved login: made on first use, saved on release."),
    viewport: z.strictObject({ width: z.int().min(200).max(4000), height: z.int().min(200).max(4000) }).optional(),
    locale: z.string().max(40).optional(),
    timezone: z.string().max(60).optional(),
    proxy: z.string().max(2000).optional(),
    idleTimeoutMs: z.int().min(100).max(86_400_000).optional(),
  })
  .meta({ id: "SessionSetup" });
export type SessionSetup = z.infer<typeof sessionSetupSchema>;

export const messageSchema = z
  .object({ role: z.enum(["user", "assistant"]), content: z.string(), runId: z.string(), createdAt: z.iso.datetime() })
  .meta({ id: "Message" });
export type Message = z.infer<typeof messageSchema>;
