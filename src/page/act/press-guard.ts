import { elementAt } from "../dom/tree.ts";
import type { Settled } from "../protocol.ts";
import { notePress } from "./consent.ts";

const EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"];
/** These act on the click, so a press that ends beside them has done nothing. */
const ACTS_ON_RELEASE = ":is(button,a,input,label):not([aria-haspopup],[aria-expanded],[role])";

/** A guard that an interrupted action left behind must not swallow a person's clicks for ever. */
const GUARD_MS = 10_000;

let guard:
  | {
      surface: Element;
      accepts(hit: Element | null): boolean;
      press: Settled["press"];
      released: boolean;
      expires: number;
    }
  | undefined;

function slippedAway(surface: Element, { clientX, clientY }: MouseEvent): boolean {
  const box = surface.getBoundingClientRect();
  const inside = clientX >= box.left && clientX <= box.right && clientY >= box.top && clientY <= box.bottom;
  return !inside && box.width > 0 && surface.matches(ACTS_ON_RELEASE);
}

function check(event: Event): void {
  if (guard && event.timeStamp > guard.expires) guard = undefined;
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  if (guard.press === "none") {
    guard.press = guard.accepts(elementAt(event.clientX, event.clientY)) ? "hit" : "missed";
    if (guard.press === "hit") notePress(guard.surface);
  } else if (event.type === "pointerup" && !guard.released) {
    guard.released = true;
    if (slippedAway(guard.surface, event)) guard.press = "missed";
  }
  if (guard.press !== "missed") return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

let hidesKey = false;

function hideKey(event: Event): void {
  if (!hidesKey || !event.isTrusted) return;
  event.stopImmediatePropagation();
  hidesKey = event.type !== "keyup";
}

/** The next key has its usual effect, but the page's listeners do not hear of it. */
export function hideNextKey(): void {
  hidesKey = true;
}

/** Called before the page's scripts so as to hear first, and again in case `document.open` has dropped the listeners. */
export function listenForPresses(): void {
  for (const type of EVENTS) addEventListener(type, check, true);
  for (const type of ["keydown", "keyup"]) addEventListener(type, hideKey, true);
}

/** The page can change between aiming and pressing. A press that would land on anything else is swallowed. */
export function guardPress(surface: Element, accepts: (hit: Element | null) => boolean): void {
  listenForPresses();
  guard = { surface, accepts, press: "none", released: false, expires: performance.now() + GUARD_MS };
}

export function releaseGuard(): Settled["press"] {
  const press = guard?.press ?? "none";
  guard = undefined;
  hidesKey = false;
  return press;
}
