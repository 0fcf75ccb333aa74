// Finds a point of an element that nothing covers.
import { isOnScreen } from "../dom/boxes.ts";
import { isRemover } from "../dom/chips.ts";
import { openModal } from "../dom/layers.ts";
import { MODALS, roleOf } from "../dom/roles.ts";
import { clip } from "../dom/secrets.ts";
import { allAnimations, closest, elementAt, holds, lineage } from "../dom/tree.ts";
import { boxesOfWords } from "../find/text-search.ts";
import { textOf } from "../names/text.ts";
import type { Aim, Point } from "../protocol.ts";
import { canScroll } from "./scroll.ts";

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
  if (text) return `${layer.matches(MODALS) ? "the dialog" : "a layer"} ${JSON.stringify(clip(text, 80))}`;
  const className = layer.classList[0] ? ` class="${layer.classList[0]}"` : "";
  const mark = layer.id ? ` id="${layer.id}"` : className;
  return `a layer, ${clip(`<${layer.localName}${mark}>`, 60)}`;
}

export function isMoving(element: Element): boolean {
  return allAnimations().some(({ effect, playState }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return false;
    const ends = Number.isFinite(Number(effect.getComputedTiming().endTime));
    if (!ends || !holds(effect.target, element) || effect.target.matches(":is(a,button):hover")) return false;
    return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => MOVES.test(property)));
  });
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

/** Columns may be fixed to either side, as bars are to the top and bottom, so each height is tried with another side. */
function sideFor(part: number): ScrollLogicalPosition {
  if (part === 0.5) return "nearest";
  if (part === 0.7) return "center";
  return part < 0.5 ? "end" : "start";
}

function scrollTo(surface: Element, part: number): void {
  surface.scrollIntoView({ block: "center", inline: sideFor(part), behavior: "instant" });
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
      const isSliver = block === undefined && height < Math.min(box.height, 12);
      if (width <= 0 || height <= 0 || isSliver) continue;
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
