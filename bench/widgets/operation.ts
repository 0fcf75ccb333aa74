import type { State } from "./site.ts";

/** A name, a target of the API, or a pattern for a control in the snapshot, whose ref is then used. */
type Aim = string | RegExp | Record<string, unknown>;
/** An action of the API, or `snapshot`. */
export type Move = { type: string; target?: Exclude<Aim, string>; [field: string]: unknown };

export interface Operation {
  name: string;
  page: string;
  /** The one obvious action. */
  obvious: Move[];
  /** The long way round, tried on a fresh page if the obvious one does not do it. */
  steps?: Move[];
  /** Part of the library's own state afterwards. Lists are compared in any order. */
  want?: State;
  /** For reading: judges the text of the last result against the library's state. */
  sees?(text: string, state: State): boolean;
}

const aim = (target: Aim): Exclude<Aim, string> => (typeof target === "string" ? { name: target } : target);

export const click = (target: Aim, more = {}): Move => ({ type: "click", target: aim(target), ...more });
export const fill = (target: Aim, value: string): Move => ({ type: "fill", target: aim(target), value });
export const select = (target: Aim, option: string | string[]): Move => ({
  type: "select",
  target: aim(target),
  option,
});
export const check = (target: Aim, checked: boolean): Move => ({ type: "check", target: aim(target), checked });
export const drag = (target: Aim, to: Aim): Move => ({ type: "drag", target: aim(target), to: aim(to) });
export const press = (key: string): Move => ({ type: "press", key });
export const type = (text: string): Move => ({ type: "type", text });
export const until = (text: string): Move => ({ type: "scroll", until: text });
export const read: Move = { type: "read" };
export const snapshot: Move = { type: "snapshot" };
