import { z } from "zod";
import { actionResultSchema, actionSchema, snapshotSchema } from "./actions.ts";
import { liveInputSchema } from "./live.ts";

export const domainsSchema = z
  .array(
    z
      .string()
      .max(255)
      .regex(/^(\*\.)?([\p{L}\p{N}_.-]+|\[[\da-f:.]+\])$/iu, "Give a host name alone: example.com or *.example.com.")
      // A pattern in the OpenAPI document cannot carry flags, so there it says less.
      .meta({ pattern: "^[^/ ]+$" }),
  )
  .max(1000);

/** A name that a user gives to something. */
export const labelSchema = z
  .string()
  .min(1)
  .max(100)
  .refine((label) => !/[\p{Cc}\p{Cs}]/u.test(label), "Leave out control characters.");

export const isHttpUrl = (text: string): boolean => /^https?:$/.test(URL.parse(text)?.protocol ?? "");

function isKnownToIntl(locale: string, timeZone?: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat(locale, { timeZone }));
  } catch {
    return false;
  }
}

export const timezoneSchema = z
  .string()
  .max(60)
  .refine(
    (zone) => /^[a-z]/i.test(zone) && isKnownToIntl("en", zone),
    "Give an IANA time zone, such as Europe/Lisbon.",
  );

const keyText = z.string().min(1).max(100_000);

const clientCertificateSchema = z
  .strictObject({
    domains: domainsSchema.min(1).describe("The hosts that it is shown to."),
    cert: keyText.optional().describe("PEM, with any intermediate certificates."),
    key: keyText.optional().describe("PEM."),
    pfx: keyText.optional().describe("A .p12 or .pfx file in Base64, in place of `cert` and `key`."),
    passphrase: z.string().max(1000).optional(),
  })
  .refine(({ cert, key, pfx }) => (pfx ? !cert && !key : cert && key), "Give either cert and key, or pfx.");
export type ClientCertificate = z.infer<typeof clientCertificateSchema>;

export const sessionSetupSchema = z
  .strictObject({
    allowedDomains: domainsSchema.optional().describe("The only hosts that pages, frames and `fetch` may go to."),
    blockedDomains: domainsSchema.optional().describe("Hosts that no request may reach."),
    profile: labelSchema.optional().describe("A saved login: made on first use, saved on release."),
    viewport: z
      .strictObject({ width: z.int().min(200).max(4000), height: z.int().min(200).max(4000) })
      .optional()
      .describe("In CSS pixels; 1280 by 800 unless given."),
    locale: z
      .string()
      .max(40)
      .refine((locale) => isKnownToIntl(locale), "Give a language tag, such as de-DE.")
      .optional(),
    timezone: timezoneSchema.optional(),
    userAgent: z
      .string()
      .max(500)
      .regex(/^[!-~][ -~]*$/, "Give one line of printable ASCII.")
      .optional()
      .describe("The User-Agent header and `navigator.userAgent`."),
    clientCertificates: z.array(clientCertificateSchema).max(20).optional(),
    proxy: z
      .string()
      .max(2000)
      .refine(isHttpUrl, "Give an http(s) URL, such as http://user:password@proxy.example.com:8080.")
      .optional()
      .describe("An http(s) proxy for all of the browser's traffic."),
    idleTimeoutMs: z
      .int()
      .min(100)
      .max(86_400_000)
      .optional()
      .describe("After this long unused (5 minutes), the session gives up its browser and keeps its login."),
  })
  .meta({ id: "SessionSetup", example: { allowedDomains: ["*.example.com"] } });
export type SessionSetup = z.infer<typeof sessionSetupSchema>;

const browserSchema = z
  .discriminatedUnion("source", [
    z.strictObject({ source: z.literal("launched") }),
    z.strictObject({
      source: z.literal("attached"),
      url: z.string().max(2000).describe("A running Chrome's debugging address, from ATTACH_URLS."),
      tab: z.string().min(1).max(2000).optional().describe("Work in the open tab whose address or title holds this."),
    }),
    z.strictObject({ source: z.literal("relayed") }).describe("Only the extension makes these."),
  ])
  .describe("Where its browser comes from; launched by the server unless given.");

export const sessionRequestSchema = sessionSetupSchema
  .extend({
    browser: browserSchema.optional(),
    cdp: z.boolean().optional().describe("Gives a `cdpUrl` for Playwright or Puppeteer, if the server has CDP=on."),
  })
  .meta({ id: "SessionRequest", example: { allowedDomains: ["*.example.com"] } });
export type SessionRequest = z.infer<typeof sessionRequestSchema>;

export const sessionSchema = z
  .object({
    id: z.string(),
    status: z.enum(["active", "busy", "idle"]).describe("`busy` has runs to do; `idle` has given up its browser."),
    profile: z.string().nullable(),
    browser: z.enum(["launched", "attached", "relayed"]),
    cdp: z.boolean(),
    cdpUrl: z
      .string()
      .optional()
      .describe("Signed: it takes new connections for at least an hour. Ask again for a fresh one."),
    relayUrl: z.string().optional().describe("A signed path, told only to the extension that relays the tab."),
    createdAt: z.iso.datetime(),
    expiresAt: z.iso.datetime().describe("When the session and its token end."),
  })
  .meta({ id: "Session" });
export type Session = z.infer<typeof sessionSchema>;

export const newSessionSchema = sessionSchema
  .extend({ token: z.string().describe("Opens this session and nothing else. Shown only now.") })
  .meta({ id: "NewSession" });
export type NewSession = z.infer<typeof newSessionSchema>;

export const actionsRequestSchema = z
  .strictObject({
    actions: z.array(actionSchema).max(1000).describe("Done in order, up to the first failure."),
    snapshot: z.enum(["changes", "page"]).optional().describe("Also return what changed, or the page."),
  })
  .meta({
    id: "ActionsRequest",
    example: { actions: [{ type: "goto", url: "https://example.com" }], snapshot: "page" },
  });
export type ActionsRequest = z.infer<typeof actionsRequestSchema>;

export const actionsAnswerSchema = z
  .object({ results: z.array(actionResultSchema), snapshot: snapshotSchema.optional() })
  .meta({ id: "ActionsAnswer" });
export type ActionsAnswer = z.infer<typeof actionsAnswerSchema>;

export const controlSchema = z
  .strictObject({ taken: z.boolean().describe("True holds the agent before its next action; false hands back.") })
  .meta({ id: "Control", example: { taken: true } });

export const inputRequestSchema = z
  .strictObject({ events: z.array(liveInputSchema).min(1).max(500) })
  .meta({ id: "InputRequest", example: { events: [{ type: "key", key: "Enter" }] } });

export const messageSchema = z
  .object({ role: z.enum(["user", "assistant"]), content: z.string(), runId: z.string(), createdAt: z.iso.datetime() })
  .meta({ id: "Message" });
export type Message = z.infer<typeof messageSchema>;

export const profileSchema = z
  .object({
    name: z.string(),
    inUse: z.boolean(),
    createdAt: z.iso.datetime(),
    savedAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "Profile" });
export type Profile = z.infer<typeof profileSchema>;
