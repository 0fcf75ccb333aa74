// The pointer's way is no step, except where resting on something brought up what was then pressed.
import { boxOf, gapBetween } from "../dom/boxes.ts";
import { isHeard } from "../dom/hook-link.ts";
import { isFloating } from "../dom/layers.ts";
import { allRoots, holds, lineage } from "../dom/tree.ts";
import { aimAt } from "./aiming.ts";
import { controlFor } from "./targets.ts";
import type { Deed } from "./types.ts";

/** How soon after the pointer's arrival a change is put down to it. */
const REVEAL_MS = 1200;
const MAX_GAP_PX = 40;
const MAX_DEPTH = 4;
const MAX_NOTED = 50;

let under: { element: Element; since: number } | undefined;
/** What was added or restyled since the last gesture, and what the pointer was on then. */
let causes = new WeakMap<Element, { cause: Element; isNew: boolean }>();
let observer: MutationObserver | undefined;

function noteChanges(records: MutationRecord[]): void {
  if (!under || performance.now() - under.since > REVEAL_MS) return;
  const { element: cause } = under;
  for (const { type, target, addedNodes } of records.slice(0, MAX_NOTED)) {
    const isNew = type === "childList";
    for (const node of isNew ? addedNodes : [target])
      if (node instanceof Element && !causes.has(node)) causes.set(node, { cause, isNew });
  }
}

export function watchHovering(isOn: boolean): void {
  observer ??= new MutationObserver(noteChanges);
  if (!isOn) return observer.disconnect();
  const attributeFilter = ["style", "class", "hidden", "open", "data-state"];
  for (const root of allRoots()) observer.observe(root, { subtree: true, childList: true, attributeFilter });
}

export function noteHover(element: Element): void {
  noteChanges(observer?.takeRecords() ?? []);
  under = { element, since: performance.now() };
}

/** What changes from now on comes of a press or a key. */
export function forgetHovers(): void {
  causes = new WeakMap();
  under = undefined;
}

function triggerOf(pressed: Element): Element | undefined {
  const chain = lineage(pressed);
  for (const [depth, at] of chain.entries()) {
    const { cause, isNew } = causes.get(at) ?? {};
    if (!cause?.isConnected || !isHeard(cause, "hover")) continue;
    const apart = chain.slice(0, depth + 2).filter((one) => !holds(one, cause));
    const popup = apart.findLast(isFloating) ?? (isNew && apart.includes(at) ? at : undefined);
    const trigger = controlFor(cause) ?? cause;
    const isNear = popup && gapBetween(boxOf(popup), boxOf(trigger.parentElement ?? trigger)) < MAX_GAP_PX;
    // What shows a whole menu is the menu or something round it, never one of its items.
    const showsPopup = isNew || (popup && holds(at, popup));
    if (isNear && showsPopup && !holds(trigger, pressed) && trigger.textContent.length < 200) return trigger;
  }
  return undefined;
}

/** The hovers without which this element would not be there, outermost first. */
export function hoversBefore(pressed: Element, depth = 0): Deed[] {
  const trigger = depth < MAX_DEPTH ? triggerOf(pressed) : undefined;
  if (!trigger) return [];
  const { target, control } = aimAt(trigger, "hover");
  const hover: Deed = { control, target: target && { ...target, maySubmit: false }, action: { type: "hover" } };
  return [...hoversBefore(trigger, depth + 1), ...(target?.name ? [hover] : [])];
}
