import { ariaOf } from "./aria.ts";
import { isNativeChoice } from "./roles.ts";
import { descendantsOf } from "./tree.ts";

/** `mixed` is half ticked, or not answered yet. */
export type Tick = boolean | "mixed";

const MAX_PARTS = 12;
const MAX_BOX_PX = 32;
/** Class names are the programmer's, whatever language the page speaks. */
const MARKED =
  /(^|[\s_-])(?<!(un|not|non|no)[_-])(checked|selected|ticked|check-square|square-check)($|[\s_])|(^|\s)(is-|\S+--)?on($|\s)|[a-z]Checked/;
const CALLED_A_BOX = /check|tick|toggle|switch|radio/i;

function statedTick(element: Element): Tick | undefined {
  if (isNativeChoice(element))
    return element.indeterminate || element.ariaChecked === "mixed" ? "mixed" : element.checked;
  const stated = ["aria-checked", "aria-pressed", "aria-selected"].map((name) => ariaOf(element, name));
  if (stated.includes("mixed")) return "mixed";
  return stated.includes("true") || (stated.includes("false") ? false : undefined);
}

const classesOf = (element: Element): string => element.getAttribute("class") ?? "";
const isMarked = (element: Element): boolean =>
  MARKED.test(classesOf(element)) || element.matches("[data-state=checked],[data-checked=true],[data-checked='']");

/** Whether something with no stated tick is drawn with one: by a class on it or on a wordless part, or an unseen input. */
export function hasDrawnTick(element: Element): boolean {
  const parts = descendantsOf(element, MAX_PARTS);
  const stated = parts.map(statedTick).find((tick) => tick !== undefined);
  if (stated !== undefined) return stated === true;
  return isMarked(element) || parts.some((part) => isMarked(part) && !/\p{L}{2}/u.test(part.textContent));
}

export const tickOf = (element: Element): Tick => statedTick(element) ?? hasDrawnTick(element);

export const isChecked = (element: Element): boolean => statedTick(element) === true;

/** Whether something with no role is drawn as a checkbox, or holds one. */
export function looksLikeBox(element: Element): boolean {
  return [element, ...descendantsOf(element, MAX_PARTS)].some((part) => {
    if (isMarked(part) || CALLED_A_BOX.test(classesOf(part))) return true;
    const { width, height } = part.getBoundingClientRect();
    const isSmallSquare = width > 6 && width <= MAX_BOX_PX && Math.abs(width - height) < 2;
    return isSmallSquare && !part.firstChild && getComputedStyle(part).borderTopWidth !== "0px";
  });
}
