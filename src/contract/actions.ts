import { z } from "zod";
import { failureSchema } from "./errors.ts";

const MAX_WAIT_MS = 600_000;
const phrase = z.string().min(1).max(2000);
const longText = z.string().max(1_000_000);
const url = z.string().min(1).max(8192);

export const targetSchema = z
  .strictObject({
    ref: z.string().min(1).max(20).optional().describe("A ref from a snapshot, such as e12."),
    name: phrase.optional().describe("What a person would call it: its label, placeholder, title or text."),
    role: phrase.optional().describe("As the snapshot shows it: button, link, textbox, checkbox and so on."),
    near: phrase.optional().describe("Text in the same row, card or section."),
    nth: z.int().min(0).optional().describe("Which of several equal matches, from 0."),
    exact: z.boolean().optional().describe("True refuses a match on part of the name."),
    field: phrase.optional().describe("A control's name or id attribute, in place of `name`."),
    class: phrase.optional().describe("A CSS class that tells it from others of its name."),
  })
  .refine((target) => target.ref ?? target.name ?? target.field, "Give a ref or a name.")
  .meta({ id: "Target" });
export type Target = z.infer<typeof targetSchema>;

const target = targetSchema;
const dialogAnswerSchema = z.strictObject({ accept: z.boolean(), text: z.string().max(10_000).optional() });
export type DialogAnswer = z.infer<typeof dialogAnswerSchema>;

const point = { x: z.number(), y: z.number() };
const clickStyle = {
  button: z.enum(["left", "right", "middle"]).optional(),
  count: z.int().min(1).max(3).optional(),
  modifiers: z
    .array(z.enum(["Control", "Shift", "Alt", "Meta"]))
    .max(4)
    .optional()
    .describe("Keys that are held meanwhile."),
};

const everyAction = {
  timeoutMs: z.int().min(0).max(MAX_WAIT_MS).optional().describe("How long to wait; 5000 for a target."),
  dialog: dialogAnswerSchema.optional().describe("The answer to a native dialog that the action raises."),
};

const action = <Type extends string, Fields extends z.ZodRawShape>(type: Type, description: string, fields: Fields) =>
  z.strictObject({ type: z.literal(type), ...fields, ...everyAction }).describe(description);

export const actionSchema = z
  .discriminatedUnion("type", [
    action("goto", "Open an http(s) address.", { url }),
    action("back", "Go back one page.", {}),
    action("forward", "Go forward one page.", {}),
    action("reload", "Load the page again, without sending a form again.", {}),
    action("tab", "Open, focus or close a tab; index counts from 0.", {
      op: z.enum(["open", "focus", "close"]),
      url: url.optional(),
      index: z.int().min(0).optional(),
    }).refine((tab) => tab.op !== "focus" || tab.index !== undefined, {
      path: ["index"],
      message: "Say which tab to focus.",
    }),
    action("click", "Click a control or text.", { target, ...clickStyle }),
    action("click_at", "Click a point, in CSS pixels of the viewport.", { ...point, ...clickStyle }),
    action("hover", "Move the pointer onto something.", { target }),
    action("hover_at", "Move the pointer to a point.", point),
    action("fill", "Replace a field's value. A field marked date takes YYYY-MM-DD.", { target, value: longText }),
    action("type", "Type keys into whatever has the focus.", { text: z.string().max(10_000) }),
    action("press", "Press a key, such as Enter or Control+A.", { key: z.string().min(1).max(60) }),
    action("select", "Choose by label in any dropdown, list or autocomplete; it opens the list itself.", {
      target,
      option: z.union([z.string().max(2000), z.array(z.string().max(2000)).max(500)]),
    }),
    action("check", "Set a checkbox, radio or switch.", { target, checked: z.boolean() }),
    action("drag", "Drag one thing onto another.", { target, to: target }),
    action("drag_path", "Press at the first point, move through the others, and let go.", {
      points: z.array(z.strictObject(point)).min(2).max(500),
    }),
    action("scroll", "Scroll a pane by a screen, or until some text is present.", {
      target: target.optional(),
      direction: z.enum(["up", "down", "left", "right", "top", "bottom"]).optional(),
      until: phrase.optional(),
    }),
    action("upload", "Attach session files, by name.", { target, files: z.array(phrase).min(1).max(100) }),
    action("wait", "Wait for text to appear, text to be gone, a part of the URL, or a time.", {
      text: phrase.optional(),
      gone: phrase.optional(),
      url: url.optional(),
      ms: z.int().min(0).max(MAX_WAIT_MS).optional(),
    }),
    action("read", "Read the whole page, a part of it or an opened PDF as Markdown.", { target: target.optional() }),
    action("read_table", "Read a table or a run of cards as rows, through all its pages.", {
      columns: z.array(phrase).min(1).max(200).optional().describe("Only these, from the table that has them."),
      cards: phrase.optional().describe("How a recipe's cards are built."),
      next: target.optional().describe("The control that leads on, if the page's markup does not show it."),
      known: z.array(phrase).max(100).optional().describe("Controls that are known not to lead on."),
      pages: z.int().min(1).optional().describe("Stop after so many."),
    }),
    action("find", "List the lines of the whole page that hold some text, with their refs.", { text: phrase }),
    action("download", "Save the file behind a control or an address; with neither, the open document.", {
      target: target.optional(),
      url: url.optional(),
    }),
    action("screenshot", "Save a picture of the viewport.", {}),
    action("pdf", "Save the page as a PDF.", {}),
  ])
  .meta({ id: "Action" });
export type Action = z.infer<typeof actionSchema>;
export type ActionOf<Type extends Action["type"]> = Extract<Action, { type: Type }>;

/** What an action is like. Guards, the verifier and the learner go by these, never by an action's name. */
export interface Traits {
  specialist: string;
  /** It changes nothing outside the run, so it needs no approval. */
  onlyLooks?: boolean;
  /** It is taken only for what it tells, so a recipe leaves it out. */
  informs?: boolean;
  /** Its result's text is an answer. With `site`, that is the site's own and may be quoted as evidence. */
  answers?: "site" | "other";
  /** It puts a value into the field that it targets, or into whatever has the focus. */
  enters?: "field" | "keys";
  /** It replaces the page, and with it whatever the page had yet to send. */
  leaves?: boolean;
  /** What follows from it cannot be traced to the task or a var, so only a model can go on. */
  untraceable?: boolean;
  /** A model is offered it only beside a picture of the page, or while the run has files. */
  needs?: "picture" | "files";
}

export const ACTION_TRAITS: Record<Action["type"], Traits> = {
  goto: { specialist: "navigation", leaves: true },
  back: { specialist: "navigation", leaves: true },
  forward: { specialist: "navigation", leaves: true },
  reload: { specialist: "navigation", leaves: true },
  tab: { specialist: "navigation", leaves: true },
  download: { specialist: "navigation" },
  click: { specialist: "interaction" },
  click_at: { specialist: "interaction", untraceable: true, needs: "picture" },
  hover: { specialist: "interaction" },
  hover_at: { specialist: "interaction", untraceable: true, needs: "picture" },
  drag_path: { specialist: "interaction", untraceable: true, needs: "picture" },
  fill: { specialist: "interaction", enters: "field" },
  type: { specialist: "interaction", enters: "keys" },
  press: { specialist: "interaction" },
  select: { specialist: "interaction", enters: "field" },
  check: { specialist: "interaction", enters: "field" },
  drag: { specialist: "interaction" },
  upload: { specialist: "interaction", enters: "field", needs: "files" },
  scroll: { specialist: "analysis", onlyLooks: true },
  read: { specialist: "analysis", onlyLooks: true, informs: true, answers: "site" },
  read_table: { specialist: "analysis", leaves: true, answers: "site" },
  find: { specialist: "analysis", onlyLooks: true, informs: true, answers: "other" },
  screenshot: { specialist: "analysis", onlyLooks: true },
  pdf: { specialist: "analysis", onlyLooks: true },
  wait: { specialist: "timing", onlyLooks: true },
};

/** The actions on which a model is offered `dialog`, and so the only ones whose result advises it. */
export const RAISES_DIALOGS = ["click", "click_at", "press", "select", "check"];

export const fileSchema = z
  .object({ name: z.string(), size: z.int(), type: z.string(), url: z.string().describe("A path on this server.") })
  .meta({ id: "File" });
export type FileInfo = z.infer<typeof fileSchema>;

export const actionResultSchema = z
  .discriminatedUnion("ok", [
    z.object({
      ok: z.literal(true),
      text: z.string().optional(),
      file: fileSchema.optional(),
      rows: z.array(z.record(z.string(), z.string().nullable())).optional(),
    }),
    z.object({ ok: z.literal(false), error: failureSchema }),
  ])
  .meta({ id: "ActionResult" });
export type ActionResult = z.infer<typeof actionResultSchema>;

export const snapshotSchema = z
  .object({ url: z.string(), title: z.string(), text: z.string() })
  .meta({ id: "Snapshot" });
export type Snapshot = z.infer<typeof snapshotSchema>;
