import { STATES, WIDGET_ROLES } from "../hook/channel.ts";
import { ariaOf } from "./aria.ts";
import { hears, isHeard } from "./hook-link.ts";
import { closest, elementsIn, inDrawnOrder, lineage, parentOf, rootOf } from "./tree.ts";

const INPUT_ROLES: Record<string, string> = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  file: "file",
};
const FIELD_ROLES = new Set(["textbox", "combobox", "select", "slider", "spinbutton", "file", "listbox"]);
const CHOICE_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);
const LABELLED = "input:not([type=hidden],[type=button],[type=submit]),select,textarea";
const MAX_LABELS = 5;
const MAX_ICON_PX = 80;
const MAX_CLICKABLE_TEXT = 150;

/** Controls that declare themselves as such. */
export const CONTROLS = [
  "a[href],area[href],button,input:not([type=hidden]),select,textarea,summary",
  "[contenteditable]:not([contenteditable=false])",
  ...WIDGET_ROLES.map((role) => `[role=${role}]`),
  `:state(${STATES.control})`,
].join(",");

export const MODALS = "dialog[open],[aria-modal=true],[role=dialog],[role=alertdialog]";

export function declaredRole(element: Element): string | undefined {
  const given = ariaOf(element, "role");
  if (element instanceof HTMLSelectElement) return "select";
  if (given && WIDGET_ROLES.includes(given)) {
    // An older pattern puts the role on a wrapper round the real field.
    if (given === "combobox" && element.querySelector("input:not([type=hidden],[aria-hidden=true])")) {
      return element.matches("[tabindex]") ? given : undefined;
    }
    return given === "searchbox" ? "textbox" : given;
  }
  if (element instanceof HTMLInputElement) {
    if (element.readOnly && element.ariaHasPopup === "listbox") return "combobox";
    return element.type === "hidden" ? undefined : (INPUT_ROLES[element.type] ?? "textbox");
  }
  const tag = element.localName;
  if (tag === "a" || tag === "area") return element.hasAttribute("href") ? "link" : undefined;
  if (tag === "button" || tag === "summary") return "button";
  if (tag === "textarea") return "textbox";
  return isEditor(element) || hasEditContext(element) ? "textbox" : undefined;
}

export const hasEditContext = (element: Element): boolean =>
  element.localName !== "form" && Boolean(Reflect.get(element, "editContext"));

export function isEditor(element: Element): element is HTMLElement {
  if (element instanceof HTMLBodyElement && document.designMode === "on") return true;
  return element.hasAttribute("contenteditable") && element instanceof HTMLElement && element.isContentEditable;
}

export function holdsControls(element: Element): boolean {
  if (element.querySelector(CONTROLS) || rootOf(element)?.querySelector(CONTROLS)) return true;
  const slots = element.getRootNode() instanceof ShadowRoot ? [element, ...element.querySelectorAll("slot")] : [];
  const slotted = slots.flatMap((slot) => (slot instanceof HTMLSlotElement ? slot.assignedElements() : []));
  return slotted.some((inner) => inner.matches(CONTROLS) || holdsControls(inner));
}

export function isAlike(a: Element, b: Element): boolean {
  const sharesClass = a.className === b.className || [...a.classList].some((name) => b.classList.contains(name));
  return a.localName === b.localName && (sharesClass || a.matches("tr,li") || b.classList.length === 0);
}

/** A list that listens on behalf of its items. */
function delegates(element: Element): boolean {
  const first = element.firstElementChild;
  const second = first?.nextElementSibling;
  if (!first || !second || first.localName !== second.localName) return false;
  const alike = first.matches("li,tr") || (first.classList.length > 0 && first.classList[0] === second.classList[0]);
  return alike && Boolean(first.textContent?.trim());
}

/** A calendar, a grid or a drawing listens on behalf of all that is in it. */
function isSurface(element: Element): boolean {
  if (element instanceof SVGElement)
    return element.querySelectorAll("text,:scope > g").length > 2 || hasBackdrop(element);
  return element.querySelector("tr + tr,th + th,[role=row],[role=gridcell],svg text") !== null;
}

/** A group whose first shape fills the drawing is a layer of it. */
function hasBackdrop(group: SVGElement): boolean {
  const drawing = group.ownerSVGElement?.getBoundingClientRect();
  if (!drawing) return group.querySelector("text") !== null && group.clientHeight > MAX_ICON_PX;
  const { width, height } = group.getBoundingClientRect();
  return group.childElementCount > 1 && height > MAX_ICON_PX && width * height > 0.8 * drawing.width * drawing.height;
}

/** A link with no address, or a label in a drawing, is there to be clicked if anything above it listens. */
function isHeardFromAbove(element: Element): boolean {
  const tag = element.localName;
  if (tag === "a")
    return !element.hasAttribute("name") && element.textContent.trim() !== "" && isHeard(element, "click");
  if (tag !== "text") return false;
  const drawing = lineage(element).filter((at) => at instanceof SVGElement);
  const shapes = elementsIn(parentOf(element)).slice(0, 4);
  return [...drawing, ...shapes].some((at) => hears(at, "click"));
}

/** Whether an element with no role behaves as a button: it listens for clicks, or shows a hand or takes the focus. */
export function looksClickable(element: Element, showsHand: boolean): boolean {
  const parent = parentOf(element);
  const { body } = document;
  if (!parent || element === body || (element instanceof HTMLLabelElement && element.control)) return false;
  const listens = hears(element, "click") || (parent !== body && hears(parent, "click") && delegates(parent));
  const invites =
    showsHand ||
    element.getAttribute("draggable") === "true" ||
    (element.getAttribute("tabindex") === "0" && element.localName !== "td" && !element.role);
  if (!listens && !invites && !isHeardFromAbove(element)) return false;
  if (element.localName === "tr" || element.getAttribute("role") === "row") return hears(element, "click") || showsHand;
  const isDecoration =
    element.ariaHidden === "true" || (!listens && !element.firstChild && element.hasAttribute("tabindex"));
  if (isDecoration && !showsHand) return false;
  const labelsAnother = element.id !== "" && document.querySelector(`[aria-labelledby~="${CSS.escape(element.id)}"]`);
  const holdsListeners = elementsIn(element).filter((child) => hears(child, "click")).length > 1;
  if (labelsAnother) return false;
  const isContainer = holdsListeners || holdsControls(element) || delegates(element) || isSurface(element);
  if (isContainer) return false;
  return showsHand || (element.textContent ?? "").trim().length <= MAX_CLICKABLE_TEXT;
}

export function roleOf(element: Element): string | undefined {
  const declared = declaredRole(element);
  if (declared) return declared;
  const parent = parentOf(element);
  const hand = (at: Element | null): boolean => at !== null && getComputedStyle(at).cursor === "pointer";
  return looksClickable(element, hand(element) && !hand(parent)) ? "clickable" : undefined;
}

export const isField = (role: string): boolean => FIELD_ROLES.has(role);
export const isChoice = (role: string): boolean => CHOICE_ROLES.has(role);

export function isNativeChoice(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
}

export function isDisabled(element: Element): boolean {
  if (ariaOf(element, "aria-disabled") === "true") return true;
  return element.matches(":disabled") || closest(element, "[aria-disabled=true],button:disabled") !== undefined;
}

export function isReadOnly(element: Element): boolean {
  return element.matches("input[readonly],textarea[readonly],[aria-readonly=true],[contenteditable=false]");
}

function declaredLabels(element: Element): HTMLLabelElement[] {
  const labels = "labels" in element && element.labels instanceof NodeList ? element.labels.values() : [].values();
  return labels
    .filter((label) => label instanceof HTMLLabelElement)
    .take(MAX_LABELS)
    .toArray();
}

function fieldBeside(label: Element, holder: Element, side: "nextNode" | "previousNode"): Element | undefined {
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_ELEMENT);
  walker.currentNode = label;
  for (let at = walker[side](); at; at = walker[side]()) if (at instanceof Element && at.matches(LABELLED)) return at;
  return undefined;
}

/** Where markup was copied with its ids, several labels point at the first field. Each means the one beside it. */
export function controlOf(label: HTMLLabelElement): Element | null {
  const { control } = label;
  const [first, second] = control && !label.contains(control) ? declaredLabels(control) : [];
  const holder = second && lineage(label).find((at) => at.querySelector(LABELLED));
  if (!control || !first || !holder) return control;
  const beside = fieldBeside(label, holder, inDrawnOrder(first, control) < 0 ? "nextNode" : "previousNode");
  return beside && !beside.ariaLabel && declaredLabels(beside).length === 0 ? beside : control;
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  const declared = declaredLabels(element);
  return declared.length < 2 ? declared : declared.filter((label) => controlOf(label) === element);
}
