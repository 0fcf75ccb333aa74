import type { Point } from "../../page/protocol.ts";
import type { Tab } from "../tabs/tab.ts";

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
): Promise<unknown> {
  const type = down ? "mousePressed" : "mouseReleased";
  return tab.send("Input.dispatchMouseEvent", {
    type,
    x,
    y,
    button,
    buttons: down ? BUTTON_BITS[button] : 0,
    clickCount,
  });
}

/** Sent together: a move on its own waits for the next frame, but a press behind it pushes it through. */
export function clickAt(tab: Tab, point: Point, button: Button = "left", count = 1): Promise<unknown> {
  const events = [moveMouse(tab, point)];
  for (let click = 1; click <= count; click++)
    events.push(setButton(tab, point, true, button, click), setButton(tab, point, false, button, click));
  return Promise.all(events);
}
