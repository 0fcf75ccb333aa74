import { z } from "zod";
import { labelSchema } from "./sessions.ts";

/** The origins that browsers give to extensions. A web page cannot send one. */
export const isExtensionOrigin = (origin: string): boolean => /^(chrome|moz)-extension:\/\/[\w-]{1,100}$/.test(origin);

export const pairingRequestSchema = z
  .strictObject({ name: labelSchema.optional().describe("Whose browser it is. Without it, the browser names itself.") })
  .meta({ id: "PairingRequest", example: { name: "Front desk" } });

export const pairingCodeSchema = z
  .object({
    id: z.string(),
    code: z.string().describe("To be typed into the extension. It works once, and is shown only now."),
    expiresAt: z.iso.datetime(),
  })
  .meta({ id: "PairingCode" });
export type PairingCode = z.infer<typeof pairingCodeSchema>;

export const pairingSchema = z
  .object({ id: z.string(), name: z.string(), pairedAt: z.iso.datetime() })
  .meta({ id: "Pairing" });
export type Pairing = z.infer<typeof pairingSchema>;

export const pairRequestSchema = z
  .strictObject({ code: z.string().max(100), name: labelSchema.describe("What the browser calls itself.") })
  .meta({ id: "PairRequest", example: { code: "7G4K-M2QX-9TBD", name: "Chrome on Linux" } });

export const pairedSchema = pairingSchema
  .extend({ credential: z.string().describe("Opens the routes under /extension, and no other.") })
  .meta({ id: "Paired" });
export type Paired = z.infer<typeof pairedSchema>;

export const handOverSchema = z
  .strictObject({
    source: z.enum(["relayed", "launched"]).describe("The user's own tab, or a browser of the server's."),
  })
  .meta({ id: "HandOver", example: { source: "relayed" } });
