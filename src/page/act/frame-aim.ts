import { frameIds } from "../dom/handles.ts";
import { elementAt, lineage, queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import type { Aim, Point } from "../protocol.ts";
import { isMoving, obstacle } from "./clear-point.ts";
import { guardPress } from "./press-guard.ts";
import { canScroll } from "./scroll.ts";

/** How the ancestors' transforms turn and stretch an element. */
function linearMap(element: HTMLElement): DOMMatrix {
  let map = new DOMMatrix();
  for (const at of lineage(element)) {
    const { transform, rotate } = getComputedStyle(at);
    const turn = /^[-\d.]+deg$/.test(rotate) ? `rotate(${rotate})` : "";
    map = new DOMMatrix(`${turn} ${transform === "none" ? "" : transform}`.trim()).multiply(map);
  }
  // Zoom and `scale` show in the drawn size.
  const drawn = element.getBoundingClientRect();
  const [width, height] = [element.offsetWidth, element.offsetHeight];
  const across = drawn.width / (Math.abs(map.a) * width + Math.abs(map.c) * height);
  const down = drawn.height / (Math.abs(map.b) * width + Math.abs(map.d) * height);
  return new DOMMatrix([
    map.a * across,
    map.b * down,
    map.c * across,
    map.d * down,
    drawn.x + drawn.width / 2,
    drawn.y + drawn.height / 2,
  ]);
}

export function frameElement(frameId: string): HTMLElement | undefined {
  const owner = queryAll("iframe,frame,object,embed").find((element) => frameIds.get(element) === frameId);
  return owner instanceof HTMLElement ? owner : undefined;
}

/** Carries a point from a child frame into this one, and sees that nothing here covers it. */
export function aimThroughFrame(frameId: string, inner: Point, guarded: boolean): Aim {
  const frame = frameElement(frameId);
  if (!frame || !isVisible(frame)) return { state: "hidden" };
  if (isMoving(frame)) return { state: "moving" };
  const style = getComputedStyle(frame);
  const fromMiddle = {
    x: inner.x + frame.clientLeft + Number.parseFloat(style.paddingLeft) - frame.offsetWidth / 2,
    y: inner.y + frame.clientTop + Number.parseFloat(style.paddingTop) - frame.offsetHeight / 2,
  };
  const where = (): Point => {
    const { x, y } = linearMap(frame).transformPoint(fromMiddle);
    return { x, y };
  };
  const centre = (): void => {
    for (const pane of lineage(frame).filter(
      (at) => !at.matches("html") && (canScroll(at, "y") || canScroll(at, "x")),
    )) {
      const { x, y, width, height } = pane.getBoundingClientRect();
      pane.scrollBy({ left: where().x - x - width / 2, top: where().y - y - height / 2, behavior: "instant" });
    }
    scrollBy({ left: where().x - innerWidth / 2, top: where().y - innerHeight / 2, behavior: "instant" });
  };
  const reveal = (): void => frame.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  let cover: Element | null = null;
  for (const move of [undefined, reveal, centre]) {
    move?.();
    const point = where();
    cover = elementAt(point.x, point.y);
    if (cover !== frame) continue;
    // A press that this frame sees has missed the child.
    if (guarded) guardPress(frame, () => false);
    return { state: "ready", point };
  }
  return obstacle(cover ?? undefined);
}
