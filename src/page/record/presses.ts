// What a press of the pointer, or of Enter or Space on a control, means by itself.
import { isHeard } from "../dom/hook-link.ts";
import { declaredRole, holdsControls, isDisabled, isField } from "../dom/roles.ts";
import { tickOf } from "../dom/ticks.ts";
import { lineage } from "../dom/tree.ts";
import { aimAt } from "./aiming.ts";
import type { Meaning, Reader } from "./gestures.ts";
import { turnsPage } from "./targets.ts";
import type { Deed } from "./types.ts";

const MAX_TEXT = 150;
const BUTTONS = [undefined, "middle", "right"] as const;
const MODIFIERS = ["Alt", "Control", "Meta", "Shift"] as const;

const looksOf = (element: Element): string =>
  lineage(element)
    .slice(0, 3)
    .map((at) => `${at.getAttribute("class")} ${at.ariaSelected} ${at.ariaExpanded}`)
    .join();

export function clickOn(hit: Element, control: Element | undefined, event: MouseEvent | KeyboardEvent): Deed {
  const element = control ?? hit;
  const held = MODIFIERS.filter((key) => event.getModifierState(key));
  const button = event instanceof MouseEvent ? BUTTONS[event.button] : undefined;
  const aim = aimAt(element, "click");
  const isWholeRow = !declaredRole(element) && (aim.target?.row?.texts.length ?? 0) > 1;
  return {
    ...aim,
    action: { type: "click", button, modifiers: held.length > 0 ? held : undefined },
    needs: button === "right" ? "effect" : undefined,
    isWholeRow: isWholeRow && (!control || aim.target?.row?.texts.every((text) => element.textContent.includes(text))),
    turnsPage: turnsPage(element),
    problem: hit.matches("canvas")
      ? "It is a press on a drawing, where only the position tells what is meant."
      : undefined,
  };
}

/**
 * A press on a field only puts the caret there. One on plain text is a step only if something came of it, and leaving a
 * field that was typed into sets things off too.
 */
export function clickReader(hit: Element, control: Element | undefined, click: Deed, leavesField: boolean): Reader {
  const role = control && declaredRole(control);
  if (control && (isDisabled(control) || (role && isField(role)))) return () => ({ deeds: [] });
  if (control || click.problem) return () => ({ deeds: [click] });
  const isBackground = hit.matches("html,body") || holdsControls(hit) || hit.textContent.length > MAX_TEXT;
  const looks = looksOf(hit);
  const isHeardOf = isHeard(hit, "click") || isHeard(hit, "doubleClick");
  return (): Meaning => {
    if (isBackground || leavesField || !isHeardOf) return { deeds: [{ ...click, needs: "away" }] };
    return { deeds: [{ ...click, needs: looksOf(hit) === looks ? "effect" : undefined }] };
  };
}

export function tickReader(box: Element): Reader {
  const aim = aimAt(box, "check");
  const before = tickOf(box);
  const isRadio = /radio/.test(declaredRole(box) ?? "");
  const isRequired = !isRadio && box.matches("[required],[aria-required=true]");
  return () => {
    // A box that its page has drawn anew was taken.
    const now = box.isConnected ? tickOf(box) : isRadio || before !== true;
    if (isDisabled(box) || (isRadio ? now !== true : now === before)) return { deeds: [] };
    return { deeds: [{ ...aim, isRequired, action: { type: "check", checked: now === true } }] };
  };
}
