import type { Point } from "../../page/protocol.ts";
import type { Tab } from "../tabs/tab.ts";
import { whileHolding } from "./keyboard.ts";
import { keyFor } from "./keys.ts";

export type Button = "left" | "right" | "middle";
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

export function moveMouse(tab: Tab, { x, y }: Point, held?: Button): Promise<unknown> {
  return tab.send("Input.dispatchMouseEvent", {
    type: "mouseMoved",
    x,
    y,
    ...(held && { button: held, buttons: BUTTON_BITS[held] }),
  });
}

export function setButton(
  tab: Tab,
  { x, y }: Point,
  down: boolean,
  button: Button = "left",
  clickCount = 1,
  modifiers = 0,
): Promise<unknown> {
  const type = down ? "mousePressed" : "mouseReleased";
  return tab.send("Input.dispatchMouseEvent", {
    type,
    x,
    y,
    button,
    buttons: down ? BUTTON_BITS[button] : 0,
    clickCount,
    modifiers,
  });
}

export interface ClickStyle {
  button?: Button | undefined;
  count?: number | undefined;
  /** The keys that are held meanwhile. */
  modifiers?: string[] | undefined;
}

/** Sent together: a move on its own waits for the next frame, but a press behind it pushes it through. */
export function clickAt(
  tab: Tab,
  point: Point,
  { button = "left", count = 1, modifiers = [] }: ClickStyle = {},
): Promise<unknown> {
  return whileHolding(tab, modifiers.map(keyFor), (bits) => {
    const events = [moveMouse(tab, point)];
    for (let click = 1; click <= count; click++)
      events.push(setButton(tab, point, true, button, click, bits), setButton(tab, point, false, button, click, bits));
    return events;
  });
}
