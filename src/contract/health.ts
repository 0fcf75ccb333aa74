import { z } from "zod";

export const healthSchema = z
  .object({
    status: z
      .enum(["ok", "degraded", "down"])
      .describe(
        "`degraded`: Redis or writes are failing, or the disk is filling. `down`: no database, no browser starts, or the server is stopping.",
      ),
    database: z.enum(["ok", "unwritable", "failing"]),
    queue: z.enum(["ok", "failing"]),
    disk: z.enum(["ok", "low", "full"]).describe("`low`: uploads are or will soon be refused."),
    pool: z.object({
      max: z.int(),
      idle: z.int(),
      inUse: z.int(),
      waiting: z.int(),
      launchError: z.string().optional(),
    }),
    models: z.array(z.string()).describe("The configured providers. With none, only literal tasks and recipes run."),
  })
  .meta({ id: "Health" });
export type Health = z.infer<typeof healthSchema>;
