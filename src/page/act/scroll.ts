import { elementOf, frameIds } from "../dom/handles.ts";
import { hears } from "../dom/hook-link.ts";
import { openModal } from "../dom/layers.ts";
import { elementAt, holds, lineage } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { GRADE } from "../find/match.ts";
import { findText } from "../find/text-search.ts";
import type { Handle } from "../protocol.ts";
import { begin, nextFrame } from "./settle.ts";

export type Direction = "up" | "down" | "left" | "right" | "top" | "bottom";
type Axis = "x" | "y";

/** Steps overlap, so that no row of a virtual list is passed over. */
const STEP = 0.85;
const SAMPLES = [0.5, 0.3, 0.7, 0.12, 0.9];

export function canScroll(element: Element, axis: Axis): boolean {
  const spare = axis === "y" ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  if (spare < 2) return false;
  const style = getComputedStyle(element);
  const overflow = axis === "y" ? style.overflowY : style.overflowX;
  if (element === document.scrollingElement) return overflow !== "hidden";
  // The body's overflow usually belongs to the viewport.
  if (element === document.body && getComputedStyle(document.documentElement).overflow === "visible") return false;
  // A list that draws its own scroll bar follows its scroll position all the same.
  const isScripted = overflow === "hidden" && spare > element.clientHeight && hears(element, "wheel");
  return isScripted || /auto|scroll/.test(overflow);
}

const area = (element: Element): number => element.clientWidth * element.clientHeight;
const isPane = (axis: Axis) => (element: Element) => canScroll(element, axis) || frameIds.has(element);

function mainPane(axis: Axis): Element | undefined {
  const seen = SAMPLES.flatMap((down) => SAMPLES.map((across) => elementAt(innerWidth * across, innerHeight * down)));
  const panes = [...new Set(seen.flatMap((hit) => (hit ? lineage(hit) : [])))].filter(isPane(axis));
  const modal = openModal();
  const inner = panes.filter((pane) => pane !== document.scrollingElement).sort((a, b) => area(b) - area(a));
  const ofModal = modal && inner.find((pane) => holds(modal, pane) || holds(pane, modal));
  const root = document.scrollingElement;
  // A margin's worth of window scrolling does not make the window the main pane.
  const windowLeads =
    root && canScroll(root, axis) && (axis === "x" || root.scrollHeight > innerHeight + 150 || inner.length === 0);
  return (
    ofModal ??
    (windowLeads ? root : (inner[0] ?? [...document.querySelectorAll("body *")].slice(0, 3000).find(isPane(axis))))
  );
}

function paneFor(element: Element, axis: Axis): Element | undefined {
  const own = lineage(element).find((at) => !at.matches("body,html") && isPane(axis)(at));
  const next = element.nextElementSibling;
  const nearby = [...element.querySelectorAll("*"), ...(next ? [next, ...next.querySelectorAll("*")] : [])].slice(
    0,
    300,
  );
  return own === element
    ? own
    : (nearby.find(isPane(axis)) ?? own ?? (hears(element, "wheel") ? undefined : mainPane(axis)));
}

export type Scrolled = { moved: boolean; hasNoPane: boolean } | { frameId: string };

/** Scrolls a target's pane, or the main one, by a screen or to an end. */
export async function scroll(handle: Handle | null, direction: Direction): Promise<Scrolled> {
  const axis = direction === "left" || direction === "right" ? "x" : "y";
  const pane = handle === null ? mainPane(axis) : paneFor(elementOf(handle), axis);
  const frameId = pane && frameIds.get(pane);
  if (frameId) return { frameId };
  if (!pane) return { moved: false, hasNoPane: true };
  begin();
  if (pane !== document.scrollingElement) pane.scrollIntoView({ block: "nearest", behavior: "instant" });
  const position = (): number => (axis === "y" ? pane.scrollTop : pane.scrollLeft);
  const screen = axis === "y" ? Math.min(pane.clientHeight, innerHeight) : pane.clientWidth;
  const distance = direction === "top" || direction === "bottom" ? pane.scrollHeight : screen * STEP;
  const signed = ["up", "left", "top"].includes(direction) ? -distance : distance;
  const before = position();
  pane.scrollBy({ [axis === "y" ? "top" : "left"]: signed, behavior: "instant" });
  const travelled = Math.abs(position() - before);
  const atEnd = travelled < distance - 2;
  await nextFrame();
  // An observer at the end of a list reports a frame later.
  if (atEnd) await nextFrame();
  return { moved: travelled >= 1, hasNoPane: false };
}

/** Brings an element into view. False for a pane, which is to be scrolled instead. */
export async function reveal(handle: Handle): Promise<boolean> {
  const element = elementOf(handle);
  if (isPane("y")(element)) return false;
  begin();
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  await nextFrame();
  return true;
}

/** Brings some text into view. False if the page does not show it. */
export async function revealText(text: string): Promise<boolean> {
  const found = findText(text)
    .filter(({ element }) => isVisible(element))
    .sort((a, b) => a.grade - b.grade)[0];
  if (!found || found.grade === GRADE.none) return false;
  found.element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  await nextFrame();
  return true;
}
