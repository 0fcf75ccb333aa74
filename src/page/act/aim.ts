import { isOnScreen } from "../dom/boxes.ts";
import { CELLS } from "../dom/cells.ts";
import { isRemover } from "../dom/chips.ts";
import { elementOf, frameIds } from "../dom/handles.ts";
import { openModal } from "../dom/layers.ts";
import { CONTROLS, declaredRole, isDisabled, isNativeChoice, labelsOf, MODALS, roleOf } from "../dom/roles.ts";
import { clip } from "../dom/secrets.ts";
import { standInFor } from "../dom/stand-ins.ts";
import { allAnimations, closest, elementAt, holds, lineage, queryAll, referencedBy } from "../dom/tree.ts";
import { changesOnHover, hoverTrigger, isVisible } from "../dom/visibility.ts";
import { boxesOfWords } from "../find/text-search.ts";
import { HEADINGS } from "../names/nearby.ts";
import { textOf } from "../names/text.ts";
import type { Aim, Handle, Point, Purpose } from "../protocol.ts";
import { guardPress } from "./press-guard.ts";
import { canScroll } from "./scroll.ts";
import { begin, nextFrame } from "./settle.ts";

const SPOTS: [number, number][] = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.06, 0.1],
  [0.94, 0.9],
];
/** Heights of the viewport to try, for a place between whatever bars are fixed to its edges. */
const SCROLLS = [0.5, 0.7, 0.3, 0.85, 0.15, 0.97];
const MOVES = /^(transform|translate|scale|left|top|right|bottom|margin.*|height|maxHeight)$/;

/** A drawn shape may fill little of its box, so a mesh of points is tried too. */
function spotsOn(surface: Element): [number, number][] {
  if (!(surface instanceof SVGElement)) return SPOTS;
  const parts = Array.from({ length: 20 }, (_, at) => (at + 0.5) / 20);
  return [...SPOTS, ...parts.flatMap((down) => parts.map((across): [number, number] => [across, down]))];
}

function coverText(cover: Element): string {
  const floats = (at: Element): boolean => /fixed|sticky|absolute/.test(getComputedStyle(at).position);
  const layer = closest(cover, MODALS) ?? lineage(cover).find(floats) ?? cover;
  const text = layer.ariaLabel ?? layer.getAttribute("title") ?? textOf(layer);
  const tag = `<${layer.localName}${layer.id ? ` id="${layer.id}"` : layer.classList[0] ? ` class="${layer.classList[0]}"` : ""}>`;
  return text
    ? `${layer.matches(MODALS) ? "the dialog" : "a layer"} ${JSON.stringify(clip(text, 80))}`
    : `a layer, ${clip(tag, 60)}`;
}

function isMoving(element: Element): boolean {
  return allAnimations().some(({ effect, playState }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return false;
    const ends = Number.isFinite(Number(effect.getComputedTiming().endTime));
    if (!ends || !holds(effect.target, element) || effect.target.matches(":is(a,button):hover")) return false;
    return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => MOVES.test(property)));
  });
}

/** Whether a press on `hit` goes to the element, and to no other control that it holds. */
function receives(element: Element, hit: Element | null): boolean {
  if (!hit) return false;
  const control = closest(hit, CONTROLS);
  if (holds(element, hit))
    return !control || control === element || !holds(element, control) || declaredRole(element) === "combobox";
  if (labelsOf(element).some((label) => holds(label, hit) && (!control || holds(control, label)))) return true;
  // A label in a drawing lets the press through to the shape that it is drawn on.
  const isInDrawing =
    element instanceof SVGElement && hit instanceof SVGElement && hit.ownerSVGElement === element.ownerSVGElement;
  if (getComputedStyle(element).pointerEvents === "none" && !declaredRole(element))
    return isInDrawing || holds(hit, element);
  // A widget may draw its own box or placeholder over the real input.
  const widget = isNativeChoice(element)
    ? lineage(element)[1]
    : (closest(lineage(element)[1] ?? element, "[role=combobox]") ?? lineage(element)[2]);
  const drawnOver = isNativeChoice(element) || declaredRole(element) === "combobox";
  return (
    drawnOver &&
    (!control || control === widget) &&
    widget !== undefined &&
    widget !== document.body &&
    holds(widget, hit) &&
    hit.clientHeight < 80
  );
}

function boxesOf(surface: Element): DOMRect[] {
  if (surface instanceof HTMLAreaElement) return [areaBox(surface)];
  const contents = new Range();
  contents.selectNodeContents(surface);
  const own = [...surface.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  return (own.length > 0 ? own : [...contents.getClientRects()]).slice(0, 4);
}

function areaBox(area: HTMLAreaElement): DOMRect {
  const image =
    document.querySelector(`img[usemap="#${CSS.escape(area.closest("map")?.name ?? "")}"]`)?.getBoundingClientRect() ??
    new DOMRect();
  const numbers = area.coords
    .split(",")
    .map(Number)
    .slice(0, area.shape === "circle" ? 2 : undefined);
  const middle = (axis: number): number =>
    numbers.filter((_, at) => at % 2 === axis).reduce((sum, n) => sum + n, 0) / (numbers.length / 2);
  return new DOMRect(image.x + middle(0) - 1, image.y + middle(1) - 1, 2, 2);
}

function scrollTo(surface: Element, part: number): void {
  // Columns may be fixed to either side, as bars are to the top and bottom.
  const inline = part === 0.5 ? "nearest" : part === 0.7 ? "center" : part < 0.5 ? "end" : "start";
  surface.scrollIntoView({ block: "center", inline, behavior: "instant" });
  if (part === 0.5) return;
  const pane = lineage(surface)
    .slice(1)
    .find((at) => canScroll(at, "y"));
  pane?.scrollBy({ top: (0.5 - part) * Math.min(pane.clientHeight, innerHeight), behavior: "instant" });
}

/** Whether a press on `hit` may go to something in the surface that acts for itself, such as a chip's cross. */
function isOnInnerControl(surface: Element, hit: Element | null): boolean {
  const chain = hit ? lineage(hit) : [];
  const inner = chain.slice(0, Math.max(0, chain.indexOf(surface)));
  return inner.some((at) => isRemover(at) || (roleOf(at) === "clickable" && at.textContent !== surface.textContent));
}

/**
 * A point of `surface` that passes `accepts`, scrolling if need be; otherwise what was in the way. `words` are the
 * part of it to aim at.
 */
export function clearPoint(
  surface: Element,
  accepts: (hit: Element | null) => boolean,
  words?: string,
): Point | Element | undefined {
  let cover: Element | undefined;
  for (const block of [undefined, ...SCROLLS]) {
    if (block !== undefined) scrollTo(surface, block);
    const ofWords = words ? boxesOfWords(surface, words) : [];
    if (block !== undefined && ofWords[0] && !isOnScreen(ofWords[0]))
      scrollBy({ top: ofWords[0].top - innerHeight / 2, behavior: "instant" });
    let secondBest: Point | undefined;
    for (const box of words && ofWords.length > 0 ? boxesOfWords(surface, words) : boxesOf(surface)) {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
      // A sliver at the screen's edge is no place to press while scrolling can show more.
      if (width <= 0 || height <= 0 || (block === undefined && height < Math.min(box.height, 12))) continue;
      for (const [across, down] of spotsOn(surface)) {
        const point = { x: left + width * across, y: top + height * down };
        const hit = elementAt(point.x, point.y);
        if (accepts(hit)) {
          if (!isOnInnerControl(surface, hit)) return point;
          secondBest ??= point;
        } else if (block === 0.5) cover ??= hit ?? undefined;
      }
    }
    if (secondBest) return secondBest;
  }
  return cover;
}

export function obstacle(cover: Element | undefined): Aim {
  const by = cover && cover !== document.documentElement ? cover : openModal();
  return by ? { state: "obscured", by: coverText(by) } : { state: "hidden" };
}

/** Dropping on a column's heading means its list, and dropping on a day's number means its cell. */
function dropZone(element: Element): Element {
  const cell = closest(element, CELLS);
  if (cell && referencedBy(cell, "aria-labelledby").includes(element)) return cell;
  const zone = element.parentElement;
  const titles =
    zone?.firstElementChild === element &&
    zone.childElementCount > 1 &&
    element.matches(`${HEADINGS},header,[class*=title],[class*=head]`);
  return titles && zone !== document.body ? zone : element;
}

/** The elements that the pointer has been sent ahead to. Once is enough. */
const visited = new WeakSet<Element>();

/**
 * Brings an element into reach. If it is ready to be pressed, the action begins and the press is guarded. `name` is
 * what it was found by: where that is only a part of a text or a row, the press goes to those words.
 */
export function aim(handle: Handle, purpose: Purpose, guarded: boolean, name?: string): Aim {
  const named = elementOf(handle);
  const element = purpose === "drop" ? dropZone(named) : named;
  if (purpose !== "hover" && purpose !== "drop" && isDisabled(element)) return { state: "disabled" };
  const isShown = isVisible(element) || element instanceof HTMLAreaElement;
  const isTiny = element.getBoundingClientRect().width < 4 || element.getBoundingClientRect().height < 4;
  const surface =
    isShown && !isTiny ? element : (standInFor(element) ?? (isShown && !isNativeChoice(element) ? element : undefined));
  if (!surface) {
    const trigger = hoverTrigger(element);
    const point =
      trigger && clearPoint(trigger, (hit) => hit !== null && holds(trigger, hit) && !trigger.matches("body"));
    return point && "x" in point ? { state: "hover", point } : obstacle(point);
  }
  if (isMoving(surface)) return { state: "moving" };
  const accepts = (hit: Element | null): boolean =>
    (purpose === "drop" || purpose === "hover" ? hit !== null && holds(surface, hit) : false) ||
    (surface !== element && holds(surface, element) && receives(surface, hit)) ||
    receives(element, hit);
  const isOneControl = declaredRole(element) !== undefined && !element.matches("[role=treeitem]");
  const words = isOneControl || purpose === "drop" ? undefined : name;
  let point = clearPoint(surface, accepts, words);
  if (words && point instanceof Element) point = clearPoint(surface, accepts);
  const label = point instanceof Element ? labelsOf(element).find(isVisible) : undefined;
  if (label && isNativeChoice(element)) point = clearPoint(label, accepts);
  // What is being dragged may itself lie over the place where it is to go.
  if (point instanceof Element && purpose === "drop") point = clearPoint(surface, () => true);
  const switchedOff =
    point instanceof Element &&
    point !== document.documentElement &&
    holds(point, element) &&
    getComputedStyle(element).pointerEvents === "none";
  if (switchedOff) return { state: "disabled" };
  if (!point || point instanceof Element) return obstacle(point);
  if (guarded && !visited.has(surface) && !surface.matches(":hover") && changesOnHover(surface)) {
    visited.add(surface);
    setTimeout(() => visited.delete(surface), 1000);
    return { state: "restless", point };
  }
  if (purpose !== "drop") begin();
  if (guarded && !frameIds.has(element)) guardPress(surface, accepts);
  return { state: "ready", point };
}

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

/** Waits for an element that has changed under the pointer. A picture that is swapped has no size until it has come. */
export async function comeToRest(handle: Handle): Promise<void> {
  const element = elementOf(handle);
  const pictures = /url\("(.*)"\)/.exec(getComputedStyle(element).content);
  if (pictures)
    await Object.assign(new Image(), { src: pictures[1] })
      .decode()
      .catch(() => undefined);
  await nextFrame();
}
