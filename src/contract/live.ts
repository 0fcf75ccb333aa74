import { z } from "zod";

const point = { x: z.number().min(0).max(10_000), y: z.number().min(0).max(10_000) };

/** Raw input from a person who has taken over the browser. */
export const liveInputSchema = z
  .discriminatedUnion("type", [
    z.strictObject({
      type: z.literal("mouse"),
      op: z.enum(["move", "down", "up"]),
      ...point,
      button: z.enum(["left", "right", "middle"]).optional(),
      count: z.int().min(1).max(3).optional(),
    }),
    z.strictObject({ type: z.literal("wheel"), ...point, deltaX: z.number(), deltaY: z.number() }),
    z.strictObject({ type: z.literal("key"), key: z.string().min(1).max(60) }),
    z.strictObject({ type: z.literal("text"), text: z.string().max(10_000) }),
  ])
  .meta({ id: "LiveInput" });
export type LiveInput = z.infer<typeof liveInputSchema>;

const liveFrameSchema = z
  .object({ jpeg: z.string().describe("Base64."), width: z.number(), height: z.number(), url: z.string() })
  .meta({ id: "LiveFrame" });
export type LiveFrame = z.infer<typeof liveFrameSchema>;
