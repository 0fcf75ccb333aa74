import { standInFor } from "../dom/stand-ins.ts";
import { hoverTrigger, isVisible } from "../dom/visibility.ts";

/** Whether a person could get at it: it shows, something is drawn for it, or it shows on hover. */
export function isPresent(element: Element): boolean {
  if (element instanceof HTMLAreaElement) return true;
  return isVisible(element) || standInFor(element) !== undefined || hoverTrigger(element) !== undefined;
}
