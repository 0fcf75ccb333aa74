import { elementOf, handles } from "../dom/handles.ts";
import { lineage } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import type { Handle } from "../protocol.ts";

const MAX_PARTS = 100;
const MAX_CLIMB = 4;

const showsGrab = (element: Element | null): boolean =>
  element !== null && /grab|move|all-scroll/.test(getComputedStyle(element).cursor);

function isGrip(element: Element): boolean {
  const isCalledSo = element.matches("[class*=handle i],[class*=grip i],[aria-label*=drag i],[aria-label*=reorder i]");
  return (isCalledSo || (showsGrab(element) && !showsGrab(element.parentElement))) && isVisible(element);
}

/** Where to take hold of something: many rows and cards move only by a handle of their own. */
export function gripOf(handle: Handle): Handle {
  const element = elementOf(handle);
  if (showsGrab(element) || element.closest("[draggable=true]")) return handle;
  for (const at of lineage(element).slice(0, MAX_CLIMB)) {
    const grips = [...at.querySelectorAll("*")].slice(0, MAX_PARTS).filter(isGrip);
    const [only, rival] = grips.filter((grip) => !grips.some((outer) => outer !== grip && outer.contains(grip)));
    if (only) return rival || only.matches("[class*=resiz i]") ? handle : handles.numberOf(only);
    if (at.matches("li,tr") || at.nextElementSibling?.className === (at.className || null)) break;
  }
  return handle;
}
