// The Recorder's steps as actions.
import { z } from "zod";
import { invalid, type LegworkError } from "../../base/errors.ts";
import type { Action, Target } from "../../contract/actions.ts";
import { isHttpUrl } from "../../contract/sessions.ts";
import { targetsOf } from "./selectors.ts";

const stepSchema = z.object({
  type: z.string(),
  selectors: z.array(z.union([z.string(), z.array(z.string())])).default([]),
  url: z.string().optional(),
  value: z.string().optional(),
  key: z.string().optional(),
  button: z.string().optional(),
  visible: z.boolean().optional(),
  count: z.number().optional(),
  assertedEvents: z.array(z.object({ url: z.string().optional() })).default([]),
});
type RecorderStep = z.infer<typeof stepSchema>;

export interface Converted {
  action: Action;
  otherTargets: Target[];
  /** The selectors as one text, in which programmers' names for the field stand. */
  markup: string;
  /** The addresses that it opened or led to. */
  urls: string[];
}

/** A replay has its own viewport and network, and scrolls to each control by itself. */
const NEEDLESS = /^(?:setViewport|emulateNetworkConditions|scroll|keyUp)$/;
const HELD = /^(?:Control|Meta|Alt|Shift)$/;
const CANNOT: Record<string, string> = {
  waitForExpression: "It runs a script, and a recipe runs none. Wait for an element's text instead",
  customStep: "It belongs to an extension of the Recorder's",
};
const BUTTONS: Record<string, "middle" | "right"> = { auxiliary: "middle", secondary: "right" };

function refusal(at: number, type: string, why: string): LegworkError {
  return invalid(
    `steps.${at}`,
    `This ${type} step cannot be taken over. ${why}. Change or remove it, or show the task instead.`,
  );
}

function actionOf(step: RecorderStep, target: Target | undefined, held: string[]): Action | string | undefined {
  const { type, url = "", value, key, button = "", visible, count } = step;
  if (type === "navigate") return isHttpUrl(url) ? { type: "goto", url } : undefined;
  if (type === "close") return { type: "tab", op: "close" };
  if (type === "keyDown") {
    const isCommand =
      key === "Enter" || key === "Escape" || (held.some((each) => each !== "Shift") && /^[^acvxzy]$/i.test(key ?? ""));
    // Any other key is a part of typing, whose outcome is the value of a change.
    return isCommand ? { type: "press", key: [...held, key].join("+") } : undefined;
  }
  if (!/^(?:click|doubleClick|hover|change|waitForElement)$/.test(type))
    return CANNOT[type] ?? "Legwork knows no such step";
  if (!target) return "Only its position in the page tells which element it means";
  if (type === "hover") return { type, target };
  if (type === "change") {
    if (value === undefined) return "It has no value";
    const file = /^C:\\fakepath\\(.+)$/.exec(value)?.[1];
    return file ? { type: "upload", target, files: [file] } : { type: "fill", target, value };
  }
  if (type !== "waitForElement")
    return { type: "click", target, button: BUTTONS[button], count: type === "doubleClick" ? 2 : undefined };
  if (!target.name) return "It names no text to wait for";
  return visible === false || count === 0 ? { type: "wait", gone: target.name } : { type: "wait", text: target.name };
}

const isOn = (a: Converted | undefined, b: Converted): boolean =>
  a !== undefined && "target" in a.action && "target" in b.action && Bun.deepEquals(a.action.target, b.action.target);

/** Throws for the first step that has no equal. */
export function convertSteps(given: unknown[]): Converted[] {
  const steps: Converted[] = [];
  let held: string[] = [];
  for (const [at, each] of given.entries()) {
    const parsed = stepSchema.safeParse(each);
    if (!parsed.success)
      throw invalid(`steps.${at}`, `It is not as the Recorder writes a step. ${z.prettifyError(parsed.error)}`);
    const step = parsed.data;
    const { type, key = "", selectors } = step;
    if (HELD.test(key)) held = [...held.filter((other) => other !== key), ...(type === "keyDown" ? [key] : [])];
    if (NEEDLESS.test(type) || HELD.test(key)) continue;
    const [target, ...otherTargets] = targetsOf(selectors, type !== "change");
    const markup = selectors.flat().join(" ");
    // A press on the page's background does nothing.
    if (type === "click" && selectors.flat().some((part) => part === "body" || part === "html")) continue;
    const action = actionOf(step, target, held);
    if (typeof action === "string") throw refusal(at, type, action);
    if (!action) continue;
    const urls = [step, ...step.assertedEvents].flatMap(({ url = "" }) => (isHttpUrl(url) ? url : []));
    const converted = { action, otherTargets, markup, urls };
    // Clicking into a field and typing in several goes is one `fill`.
    const enters = action.type === "fill" || action.type === "upload";
    while (enters && isOn(steps.at(-1), converted)) steps.pop();
    steps.push(converted);
  }
  return steps;
}
