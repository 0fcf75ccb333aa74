import { z } from "zod";
import type { Failure } from "../../contract/errors.ts";
import { confirmSchema } from "../../contract/recipes.ts";

/** What a failure's details tell whoever may try the run again. */
const setbackSchema = z.object({
  /** The site is overloaded or down. */
  siteBusy: z.boolean().optional(),
  retryAfterMs: z.number().optional(),
  /** It wants the sign-in again; `atOnce` if it let the run see nothing at all. */
  signedOut: z.enum(["atOnce", "midway"]).optional(),
  /** It provably took nothing of what was sent. */
  refused: z.boolean().optional(),
  /** It took the last write, and this is the page that it then failed to show. */
  readBack: confirmSchema.optional(),
});
export type Setback = z.infer<typeof setbackSchema>;

export const setbackOf = (failure: Failure | null): Setback => setbackSchema.safeParse(failure?.details).data ?? {};
