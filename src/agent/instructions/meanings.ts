import type { Action, ActionOf, DialogAnswer } from "../../contract/actions.ts";
import type { SlotValues } from "./slots.ts";

/** An action, or the answer to a dialog that the action before it raises. */
export type Instruction = Action | { type: "answer"; dialog: DialogAnswer };
type Meaning = (slots: Partial<SlotValues>) => Instruction | undefined;

type ClickStyle = Pick<ActionOf<"click">, "button" | "count">;

const click =
  (how: ClickStyle): Meaning =>
  ({ target, modifiers }) =>
    target && { type: "click", target, ...how, modifiers };

const clickAt =
  (how: ClickStyle): Meaning =>
  ({ point, modifiers }) =>
    point && { type: "click_at", ...point, ...how, modifiers };

const check =
  (checked: boolean): Meaning =>
  ({ target }) =>
    target && { type: "check", target, checked };

const scroll =
  (direction?: ActionOf<"scroll">["direction"]): Meaning =>
  ({ target, text }) => ({ type: "scroll", target, direction, until: text });

const select: Meaning = ({ target, list }) =>
  target && list && { type: "select", target, option: list.length === 1 ? list.join() : list };

const fill: Meaning = ({ target, noun, text = "" }) => {
  if (!target) return undefined;
  if (noun === "dropdown") return select({ target, list: [text] });
  // "enter username in Username" does not give the value.
  const namesItself = target.exact && text.toLowerCase() === target.name?.toLowerCase();
  return namesItself || noun === "switch" || target.role ? undefined : { type: "fill", target, value: text };
};

/** What each wording does. A language lists its patterns under these names. */
export const MEANINGS = {
  goto: ({ url }) => (url ? { type: "goto", url } : undefined),
  back: () => ({ type: "back" }),
  forward: () => ({ type: "forward" }),
  reload: () => ({ type: "reload" }),
  openTab: ({ url }) => ({ type: "tab", op: "open", url }),
  focusTab: ({ index }) => ({ type: "tab", op: "focus", index }),
  closeTab: ({ index }) => ({ type: "tab", op: "close", index }),
  click: click({}),
  doubleClick: click({ count: 2 }),
  rightClick: click({ button: "right" }),
  middleClick: click({ button: "middle" }),
  clickAt: clickAt({}),
  doubleClickAt: clickAt({ count: 2 }),
  rightClickAt: clickAt({ button: "right" }),
  middleClickAt: clickAt({ button: "middle" }),
  hoverAt: ({ point }) => point && { type: "hover_at", ...point },
  dragPath: ({ points }) => points && { type: "drag_path", points },
  hover: ({ target }) => target && { type: "hover", target },
  fill,
  type: ({ text = "" }) => ({ type: "type", text }),
  press: ({ key = "" }) => ({ type: "press", key }),
  select,
  check: check(true),
  uncheck: check(false),
  drag: ({ target, to }) => target && to && { type: "drag", target, to },
  scroll: scroll(),
  scrollDown: scroll("down"),
  scrollUp: scroll("up"),
  scrollLeft: scroll("left"),
  scrollRight: scroll("right"),
  scrollToTop: scroll("top"),
  scrollToBottom: scroll("bottom"),
  upload: ({ target, list }) => target && list && { type: "upload", target, files: list },
  waitForText: ({ text, ms }) => ({ type: "wait", text, timeoutMs: ms }),
  waitUntilGone: ({ text, ms }) => ({ type: "wait", gone: text, timeoutMs: ms }),
  waitForUrl: ({ text }) => ({ type: "wait", url: text }),
  // Every action waits for the page to settle, so "wait for the page to load" needs no time of its own.
  pause: ({ ms = 0 }) => ({ type: "wait", ms }),
  read: ({ target }) => ({ type: "read", target }),
  readTable: ({ target }) => ({ type: "read_table", ...(target && { next: target }) }),
  find: ({ text = "" }) => ({ type: "find", text }),
  download: ({ target, url }) => ({ type: "download", target, url }),
  screenshot: () => ({ type: "screenshot" }),
  pdf: () => ({ type: "pdf" }),
  accept: ({ text }) => ({ type: "answer", dialog: { accept: true, text } }),
  dismiss: () => ({ type: "answer", dialog: { accept: false } }),
} satisfies Record<string, Meaning>;

export type MeaningName = keyof typeof MEANINGS;

export interface Language {
  /** Patterns, in the notation of pattern.ts. What follows a `~` may be repeated without its verb. */
  rules: Record<MeaningName, string[]>;
  /** Words that part two steps. */
  joints: string;
  /** Words that may stand before a step and add nothing. */
  openers: string;
}
