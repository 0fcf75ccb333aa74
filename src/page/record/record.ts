// Only trusted events are heard, so a page's scripts cannot make up a step.
import { paste } from "../act/editors.ts";
import { kindOf } from "../act/fields.ts";
import { handles } from "../dom/handles.ts";
import { focused } from "../dom/tree.ts";
import { closeGesture, meanwhile, review, reviewSoon } from "./gestures.ts";
import { watchHovering } from "./hovering.ts";
import * as keys from "./keys.ts";
import * as pointer from "./pointer.ts";
import { highlight } from "./pointing.ts";
import { state } from "./state.ts";
import type { MarkKind } from "./types.ts";
import { notePasswordFields } from "./typing.ts";

type Hearers = { [Type in keyof DocumentEventMap]?: (event: DocumentEventMap[Type]) => void };

function afterPress(event: Event): void {
  pointer.swallowIfMarking(event);
  reviewSoon();
}

const HEARERS: Hearers = {
  pointerdown: pointer.onPointerDown,
  pointermove: pointer.onPointerMove,
  pointerover: pointer.onPointerOver,
  pointerup(event) {
    pointer.swallowIfMarking(event);
    pointer.onPointerUp(event);
  },
  mousedown: pointer.swallowIfMarking,
  mouseup: pointer.swallowIfMarking,
  click(event) {
    // A key's click has no count.
    if (event.detail > 0) afterPress(event);
  },
  dblclick: pointer.onDoubleClick,
  dragstart: pointer.onDragStart,
  drop: pointer.onDrop,
  dragend: pointer.onDragEnd,
  keydown: keys.onKeyDown,
  keyup: reviewSoon,
  beforeinput: keys.onBeforeInput,
  paste: keys.onClipboard,
  cut: keys.onClipboard,
  input: keys.onInput,
  copy() {
    meanwhile.copied = getSelection()?.toString().trim();
  },
  wheel() {
    meanwhile.hasScrolled = true;
  },
  scroll() {
    meanwhile.hasScrolled = true;
  },
};

function hear(event: Event): void {
  if (!state.isOn || !event.isTrusted) return;
  Reflect.apply(Reflect.get(HEARERS, event.type), undefined, [event]);
  if (/input|paste|cut|keydown/.test(event.type)) reviewSoon();
}

/** Starts or stops recording. It may be called again at any time, as it must be after `document.open`. */
export function record(isOn: boolean, pointsAt: MarkKind | null = null): void {
  if (isOn) review();
  else closeGesture();
  state.isOn = isOn;
  state.pointsAt = pointsAt ?? undefined;
  if (!isOn) state.picker = state.grid = undefined;
  if (!pointsAt) highlight(undefined);
  notePasswordFields();
  watchHovering(isOn);
  for (const type of Object.keys(HEARERS)) {
    if (isOn) addEventListener(type, hear, true);
    else removeEventListener(type, hear, true);
  }
}

/** A file input that is in no document, as many scripts make, can be heard only by itself. */
export function hearChooser(input: HTMLInputElement): void {
  if (!input.isConnected) input.addEventListener("input", hear);
}

/**
 * A person's paste through the live view, for a code editor, which would indent the same text if it were typed. False
 * if none took it.
 */
export function pasteCode(text: string): boolean {
  const field = focused();
  if (!field || kindOf(field) !== "code") return false;
  if (state.isOn) keys.onClipboard();
  reviewSoon();
  return paste(handles.numberOf(field), text, true);
}

export const endGesture = closeGesture;
