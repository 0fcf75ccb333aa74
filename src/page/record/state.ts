// What the person is in the middle of. Both the pointer and the keys go by it.
import { declaredRole } from "../dom/roles.ts";
import { holds } from "../dom/tree.ts";
import type { CellEdit } from "./cells.ts";
import { NativePick } from "./fields.ts";
import { closeGesture, isCurrent, openGesture } from "./gestures.ts";
import { Picker } from "./picking.ts";
import { DROPDOWNS } from "./targets.ts";
import type { MarkKind } from "./types.ts";
import { notePasswordFields, Typing } from "./typing.ts";

export const state: {
  isOn: boolean;
  pointsAt?: MarkKind;
  picker?: Picker;
  typing?: Typing;
  native?: NativePick;
  /** Set from a press on a grid's cell until a press elsewhere. `since` is that press, until the cell is left. */
  grid?: { cell: Element; since?: number; edit?: CellEdit };
  /** The last press, whose control may open a file chooser. */
  pressed?: { control: Element; id: number };
} = { isOn: false };

/** Lets the picker go on if `element` is a part of it, and else begins one for `widget`. */
export function followPicker(element: Element, widget: Element | undefined): void {
  const { picker } = state;
  if (picker && ((picker.isDropdown && picker.widget === widget) || picker.goesOnAt(element))) return;
  picker?.end(element);
  const mayOpenOne = widget && !widget.matches("select,a[href]:not([href^='#'],[href^=javascript]),[type=password]");
  const isItem = widget && /option|menuitem|treeitem|checkbox|radio|switch|file/.test(declaredRole(widget) ?? "");
  state.picker = mayOpenOne && (!isItem || widget.matches(DROPDOWNS)) ? new Picker(widget) : undefined;
}

export function typingIn(field: Element): Typing {
  if (state.typing?.isIn(field) && isCurrent(state.typing.read)) return state.typing;
  closeGesture();
  notePasswordFields();
  const outer = state.picker && holds(state.picker.widget, field) ? state.picker.widget : field;
  followPicker(field, outer);
  state.typing = new Typing(field);
  openGesture(state.typing.read);
  return state.typing;
}

export function pickingIn(select: HTMLSelectElement): NativePick {
  if (state.native?.select === select && isCurrent(state.native.read)) return state.native;
  closeGesture();
  // A calendar may have lists for its months and years.
  if (state.picker?.hasInPopup(select)) state.picker.notePress(select);
  else followPicker(select, undefined);
  state.native = new NativePick(select);
  openGesture(state.native.read);
  return state.native;
}
