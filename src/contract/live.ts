import { z } from "zod";
import { fileSchema } from "./actions.ts";

const point = { x: z.number().min(0).max(10_000), y: z.number().min(0).max(10_000) };

/** Raw input from a person who has taken over the browser: to the page, or to the browser round it. */
export const liveInputSchema = z
  .discriminatedUnion("type", [
    z.strictObject({
      type: z.literal("mouse"),
      op: z.enum(["move", "down", "up"]),
      ...point,
      button: z.enum(["left", "right", "middle"]).optional(),
      count: z.int().min(1).max(3).optional(),
      modifiers: z
        .array(z.enum(["Alt", "Control", "Meta", "Shift"]))
        .max(4)
        .optional(),
    }),
    z.strictObject({ type: z.literal("wheel"), ...point, deltaX: z.number(), deltaY: z.number() }),
    z.strictObject({ type: z.literal("key"), key: z.string().min(1).max(60) }),
    z.strictObject({ type: z.literal("text"), text: z.string().max(10_000) }),
    z
      .strictObject({ type: z.literal("dialog"), accept: z.boolean(), text: z.string().max(10_000).optional() })
      .describe("Answers the page's question. The keys Enter and Escape do too."),
    z
      .strictObject({ type: z.literal("files"), files: z.array(z.string().min(1).max(2000)).max(100) })
      .describe("Answers the file chooser with the session's files by name, or ids from `POST /files`. None cancels."),
    z.strictObject({ type: z.literal("goto"), url: z.string().min(1).max(8192) }),
    z.strictObject({ type: z.literal("back") }),
    z.strictObject({ type: z.literal("forward") }),
    z.strictObject({ type: z.literal("reload") }),
    z.strictObject({
      type: z.literal("tab"),
      op: z.enum(["open", "focus", "close"]),
      index: z.int().min(0).optional(),
    }),
  ])
  .meta({ id: "LiveInput" });
export type LiveInput = z.infer<typeof liveInputSchema>;

export const liveWindowSchema = z
  .object({
    url: z.string(),
    tabs: z.array(z.object({ url: z.string(), title: z.string(), active: z.boolean() })),
    dialog: z
      .object({ type: z.enum(["confirm", "prompt"]), message: z.string(), text: z.string() })
      .optional()
      .describe("The page waits for a `dialog` input."),
    chooser: z.object({ multiple: z.boolean() }).optional().describe("The page waits for a `files` input."),
    notice: z.string().optional().describe("An alert, or why a page did not open. It goes with the next press."),
    downloads: z.array(fileSchema).describe("What the person has downloaded since they took over."),
  })
  .meta({ id: "LiveWindow" });
/** What a browser shows round its page. */
export type LiveWindow = z.infer<typeof liveWindowSchema>;

export interface LiveFrame extends LiveWindow {
  /** Base64. */
  jpeg: string;
  width: number;
  height: number;
}
