import { z } from "zod";
import type { Failure } from "../../contract/errors.ts";
import { confirmSchema } from "../../contract/recipes.ts";

/** What a failure's details tell whoever may try the run again. */
const setbackSchema = z.object({
  /** The site is overloaded or down. */
  siteBusy: z.boolean().optional(),
  retryAfterMs: z.number().optional(),
  /** The site wants the sign-in again; `atOnce` if the run saw no other page first. */
  signedOut: z.enum(["atOnce", "midway"]).optional(),
  /** The site provably stored nothing of what was sent. */
  refused: z.boolean().optional(),
  /** The site took the last write, and then failed to serve this page. */
  readBack: confirmSchema.optional(),
});
export type Setback = z.infer<typeof setbackSchema>;

export const setbackOf = (failure: Failure | null): Setback => setbackSchema.safeParse(failure?.details).data ?? {};
