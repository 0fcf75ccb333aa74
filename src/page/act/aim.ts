import { CELLS } from "../dom/cells.ts";
import { elementOf, frameIds } from "../dom/handles.ts";
import { CONTROLS, declaredRole, isDisabled, isNativeChoice, labelsOf } from "../dom/roles.ts";
import { standInFor } from "../dom/stand-ins.ts";
import { closest, holds, lineage, referencedBy } from "../dom/tree.ts";
import { changesOnHover, hoverTrigger, isVisible } from "../dom/visibility.ts";
import { HEADINGS } from "../names/nearby.ts";
import type { Aim, Handle, Purpose } from "../protocol.ts";
import { clearPoint, isMoving, obstacle } from "./clear-point.ts";
import { guardPress } from "./press-guard.ts";
import { begin, nextFrame } from "./settle.ts";

/** Whether a press on `hit` goes to the element, and to no other control that it holds. */
function receives(element: Element, hit: Element | null): boolean {
  if (!hit) return false;
  const control = closest(hit, CONTROLS);
  const isOnInnerControl = control && control !== element && holds(element, control);
  if (holds(element, hit)) return !isOnInnerControl || declaredRole(element) === "combobox";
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
  if (!drawnOver || !widget || widget === document.body) return false;
  const isOnOtherControl = control && control !== widget;
  return !isOnOtherControl && holds(widget, hit) && hit.clientHeight < 80;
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

/** The element itself, or what is drawn in its place. Undefined if nothing of it shows. */
function surfaceToPress(element: Element): Element | undefined {
  const isShown = isVisible(element) || element instanceof HTMLAreaElement;
  const box = element.getBoundingClientRect();
  const isTiny = box.width < 4 || box.height < 4;
  if (isShown && !isTiny) return element;
  return standInFor(element) ?? (isShown && !isNativeChoice(element) ? element : undefined);
}

/** For a hidden element: where the pointer would bring it into sight. */
function aimAtTrigger(element: Element): Aim {
  const trigger = hoverTrigger(element);
  if (!trigger) return obstacle(undefined);
  const point = clearPoint(trigger, (hit) => hit !== null && holds(trigger, hit));
  return point && "x" in point ? { state: "hover", point } : obstacle(point);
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
  const onlyPoints = purpose === "hover" || purpose === "drop";
  if (!onlyPoints && isDisabled(element)) return { state: "disabled" };
  const surface = surfaceToPress(element);
  if (!surface) return aimAtTrigger(element);
  if (isMoving(surface)) return { state: "moving" };
  const wrapsElement = (): boolean => surface !== element && holds(surface, element);
  const accepts = (hit: Element | null): boolean => {
    if (onlyPoints && hit && holds(surface, hit)) return true;
    return (wrapsElement() && receives(surface, hit)) || receives(element, hit);
  };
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
  const hasBeenHovered = visited.has(surface) || surface.matches(":hover");
  if (guarded && !hasBeenHovered && changesOnHover(surface)) {
    visited.add(surface);
    setTimeout(() => visited.delete(surface), 1000);
    return { state: "changes on hover", point };
  }
  if (purpose !== "drop") begin();
  if (guarded && !frameIds.has(element)) guardPress(surface, accepts);
  return { state: "ready", point };
}

/** Waits for an element that has changed under the pointer. A picture that is swapped has no size until it has come. */
export async function awaitRedraw(handle: Handle): Promise<void> {
  const element = elementOf(handle);
  const pictures = /url\("(.*)"\)/.exec(getComputedStyle(element).content);
  if (pictures)
    await Object.assign(new Image(), { src: pictures[1] })
      .decode()
      .catch(() => undefined);
  await nextFrame();
}
