import { areaOf } from "./boxes.ts";
import { MODALS } from "./roles.ts";
import { elementAt, holds, lineage, queryAll } from "./tree.ts";
import { isVisible } from "./visibility.ts";

/** The middle first, then where a drawer or a sheet would be. */
const SPOTS: [number, number][] = [
  [0.5, 0.5],
  [0.5, 0.22],
  [0.92, 0.5],
  [0.08, 0.5],
  [0.5, 0.92],
];

export const isFloating = (element: Element): boolean => /absolute|fixed/.test(getComputedStyle(element).position);

/** A see-through layer over the whole screen, as stands behind a dialog. An application's own frame is opaque or clear. */
function isBackdrop(element: Element): boolean {
  const { position, zIndex, backgroundColor, opacity, backdropFilter } = getComputedStyle(element);
  // A tint over a photograph, or behind the whole page, is no backdrop.
  const isOnTop = position === "fixed" ? !(Number(zIndex) < 0) : position === "absolute" && Number(zIndex) >= 10;
  if (!isOnTop || areaOf(element.getBoundingClientRect()) < 0.9 * innerWidth * innerHeight) return false;
  const alpha = Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(backgroundColor)?.[1] ?? 1) * Number(opacity);
  return (alpha > 0.05 && alpha < 1) || backdropFilter !== "none";
}

/** What lies on a backdrop is a dialog, whatever its markup says. */
function unmarkedDialog(): Element | undefined {
  const backdrop = document.elementsFromPoint(innerWidth / 2, innerHeight / 2).find(isBackdrop);
  if (!backdrop) return undefined;
  if (backdrop.textContent.trim()) return backdrop;
  for (const [across, down] of SPOTS) {
    const hit = elementAt(innerWidth * across, innerHeight * down);
    const layer = hit && lineage(hit).findLast((at) => !holds(at, backdrop) && isFloating(at));
    if (layer?.textContent.trim()) return layer;
  }
  return undefined;
}

/** The dialog that keeps the rest of the page from being used. */
export function openModal(dialogs = queryAll(MODALS)): Element | undefined {
  const open = dialogs.filter((dialog) => dialog.getClientRects().length > 0 && isVisible(dialog));
  const middle = open.length > 0 ? elementAt(innerWidth / 2, innerHeight / 2) : null;
  const holdsMiddle = (dialog: Element): boolean => middle !== null && holds(dialog, middle);
  const modals = open.filter((dialog) => dialog.matches(":modal,[aria-modal=true]") || holdsMiddle(dialog));
  return modals.findLast(holdsMiddle) ?? modals.at(-1) ?? unmarkedDialog();
}
