import { kindOf } from "../act/fields.ts";
import { focus } from "../act/focus.ts";
import { declaredRole, isReadOnly } from "../dom/roles.ts";
import { closest, focused, holds } from "../dom/tree.ts";
import { shownValue } from "../view/control-text.ts";
import { aimAt } from "./aiming.ts";
import { CellEdit, isInGrid } from "./cells.ts";
import { slideReader } from "./dragging.ts";
import { closeGesture, isCurrent, type Meaning, NOTHING, openGesture, type Reader, review } from "./gestures.ts";
import { forgetHovers } from "./hovering.ts";
import { onFiles, workReader } from "./pointer.ts";
import { tickReader } from "./presses.ts";
import { followPicker, pickingIn, state, typingIn } from "./state.ts";
import { DROPDOWNS, takesText } from "./targets.ts";
import type { Deed } from "./types.ts";

const HELD_KEYS = ["Control", "Alt", "Meta", "Shift"] as const;
const SILENT = /^(?:Control|Alt|AltGraph|Meta|Shift|CapsLock|Dead|Process|Unidentified)$/;
const MOVING = /^(?:Arrow|Page|Home$|End$)/;
/** With Control, these edit the text in a field. */
const EDITING = /^(?:[xvzy]|Backspace|Delete)$/i;
const SELECTING = /^[ac]$/i;

/** The character of the key that is down. The `beforeinput` that follows it tells nothing new. */
let typedByKey: string | undefined;
/** The field in which Enter is down. Its line break is read with whatever is typed next. */
let lineBreakIn: Element | undefined;
let sliding: Reader | undefined;

const isShortcut = (event: KeyboardEvent): boolean =>
  (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
const isCharacter = (event: KeyboardEvent): boolean => [...event.key].length === 1 && !isShortcut(event);

/** The key as a step of its own. */
function pressOf(event: KeyboardEvent, element: Element | null, needs?: Deed["needs"]): Meaning {
  const held = HELD_KEYS.filter((name) => event.getModifierState(name) && !isCharacter(event));
  const key = [...held, event.key === " " ? "Space" : event.key].join("+");
  const { target, control } = (element && element !== document.body && aimAt(element, "click")) || {};
  const maySubmit = (event.key === "Enter" && focus().enterMaySubmit) || (isShortcut(event) && event.key === "s");
  return { deeds: [{ control, target: target && { ...target, maySubmit }, action: { type: "press", key }, needs }] };
}

function openAs(meaning: Meaning): void {
  openGesture(() => meaning);
}

/** True if the key was the grid's. */
function keyInGrid(key: string, edits: boolean): boolean {
  const { grid } = state;
  if (!grid || !isInGrid(focused())) return false;
  if (!grid.edit?.isOpen || !isCurrent(grid.edit.read)) {
    if (!edits) return key === "Enter" || key === "F2" || key === "Tab" || MOVING.test(key);
    grid.edit = new CellEdit(grid.since);
    grid.since = undefined;
    openGesture(grid.edit.read);
  }
  grid.edit.hasTyped ||= edits;
  if (key === "Enter" || key === "Tab" || key === "Escape") grid.edit.end(key === "Escape" ? "cancelled" : "committed");
  return true;
}

/** True if the key was for a list that is open, or opens one. */
function keyInList(event: KeyboardEvent, element: Element): boolean {
  const { key } = event;
  const isTyped = takesText(element) && !isReadOnly(element);
  const isForList = key === "Enter" || key === "Tab" || key === "Escape" || (key === " " && !isTyped);
  if (element.matches(DROPDOWNS) && key !== "Tab") followPicker(element, element);
  const { picker } = state;
  const isHere = picker && (holds(picker.widget, element) || picker.hasInPopup(element));
  if (!picker || !isHere || element.matches("textarea,[contenteditable]")) return false;
  if (!picker.isOpen) return !isTyped && picker.isDropdown && key !== "Escape" && !isShortcut(event);
  if (!isForList) return /^Arrow(?:Up|Down)$/.test(key) || (!isTyped && (MOVING.test(key) || isCharacter(event)));
  if (!isTyped && element !== picker.widget && element.matches("button,a[href]") && key !== "Escape") return false;
  closeGesture();
  const alone = key === "Tab" ? NOTHING : pressOf(event, element);
  openGesture(key === "Escape" ? picker.escape() : picker.key(alone, key === "Tab"));
  return true;
}

/** In a field of several lines Enter is typing, unless the page takes it for a command. */
function enterInText(event: KeyboardEvent, field: Element): void {
  const typing = typingIn(field);
  if (kindOf(field) === "code") return typing.edit();
  const press = pressOf(event, field);
  const before = shownValue(field).trim();
  openGesture(() => {
    const isTyping = focused() === field && field.isConnected && (shownValue(field).trim() !== "" || before === "");
    const hasBroken = field.matches("textarea") ? !event.defaultPrevented || shownValue(field).trim() !== before : true;
    return isTyping && hasBroken ? NOTHING : press;
  });
  lineBreakIn = field;
}

function keyInField(event: KeyboardEvent, field: Element): void {
  const { key } = event;
  const isOneLine = field instanceof HTMLInputElement || kindOf(field) === "segment";
  if (key === "Enter" && !isShortcut(event) && !isOneLine) return enterInText(event, field);
  const steps = /^Arrow(?:Up|Down)$/.test(key) && (field.matches("[type=number]") || kindOf(field) !== "text");
  const indents = key === "Tab" && kindOf(field) === "code";
  const edits = isShortcut(event) ? EDITING.test(key) : key === "Backspace" || key === "Delete" || indents;
  if (isCharacter(event) && !isReadOnly(field)) {
    typedByKey = key;
    typingIn(field).edit(key);
  } else if ((edits && !/^v$/i.test(key)) || (steps && isOneLine)) typingIn(field).edit();
  else if (MOVING.test(key) && state.typing?.isIn(field)) state.typing.move();
  else if (key === "Enter") openAs(pressOf(event, field));
  else if (key === "Escape" || (isShortcut(event) && !edits && !SELECTING.test(key) && !MOVING.test(key)))
    openAs(pressOf(event, field, "effect"));
}

function keyOnControl(event: KeyboardEvent, element: Element | null): void {
  const { key } = event;
  const role = element && declaredRole(element);
  const activates = !isShortcut(event) && (key === " " ? role !== "link" : key === "Enter");
  if (element && role && activates && !(key === "Enter" && element.matches("[type=checkbox],[type=radio]")))
    return void openGesture(workReader(element, event));
  if (element && role === "radio" && MOVING.test(key)) {
    let reader: Reader | undefined;
    return void openGesture(() => {
      const now = focused();
      if (now && now !== element && declaredRole(now) === "radio") reader ??= tickReader(now);
      return reader?.(false) ?? NOTHING;
    });
  }
  const scrolls = MOVING.test(key) || key === " ";
  const onlySelects = isShortcut(event) && SELECTING.test(key);
  if (key !== "Tab" && !scrolls && !onlySelects) openAs(pressOf(event, element, "effect"));
}

export function onKeyDown(event: KeyboardEvent): void {
  const { key } = event;
  typedByKey = lineBreakIn = undefined;
  if (SILENT.test(key) || event.isComposing) return;
  // The page may answer this key by emptying the field, or by leaving.
  review();
  forgetHovers();
  const element = focused();
  if (keyInGrid(key, isCharacter(event) || key === "Backspace" || key === "Delete")) return;
  const select = element && closest(element, "select");
  if (select instanceof HTMLSelectElement) {
    if (key !== "Tab") pickingIn(select);
  } else if (element && declaredRole(element) === "slider" && MOVING.test(key)) {
    if (isCurrent(sliding)) return;
    sliding = slideReader(element, element);
    if (sliding) openGesture(sliding);
  } else if (element && keyInList(event, element)) return;
  else if (element && takesText(element)) keyInField(event, element);
  else keyOnControl(event, element);
}

/** A script can raise a trusted `input`, by `execCommand`, but never this. */
export function onBeforeInput(event: InputEvent): void {
  const field = focused();
  const isKeysOwn = (event.data !== null && event.data === typedByKey) || (field !== null && field === lineBreakIn);
  typedByKey = undefined;
  if (!field || isKeysOwn || keyInGrid("", true) || !takesText(field)) return;
  // Enter in a field of one line is announced too, though it changes nothing.
  if (event.inputType === "insertLineBreak" && field instanceof HTMLInputElement) return;
  const isInsertion = event.inputType === "insertText" || event.inputType === "insertFromPaste";
  typingIn(field).edit(isInsertion ? (event.data ?? undefined) : undefined);
}

/** An editor may take a paste or a cut into its own hands, and then no `beforeinput` follows. */
export function onClipboard(): void {
  const field = focused();
  if (field && takesText(field) && !keyInGrid("", true)) typingIn(field).edit(field.matches("input") ? "" : undefined);
}

export function onInput(event: Event): void {
  const [first] = event.composedPath();
  const inner = focused();
  // From outside, a closed shadow root's host stands for all that is in it.
  const field = first instanceof Element && inner && holds(first, inner) && !declaredRole(first) ? inner : first;
  const select = field instanceof Element && closest(field, "select");
  const isBrowsers = !(event instanceof InputEvent) || event.inputType === "insertReplacementText";
  if (select instanceof HTMLSelectElement) pickingIn(select).took();
  else if (field instanceof HTMLInputElement && field.type === "file") onFiles(event, field);
  else if (field instanceof Element && isBrowsers && takesText(field) && !field.matches("[type=range]")) {
    // A picker, a suggestion of the browser's or its autofill.
    typingIn(field).edit();
    state.typing?.took();
  } else if (field instanceof Element && state.typing?.isIn(field) && isCurrent(state.typing.read)) state.typing.took();
  review();
}
