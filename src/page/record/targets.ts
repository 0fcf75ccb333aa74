// From the element under the pointer to the control that a person means by it.
import { kindOf } from "../act/fields.ts";
import { withRole } from "../dom/aria.ts";
import { editorsBySurface } from "../dom/code-editors.ts";
import { isFloating } from "../dom/layers.ts";
import { controlOf, declaredRole, MODALS, roleOf } from "../dom/roles.ts";
import { standInFor } from "../dom/stand-ins.ts";
import { closest, descendantsOf, holds, lineage } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";

const MAX_CLIMB = 8;
const MAX_PARTS = 150;
const MAX_WIDGET_PX = 120;
const BOXES = `input[type=checkbox],input[type=radio],${withRole("checkbox", "radio", "switch")}`;
export const DROPDOWNS = `${withRole("combobox")},[aria-haspopup=listbox],[aria-haspopup=tree]`;

export const takesText = (element: Element): boolean =>
  ["text", "editor", "code", "segment", "picker"].includes(kindOf(element));

/** The control that a press on this element works. Undefined for plain text. */
export function controlFor(hit: Element): Element | undefined {
  const chain = lineage(hit).slice(0, MAX_CLIMB);
  const [, editor] = [...editorsBySurface()].find(([surface]) => holds(surface, hit)) ?? [];
  const declared = chain.find(declaredRole);
  if (declared?.matches("button,a,summary,input,select,textarea,[role=button],[role=link]")) return declared;
  const label = chain.find((at) => at instanceof HTMLLabelElement);
  const labelled = label instanceof HTMLLabelElement ? controlOf(label) : null;
  return editor ?? labelled ?? (declared?.matches(BOXES) ? declared : chain.find(roleOf));
}

/** The checkbox, radio or switch that a press on this element sets. */
export function boxFor(hit: Element, control: Element | undefined): Element | undefined {
  if (control && declaredRole(control)) return kindOf(control) === "choice" ? control : undefined;
  const around = lineage(hit).slice(0, 3);
  const hidden = around.flatMap((at) => descendantsOf(at, 10)).filter((one) => one.matches(BOXES) && !isVisible(one));
  return hidden.find((box) => {
    const drawn = standInFor(box);
    return drawn !== undefined && holds(drawn, hit);
  });
}

/** The few elements of a kind that stand in one small box with this one. */
export function beside(element: Element, isWanted: (one: Element) => boolean, climb = 5): Element[] {
  for (const at of lineage(element).slice(0, climb + 1)) {
    if (at.matches("body,form,tr") || at.getBoundingClientRect().height > MAX_WIDGET_PX) break;
    const found = [at, ...descendantsOf(at, MAX_PARTS)].filter(isWanted);
    if (found.length > 0) return found;
  }
  return [];
}

/** The popup or dialog that an element lies in, apart from any that holds `outside` too. */
export function layerOf(element: Element, outside: Element): Element | undefined {
  return lineage(element).findLast((at) => !holds(at, outside) && (isFloating(at) || at.matches(MODALS)));
}

export const turnsPage = (control: Element): boolean =>
  closest(control, "[rel~=next],[rel~=prev],[class*=paginat i],[class*=pager i],[class*=paging i]") !== undefined ||
  /^\d+$/.test(control.textContent.trim());
