// Turns a mouse, a pen or a finger on the picture into input for the page.
import type { MouseEvent, PointerEvent } from "react";
import type { LiveInput } from "../../contract/live.ts";

const BUTTONS = ["left", "middle", "right"] as const;
/** A finger that moves less than this, in the viewer's pixels, taps. */
const TAP_SLOP = 8;
/** A finger that rests this long before it moves drags, where otherwise it would scroll. */
const HOLD_MS = 400;

type Point = { x: number; y: number };
type OnSurface = Pick<MouseEvent, "clientX" | "clientY"> & { currentTarget: Element };

const scaleOf = (surface: Element, pageWidth: number): number => pageWidth / surface.getBoundingClientRect().width;

export function pointOf({ currentTarget, clientX, clientY }: OnSurface, pageWidth: number): Point {
  const { left, top } = currentTarget.getBoundingClientRect();
  const scale = scaleOf(currentTarget, pageWidth);
  return { x: Math.max(0, (clientX - left) * scale), y: Math.max(0, (clientY - top) * scale) };
}

/** A tap comes here too, since a browser reports it as a click. */
export function pressOf(op: "down" | "up", event: MouseEvent, pageWidth: number): LiveInput {
  // The server's Chrome is not on a Mac, whatever the viewer's is.
  const held = { Alt: event.altKey, Control: event.ctrlKey || event.metaKey, Shift: event.shiftKey };
  return {
    type: "mouse",
    op,
    ...pointOf(event, pageWidth),
    button: BUTTONS[event.button],
    count: Math.min(3, event.detail || 1),
    modifiers: (["Alt", "Control", "Shift"] as const).filter((name) => held[name]),
  };
}

/** One finger, from when it is put down until it is lifted. */
export class Swipe {
  readonly #start: Point;
  readonly #startedAt: number;
  #last: Point;
  #does?: "scroll" | "drag";

  constructor(
    event: PointerEvent,
    private readonly pageWidth: number,
  ) {
    this.#start = this.#last = pointOf(event, pageWidth);
    this.#startedAt = event.timeStamp;
  }

  move(event: PointerEvent): LiveInput[] {
    const point = pointOf(event, this.pageWidth);
    const [deltaX, deltaY] = [this.#last.x - point.x, this.#last.y - point.y];
    const begins = this.#does === undefined;
    if (begins && Math.hypot(deltaX, deltaY) < TAP_SLOP * scaleOf(event.currentTarget, this.pageWidth)) return [];
    this.#does ??= event.timeStamp - this.#startedAt > HOLD_MS ? "drag" : "scroll";
    this.#last = point;
    if (this.#does === "scroll") return [{ type: "wheel", ...this.#start, deltaX, deltaY }];
    const move: LiveInput = { type: "mouse", op: "move", ...point };
    return begins ? [{ type: "mouse", op: "down", ...this.#start }, move] : [move];
  }

  end(): LiveInput[] {
    return this.#does === "drag" ? [{ type: "mouse", op: "up", ...this.#last }] : [];
  }
}
