import { editableCell } from "../dom/cells.ts";
import { declaredRole } from "../dom/roles.ts";
import { closest, elementAt, holds } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { Drag, slideReader } from "./dragging.ts";
import { uploadTo } from "./fields.ts";
import {
  closeGesture,
  comingId,
  isCurrent,
  NOTHING,
  openGesture,
  type Reader,
  review,
  reviewSoon,
} from "./gestures.ts";
import { forgetHovers, hoversBefore, noteHover } from "./hovering.ts";
import { dropdownAround } from "./picking.ts";
import { highlight, markAt } from "./pointing.ts";
import { clickOn, clickReader, tickReader } from "./presses.ts";
import { followPicker, pickingIn, state } from "./state.ts";
import { boxFor, controlFor, takesText } from "./targets.ts";
import type { Deed } from "./types.ts";
import { notePasswordFields } from "./typing.ts";

/** The press that is under way, or was the last. */
let press: { id: number; element: Element; drag?: Drag; isHeld: boolean; isDouble?: boolean } | undefined;
/** The rest of a press that marked something is kept from the page too. */
let isSwallowing = false;

const pointOf = ({ clientX, clientY }: MouseEvent) => ({ x: clientX, y: clientY });

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function swallowIfMarking(event: Event): void {
  if (isSwallowing) swallow(event);
}

/** The meaning of working a control, by the pointer or by a key. It also keeps the picker and the grid up to date. */
export function workReader(hit: Element, event: MouseEvent | KeyboardEvent): Reader {
  const leavesField = isCurrent(state.typing?.read);
  closeGesture();
  notePasswordFields();
  const control = controlFor(hit);
  const hovers = hoversBefore(control ?? hit);
  forgetHovers();
  const click = clickOn(hit, control, event);
  const picked = state.picker?.press(hit, control, { deeds: [...hovers, click] });
  if (picked) return picked;

  const box = boxFor(hit, control);
  const dropdown = box ? undefined : dropdownAround(hit, control);
  const earlier = state.picker;
  followPicker(hit, box ? undefined : (dropdown ?? control));
  const opening = dropdown && state.picker !== earlier ? state.picker?.press(hit, control, NOTHING) : undefined;
  const isInEditor = state.grid?.edit?.isOpen && control !== undefined && takesText(control);
  const cell = control && declaredRole(control) ? undefined : editableCell(hit);
  const isSameCell = state.grid?.since !== undefined && cell === state.grid.cell;
  if (!isInEditor && !isSameCell) state.grid = cell && { cell, since: comingId() };
  state.pressed = { control: control ?? hit, id: comingId() };

  const own = box ? tickReader(box) : (opening ?? slideReader(hit, control));
  const reader = own ?? clickReader(hit, control, click, leavesField);
  return (isLast) => {
    const meaning = reader(isLast);
    return meaning.deeds.length > 0 ? { ...meaning, deeds: [...hovers, ...meaning.deeds] } : meaning;
  };
}

export function onPointerDown(event: PointerEvent): void {
  const hit = elementAt(event.clientX, event.clientY);
  isSwallowing = state.pointsAt !== undefined;
  if (!hit) return;
  if (state.pointsAt) {
    const mark = markAt(state.pointsAt, hit, pointOf(event));
    swallow(event);
    if (mark.kind === "list" ? !mark.list : !mark.text) return;
    state.pointsAt = undefined;
    highlight(undefined);
    return void openGesture(() => ({ deeds: [], mark }));
  }
  const select = closest(hit, "select");
  if (select instanceof HTMLSelectElement) return void pickingIn(select);

  const reader = workReader(hit, event);
  const [first] = reader(false).deeds.slice(-1);
  const control = controlFor(hit);
  const mayDrag = first?.action.type === "click" && event.button === 0 && !(control && takesText(control));
  const drag = mayDrag ? new Drag(hit, pointOf(event)) : undefined;
  const earlier = press;
  const own: NonNullable<typeof press> = { id: comingId(), element: control ?? hit, drag, isHeld: true };
  press = own;
  openGesture((isLast) => {
    const meaning = drag?.meaning ?? reader(isLast);
    return own.isDouble && earlier ? (doubled(meaning.deeds, own.element, earlier.id) ?? meaning) : meaning;
  });
}

/** Two presses on a button are two clicks, but a form or a link is meant once. */
function doubled(deeds: Deed[], element: Element, since: number): ReturnType<Reader> | undefined {
  const click = deeds.at(-1);
  if (click?.action.type !== "click") return undefined;
  if (element.matches("a[href],[type=submit],form button:not([type])")) return NOTHING;
  if (declaredRole(element) === "button") return undefined;
  return { since, deeds: [{ ...click, action: { ...click.action, count: 2 } }] };
}

export function onDoubleClick(): void {
  if (press) press.isDouble = true;
  review();
}

export function onPointerMove(event: PointerEvent): void {
  if (press?.isHeld && event.buttons > 0) press.drag?.move();
}

export function onPointerOver(event: PointerEvent): void {
  const element = elementAt(event.clientX, event.clientY) ?? undefined;
  if (state.pointsAt) highlight(element);
  else if (element && event.buttons === 0 && !(press && holds(press.element, element))) noteHover(element);
}

export function onPointerUp(event: PointerEvent): void {
  if (press?.isHeld) {
    press.isHeld = false;
    // A hand that slips within a button has still clicked it.
    const under = elementAt(event.clientX, event.clientY);
    const hasSlipped = under && holds(press.element, under) && press.element.matches("button,a[href],input,summary");
    if (!hasSlipped && press.drag?.drop(pointOf(event))) state.grid = undefined;
  }
  review();
  reviewSoon();
}

export function onDragStart(): void {
  press?.drag?.move(true);
}

export function onDragEnd(): void {
  press?.drag?.cancel();
  review();
}

export function onDrop(event: DragEvent): void {
  const hit = elementAt(event.clientX, event.clientY);
  const isFromOutside = !press?.isHeld;
  if (hit && isFromOutside) {
    const deeds = uploadTo(controlFor(hit) ?? hit, event.dataTransfer?.files);
    return void openGesture(() => ({ deeds }));
  }
  press?.drag?.drop(pointOf(event));
  if (press) press.isHeld = false;
  review();
}

const chosenFor = new WeakSet<Event>();

/** Files were chosen for an input. The step is on whatever was pressed to open the chooser. */
export function onFiles(event: Event, input: HTMLInputElement): void {
  if (chosenFor.has(event)) return;
  chosenFor.add(event);
  const { pressed } = state;
  const wasOpened = pressed?.id === comingId() - 1 && pressed.control.isConnected;
  const byPress = wasOpened && !isVisible(input) ? uploadTo(pressed.control, input.files) : [];
  const deeds = byPress[0]?.target?.locators.length ? byPress : uploadTo(input, input.files);
  openGesture(() => ({ deeds, since: wasOpened ? pressed.id : undefined }));
}
