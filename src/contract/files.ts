import { z } from "zod";
import { fileSchema } from "./actions.ts";

export const uploadSchema = fileSchema
  .extend({ id: z.string().describe("For a run's `files`."), createdAt: z.iso.datetime() })
  .meta({ id: "Upload" });
export type Upload = z.infer<typeof uploadSchema>;
