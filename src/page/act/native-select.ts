import { elementOf, handles } from "../dom/handles.ts";
import { isDisabled } from "../dom/roles.ts";
import { focused } from "../dom/tree.ts";
import type { Handle } from "../protocol.ts";
import { announceChange } from "./fields.ts";
import { hideNextKey } from "./press-guard.ts";

/**
 * Silently selects the option's neighbour, and names the key that then reaches it: one change, and a trusted one.
 * The page does not hear that key, since a grid round the list may have a use of its own for it.
 */
export function stepTowards(handle: Handle): "ArrowDown" | "ArrowUp" | null {
  const option = elementOf(handle);
  const select = option.closest("select");
  if (!select || select.multiple || focused() !== select || navigator.platform.startsWith("Mac")) return null;
  // In a select that the page styles itself, an arrow key opens the list.
  if (getComputedStyle(select).appearance === "base-select") return null;
  const usable = [...select.options].filter((one) => !isDisabled(one) && getComputedStyle(one).display !== "none");
  const at = option instanceof HTMLOptionElement ? usable.indexOf(option) : -1;
  const neighbour = usable[at - 1] ?? usable[at + 1];
  if (at < 0 || !neighbour) return null;
  neighbour.selected = true;
  hideNextKey();
  return at > 0 ? "ArrowDown" : "ArrowUp";
}

export function setSelected(handle: Handle, wanted: Handle[]): void {
  const select = elementOf(handle);
  if (!(select instanceof HTMLSelectElement)) return;
  for (const option of select.options) option.selected = wanted.includes(handles.numberOf(option));
  announceChange(select);
}
