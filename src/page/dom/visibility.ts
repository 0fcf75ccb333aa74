import { areaOf, isOnScreen } from "./boxes.ts";
import { hears, hearsItself } from "./hook-link.ts";
import { memoPerElement } from "./memo.ts";
import { hasEffect } from "./style-rules.ts";
import { descendantsOf, lineage, parentOf } from "./tree.ts";

const FAR_OFF_PX = 500;
const MAX_SEARCHED = 150;

/** With all that it holds: a carousel's track is pushed away too, and its slides still show. */
function isPushedAway(element: Element, style: CSSStyleDeclaration): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  if (right >= 0 && bottom >= 0) return false;
  if (left + element.scrollWidth > 0 && top + element.scrollHeight > 0 && element.firstElementChild) return false;
  const { e: across, f: down } = new DOMMatrix(style.transform);
  const [x = 0, y = 0] = [style.left, style.top].map((offset) => Number.parseFloat(offset) || 0);
  // A list that scrolls by moving its rows pushes them up, never aside.
  return across + x < -FAR_OFF_PX || (down + y < -FAR_OFF_PX && !element.firstElementChild);
}

/** Inside a transformed element, what is fixed scrolls with the page. */
const isFixedToScreen = (element: Element, { position }: CSSStyleDeclaration): boolean =>
  position === "fixed" && !Reflect.get(element, "offsetParent");

function isOutOfSight(element: Element, style: CSSStyleDeclaration): boolean {
  const { position } = style;
  if ((position === "relative" || style.transform !== "none") && isPushedAway(element, style)) return true;
  const placed = position === "absolute" || position === "fixed";
  const clips = style.overflowY !== "visible";
  if (!placed && !clips) return false;
  if (element === document.body || element === document.documentElement) return false;
  const box = element.getBoundingClientRect();
  if (clips && (box.width <= 1 || box.height <= 1)) return true;
  if (!placed) return false;
  if (/^rect\([01]px,? [01]px/.test(style.clip)) return true;
  if (position === "fixed" && box.width > 0 && box.height > 0) {
    const isBeyond = box.bottom <= 0 || box.top >= innerHeight;
    if (box.right <= 0 || box.left >= innerWidth || (isBeyond && isFixedToScreen(element, style))) return true;
  }
  // Measured from its container, so that a scrolled-away row is not taken for one parked off the page.
  const parked = Math.min(Number.parseFloat(style.left) + box.width, Number.parseFloat(style.top) + box.height);
  return parked < -FAR_OFF_PX && (box.right < 0 || box.bottom < 0);
}

/**
 * How the element's own style hides it, if it does. What is `erased` takes all that it holds with it; what is
 * `out of sight` may hold something that is fixed to the screen. `visibility` is apart, as any child can undo it.
 */
export function hidingOf(element: Element, style: CSSStyleDeclaration): "erased" | "out of sight" | undefined {
  const { display } = style;
  if (display === "none" || style.opacity === "0") return "erased";
  // Reading a style is the cost of a walk, and none of the rest applies to words in a line.
  if (display === "inline" || display === "contents") return undefined;
  const isFlattened = style.transform.startsWith("matrix(0, 0, 0, 0") || style.scale === "0";
  const isCutAway = /^(inset\((50|100)%\)|circle\(0(px|%))/.test(style.clipPath);
  if (isFlattened || isCutAway || style.filter.includes("opacity(0)")) return "erased";
  return isOutOfSight(element, style) ? "out of sight" : undefined;
}

export const hidesItself = (element: Element, style: CSSStyleDeclaration): boolean =>
  hidingOf(element, style) !== undefined;

const escapes = (element: Element, style = getComputedStyle(element)): boolean =>
  isFixedToScreen(element, style) && isOnScreen(element.getBoundingClientRect());

/** What shows on the screen although the element that holds it is out of sight. */
export function fixedWithin(element: Element): Element[] {
  const isEntered = (part: Element): boolean => !escapes(part) && hidingOf(part, getComputedStyle(part)) !== "erased";
  return descendantsOf(element, MAX_SEARCHED, isEntered).filter((part) => escapes(part));
}

export function hidesItsText(style: CSSStyleDeclaration): boolean {
  if (style.visibility !== "visible" || Number.parseFloat(style.fontSize) < 2) return true;
  if (Number.parseFloat(style.textIndent) < -FAR_OFF_PX) return true;
  const { color } = style;
  if (color.startsWith("rgba") && color.endsWith(", 0)")) return style.backgroundClip !== "text";
  return color === style.backgroundColor && style.backgroundImage === "none";
}

const visibilityOf = memoPerElement((element) => {
  const style = getComputedStyle(element);
  return { hiding: hidingOf(element, style), escapes: escapes(element, style) };
});

/** The outermost reason why a person cannot see the element, if there is one. */
function hiddenBy(element: Element): Element | undefined {
  const chain = lineage(element);
  let hider: Element | undefined;
  let hasEscaped = false;
  for (const at of chain) {
    const { hiding, escapes } = visibilityOf(at);
    if (hiding === "erased" || (hiding && !hasEscaped)) hider = at;
    hasEscaped ||= escapes;
  }
  if (hider) return hider;
  const unseen = (at: Element): boolean => getComputedStyle(at).visibility !== "visible";
  if (unseen(element)) return chain.findLast(unseen);
  const drawn = chain.find((at) => getComputedStyle(at).display !== "contents");
  return drawn?.checkVisibility() ? undefined : element;
}

export function isVisible(element: Element): boolean {
  return element.isConnected && !hiddenBy(element);
}

/** Whether a hidden element would show with the pointer on it or on what holds it. */
export function showsOnHover(hidden: Element): boolean {
  const parent = parentOf(hidden);
  const near = parent ? lineage(parent).slice(0, parent.localName === "td" ? 2 : 1) : [];
  const listens = (at: Element): boolean =>
    hears(at, "hover") && !hears(at, "keys") && at.clientHeight < innerHeight / 2;
  if (near.some(listens)) return true;
  if (!hasEffect(hidden, "revealed")) return false;
  return getComputedStyle(hidden).display !== "none" || hasEffect(hidden, "displayed");
}

/** Whether the pointer's arrival may draw an element anew, so that a press sent along with it would be lost. */
export const changesOnHover = (element: Element): boolean =>
  hasEffect(element, "reshaped") || lineage(element).some((at, depth) => depth < 3 && hearsItself(at, "hover"));

/** For an element that shows only on hover: what to put the pointer on next. */
export function hoverTrigger(element: Element): Element | undefined {
  const hider = hiddenBy(element);
  if (!hider || !showsOnHover(hider)) return undefined;
  const hasSize = (at: Element): boolean => areaOf(at.getBoundingClientRect()) > 0;
  const trigger = lineage(hider).slice(1).find(hasSize);
  // A closed popup at the end of the page has nothing to hover over.
  return trigger?.matches("body,html") ? undefined : trigger;
}
