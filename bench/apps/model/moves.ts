// What scripted planners are written with.
import type { PastStep, Prompt } from "./prompt.ts";
import { type Control, oneLine } from "./snapshot.ts";

export type Action = { type: string; [field: string]: unknown };
/** A control that the snapshot shows, or a target by name for one that it does not. */
type Aim = Control | { name: string; role?: string; near?: string; exact?: boolean };

export const targetOf = (aim: Aim): object => ("ref" in aim ? { ref: aim.ref } : aim);

export const click = (aim: Aim): Action => ({ type: "click", target: targetOf(aim) });
export const fill = (aim: Aim, value: string): Action => ({ type: "fill", target: targetOf(aim), value });
export const select = (aim: Aim, option: string): Action => ({ type: "select", target: targetOf(aim), option });
export const press = (key: string): Action => ({ type: "press", key });
export const goto = (url: string): Action => ({ type: "goto", url });
export const giveUp = (reason: string): Action[] => [{ type: "give_up", reason }];
export const done = (result: unknown, ...evidence: string[]): Action[] => [{ type: "done", result, evidence }];

export function withVars({ vars }: Prompt, text: string): string {
  return text.replace(/\{\{(\w+)\}\}/g, (written, name) => vars[name] ?? written);
}

/** A snapshot cuts long values short. */
export function holds(prompt: Prompt, control: Control, value: string): boolean {
  const shown = oneLine(control.value ?? "");
  const wanted = oneLine(withVars(prompt, value));
  return shown.endsWith("…") ? wanted.startsWith(shown.slice(0, -1)) : shown === wanted;
}

/** Sets a field or a list, unless it already holds the value. */
export function ensure(prompt: Prompt, control: Control, value: string, aim: Aim = control): Action[] {
  if (holds(prompt, control, value)) return [];
  return [control.role === "select" ? select(aim, value) : fill(aim, value)];
}

function isClickOn({ name }: Aim, { action, failed }: PastStep): boolean {
  return !failed && action.startsWith(`click ${JSON.stringify(name)}`);
}

/** Makes the entries and sends the form. One that has just been sent as it stands is waited for, not sent again. */
export function submit({ steps }: Prompt, entries: Action[], button: Aim): Action[] {
  const last = steps.findLast(({ action }) => !action.startsWith("wait"));
  const wasClicked = last !== undefined && isClickOn(button, last);
  if (entries.length > 0 || !wasClicked) return [...entries, click(button)];
  const hasWaited = steps.at(-1) !== last;
  return hasWaited ? giveUp("The form was sent, and the site has not confirmed it") : [{ type: "wait", ms: 2000 }];
}

/** Signs in, if the page asks for it. The task must have the var `user` and the secret `password`. */
export function signIn(prompt: Prompt): Action[] | undefined {
  const { page } = prompt;
  const button = page.find("button", /^(sign in|log ?in)$/i);
  const password = page.find("textbox", /^Password/);
  if (!button || !password) return undefined;
  if (!prompt.vars.user) return giveUp("The site asks for a sign-in, and the task gives none");
  if (prompt.steps.some((step) => isClickOn(button, step))) return giveUp("The site asks for a sign-in again");
  const user = page.get("textbox", /^(Username|Login)/);
  return [...ensure(prompt, user, "{{user}}"), fill(password, "{{password}}"), click(button)];
}
