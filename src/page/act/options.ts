import { elementOf, handles } from "../dom/handles.ts";
import { isHeard } from "../dom/hook-link.ts";
import { declaredRole, isChecked, isDisabled, MODALS, roleOf, standInFor } from "../dom/roles.ts";
import {
  allRoots,
  closest,
  elementsIn,
  focused,
  holds,
  inDrawnOrder,
  lineage,
  queryAll,
  referencedBy,
} from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { backingSelect, namingOf } from "../names/names.ts";
import { HEADINGS } from "../names/nearby.ts";
import { hasWords, textOf, tidy } from "../names/text.ts";
import type { Handle } from "../protocol.ts";
import { shownValue } from "../view/control-text.ts";
import { announceChange } from "./fields.ts";
import { canScroll } from "./scroll.ts";

const OPTIONS = "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]";
const RADIOS = "input[type=radio],[role=radio]";
/** Opening one of these would send a form or leave the page. */
const NEVER_A_DROPDOWN = `:is(form button:not([type]),[type=submit],a[href]:not([href^="#"],[href^=javascript])):not([aria-haspopup],[aria-expanded],[role=combobox])`;
const MAX_OPTIONS = 2000;

export interface Option {
  handle: Handle;
  label: string;
  /** Its parts, where it has several: a name and a description, or a label and a value. */
  aliases: string[];
  selected: boolean;
  disabled: boolean;
}

export interface Choices {
  /** `inline` options are always on show, as in a radio group; a `popup` must be opened. */
  kind: "native" | "suggested" | "inline" | "popup";
  multiple: boolean;
  options: Option[];
  /** The native select, which may be hidden behind the widget. */
  select?: Handle;
  /** A box that filters the options. */
  search?: Handle;
  scroller?: Handle;
  /** What the widget now shows. */
  shown: string;
  /** It is a field, which must show the choice, rather than a menu. */
  holdsValue: boolean;
}

let opening:
  | { before: Set<Element>; changed: Set<Element>; observer: MutationObserver; hasRoles?: boolean }
  | undefined;

const wrappersOf = (widget: Element): Element[] =>
  lineage(widget)
    .slice(0, 3)
    .filter((at) => !at.matches("body,html,form,main"));

/** Notes what is on show before a dropdown opens, so that what appears afterwards can be taken for its list. */
export function watchForOptions(handle: Handle): void {
  const widget = elementOf(handle);
  opening?.observer.disconnect();
  const changed = new Set<Element>();
  const observer = new MutationObserver((records) => {
    for (const record of records) {
      for (const node of record.type === "childList" ? record.addedNodes : [record.target])
        if (node instanceof Element) changed.add(node);
    }
  });
  for (const root of allRoots())
    observer.observe(root, { subtree: true, childList: true, attributeFilter: ["style", "class", "hidden", "open"] });
  const onShow = widget.ariaExpanded === "true" ? [] : [...queryAll(OPTIONS), ...wrappersOf(widget).flatMap(linesIn)];
  opening = { before: new Set(onShow.filter(isVisible)), changed, observer };
  setTimeout(() => observer.disconnect(), 60_000);
}

function optionOf(element: Element): Option {
  const native = element instanceof HTMLOptionElement;
  const radio = element.matches(RADIOS);
  const parts = [...element.querySelectorAll("div,p,small,span")]
    .slice(0, 4)
    .filter((part) => !part.previousSibling?.textContent?.trim() && getComputedStyle(part).display !== "inline");
  return {
    handle: handles.numberOf(element),
    label: native
      ? tidy(element.label || element.value)
      : radio
        ? namingOf(element).name
        : textOf(element) || (element.ariaLabel ?? ""),
    aliases: native ? [element.value] : parts.map((part) => textOf(part)),
    selected: native ? element.selected : isChecked(element),
    disabled: isDisabled(element),
  };
}

/** In a list with no roles, each line of text is an option. */
function linesIn(element: Element): Element[] {
  if (!hasWords(element.textContent ?? "") || element.matches("script,style,select") || !element.checkVisibility())
    return [];
  const blocks = elementsIn(element).some(
    (child) => getComputedStyle(child).display !== "inline" && hasWords(child.textContent ?? ""),
  );
  return blocks && !(element.localName === "li" && !element.querySelector("li"))
    ? elementsIn(element).flatMap(linesIn)
    : [element];
}

function popupOptions(widget: Element): Element[] {
  const owners = [widget, ...lineage(widget).slice(1, 3), focused() ?? widget];
  const lists = owners.flatMap((owner) => [
    ...referencedBy(owner, "aria-controls"),
    ...referencedBy(owner, "aria-owns"),
  ]);
  const declared = queryAll(OPTIONS)
    .slice(0, MAX_OPTIONS)
    .filter((option) => !option.querySelector(OPTIONS) && !holds(widget, option) && isVisible(option));
  const owned = declared.filter((option) => lists.some((list) => holds(list, option)));
  const fresh = declared.filter((option) => !opening?.before.has(option));
  if (opening && owned.length + fresh.length > 0) opening.hasRoles = true;
  if (opening?.hasRoles) return owned.length > 0 ? owned : fresh;

  const floating = (element: Element): boolean => /absolute|fixed/.test(getComputedStyle(element).position);
  const beside = wrappersOf(widget).flatMap((wrapper) =>
    elementsIn(wrapper).filter((child) => floating(child) || (opening?.changed.has(wrapper) && child.matches("ul"))),
  );
  const slotted = (element: Element): Element[] => [
    element,
    ...[...element.querySelectorAll("slot")].flatMap((slot) => slot.assignedElements()),
  ];
  const appeared = [...lists, ...beside, ...(opening?.changed ?? [])]
    .flatMap(slotted)
    .filter((element) => element.isConnected && !holds(element, widget));
  const lines = [...new Set(appeared.flatMap(linesIn))].filter(
    (line) =>
      !opening?.before.has(line) &&
      isVisible(line) &&
      !line.matches("label:not(:has(input)),[aria-live],[role=status]"),
  );
  return lines.filter((line) => !lines.some((other) => other !== line && other.contains(line))).sort(inDrawnOrder);
}

function inlineOptions(widget: Element): Element[] {
  const group =
    widget.matches(`${HEADINGS},label,p,span`) && !widget.querySelector(RADIOS) && !declaredRole(widget)
      ? widget.parentElement
      : widget;
  if (!group || group === document.body || widget.hasAttribute("aria-haspopup") || declaredRole(widget)) return [];
  const options = [...group.querySelectorAll(group.role === "listbox" ? OPTIONS : RADIOS)];
  const names = new Set(options.map((option) => option.getAttribute("name")));
  return names.size === 1 ? options.filter((option) => isVisible(option) || standInFor(option)) : [];
}

function shownBy(widget: Element): string {
  // Chips and single values are often drawn beside the input rather than in it.
  const around = widget.matches("input")
    ? lineage(widget)
        .slice(1, 4)
        .findLast((at) => at.clientHeight < 140 && at !== document.body)
    : undefined;
  const except = (element: Element): boolean => element.matches(`${OPTIONS},[role=listbox]`);
  return `${widget.matches("input,select") ? shownValue(widget) : textOf(widget, { except })} ${around ? textOf(around, { except }) : ""}`.trim();
}

export function choices(handle: Handle): Choices {
  const widget = elementOf(handle);
  const display = {
    shown: shownBy(widget),
    holdsValue: declaredRole(widget) === "combobox" && !widget.matches("input"),
  };
  const backing = widget instanceof HTMLSelectElement ? widget : backingSelect(widget);
  if (backing && (backing === widget || (backing.multiple && backing.length > backing.selectedOptions.length))) {
    const options = [...backing.options].filter((option) => !option.hidden).map(optionOf);
    return { kind: "native", multiple: backing.multiple, options, select: handles.numberOf(backing), ...display };
  }
  if (widget instanceof HTMLInputElement && widget.list) {
    return { kind: "suggested", multiple: false, options: [...widget.list.options].map(optionOf), ...display };
  }
  const inline = inlineOptions(widget);
  const elements = inline.length > 0 ? inline : popupOptions(widget);
  const typeable = (element: Element | null): element is Element =>
    element?.matches("input:not([readonly],[type=checkbox],[type=radio],[type=button]),textarea") === true;
  const inPopup = [...(opening?.changed ?? [])]
    .filter((element) => !holds(element, widget))
    .flatMap((element) => [...element.querySelectorAll("input")]);
  const search = [widget, focused(), ...inPopup]
    .filter(typeable)
    .find((input) => isVisible(input) && (holds(widget, input) || inPopup.some((one) => one === input)));
  const above = elements[0] ? lineage(elements[0]).slice(1, 6) : [];
  const scroller = above.find(
    (at) => !at.matches("body,html") && (inline.length > 0 || !holds(at, widget)) && canScroll(at, "y"),
  );
  return {
    kind: inline.length > 0 ? "inline" : "popup",
    multiple: above.some((at) => at.ariaMultiSelectable === "true"),
    options: elements.map(optionOf),
    ...(search && { search: handles.numberOf(search) }),
    ...(scroller && { scroller: handles.numberOf(scroller) }),
    ...display,
  };
}

/** Silently selects the option's neighbour, and names the key that then reaches it: one change, and a trusted one. */
export function stepTowards(handle: Handle): "ArrowDown" | "ArrowUp" | null {
  const option = elementOf(handle);
  const select = option.closest("select");
  if (!select || select.multiple || focused() !== select || navigator.platform.startsWith("Mac")) return null;
  // In a select that the page styles itself, an arrow key opens the list.
  if (getComputedStyle(select).appearance === "base-select") return null;
  const usable = [...select.options].filter((one) => !isDisabled(one) && getComputedStyle(one).display !== "none");
  const at = option instanceof HTMLOptionElement ? usable.indexOf(option) : -1;
  const neighbour = usable[at - 1] ?? usable[at + 1];
  if (at < 0 || !neighbour) return null;
  neighbour.selected = true;
  return at > 0 ? "ArrowDown" : "ArrowUp";
}

export function setSelected(handle: Handle, wanted: Handle[]): void {
  const select = elementOf(handle);
  if (!(select instanceof HTMLSelectElement)) return;
  for (const option of select.options) option.selected = wanted.includes(handles.numberOf(option));
  announceChange(select);
}

export const isInDialog = (handle: Handle): boolean => closest(elementOf(handle), MODALS) !== undefined;

/** The dropdown that a target means. Bare text means the radio group that it heads, or the box that follows it. */
export function dropdownFor(handle: Handle): Handle | null {
  const element = elementOf(handle);
  if (element.matches(NEVER_A_DROPDOWN)) return null;
  if (roleOf(element) || element.matches("[role=listbox],[aria-haspopup]") || inlineOptions(element).length > 0)
    return handle;
  const following = lineage(element)
    .slice(0, 2)
    .flatMap((at) => [at.nextElementSibling, at.nextElementSibling?.nextElementSibling]);
  const after = following.find((next) => next && isVisible(next));
  const around = [element, ...(after ? [after] : [])].flatMap((at) => [at, ...at.querySelectorAll("*")].slice(0, 40));
  const widget = around.find((at) => roleOf(at) && isVisible(at));
  if (widget) return widget.matches(NEVER_A_DROPDOWN) ? null : handles.numberOf(widget);
  return isHeard(element, "click")
    ? handles.numberOf(after && element.matches("label,p,span") ? after : element)
    : null;
}
