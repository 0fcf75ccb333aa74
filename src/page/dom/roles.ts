import { hears } from "./hook-link.ts";
import { closest, elementsIn, inDrawnOrder, lineage, parentOf, rootOf } from "./tree.ts";
import { isVisible } from "./visibility.ts";

const WIDGET_ROLES = [
  ...["button", "link", "checkbox", "radio", "switch", "tab", "option", "treeitem", "slider", "spinbutton"],
  ...["menuitem", "menuitemcheckbox", "menuitemradio", "textbox", "searchbox", "combobox"],
];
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
const MAX_CLICKABLE_TEXT = 150;

/** Controls that declare themselves as such. */
export const CONTROLS = [
  "a[href],area[href],button,input:not([type=hidden]),select,textarea,summary",
  "[contenteditable]:not([contenteditable=false])",
  ...WIDGET_ROLES.map((role) => `[role=${role}]`),
].join(",");

export const MODALS = "dialog[open],[aria-modal=true],[role=dialog],[role=alertdialog]";

export function declaredRole(element: Element): string | undefined {
  const given = element.getAttribute("role");
  if (element instanceof HTMLSelectElement) return "select";
  if (given && WIDGET_ROLES.includes(given)) {
    // An older pattern puts the role on a wrapper round the real field.
    if (given === "combobox" && element.querySelector("input:not([type=hidden],[aria-hidden=true])")) {
      return element.matches("[tabindex]") ? given : undefined;
    }
    return given === "searchbox" ? "textbox" : given;
  }
  if (element instanceof HTMLInputElement) {
    return element.type === "hidden" ? undefined : (INPUT_ROLES[element.type] ?? "textbox");
  }
  const tag = element.localName;
  if (tag === "a" || tag === "area") return element.hasAttribute("href") ? "link" : undefined;
  if (tag === "button" || tag === "summary") return "button";
  if (tag === "textarea") return "textbox";
  return isEditor(element) ? "textbox" : undefined;
}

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
  if (!listens && !invites) return false;
  if (element.localName === "tr" || element.getAttribute("role") === "row") return hears(element, "click") || showsHand;
  const isScenery =
    element.ariaHidden === "true" || (!listens && !element.firstChild && element.hasAttribute("tabindex"));
  if (isScenery && !showsHand) return false;
  const labelsAnother = element.id !== "" && document.querySelector(`[aria-labelledby~="${CSS.escape(element.id)}"]`);
  const holdsListeners = elementsIn(element).filter((child) => hears(child, "click")).length > 1;
  if (labelsAnother || holdsListeners || holdsControls(element) || delegates(element)) return false;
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

export function isChecked(element: Element): boolean {
  if (isNativeChoice(element)) return element.checked;
  return ["aria-checked", "aria-pressed", "aria-selected"].some((name) => element.getAttribute(name) === "true");
}

export function isDisabled(element: Element): boolean {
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

/** What a person sees and clicks in place of a native input that the page has hidden in order to style it. */
export function standInFor(input: Element): Element | undefined {
  const isDropdown = input.matches("input[role=combobox]");
  if (!isDropdown && !isNativeChoice(input) && !input.matches("input[type=file],input[type=range],select"))
    return undefined;
  if (input.getAttribute("aria-hidden") === "true" && input.getAttribute("tabindex") === "-1") return undefined;
  // A dropdown that cannot be typed into keeps an unseen input for the focus.
  if (isDropdown) {
    const holder = lineage(input)
      .slice(1, 4)
      .find((at) => at.clientWidth > 20 && at.clientHeight > 10);
    return holder && input.checkVisibility({ visibilityProperty: true }) && isVisible(holder) ? holder : undefined;
  }
  const [, parent] = lineage(input);
  const box = input.getBoundingClientRect();
  const glassy =
    box.width > 3 && box.height > 3 && box.right > 0 && input.checkVisibility({ visibilityProperty: true });
  if (glassy && parent && isVisible(parent)) return input;
  return input instanceof HTMLSelectElement ? undefined : labelsOf(input).find(isVisible);
}
