import { ariaOf, withRole } from "../dom/aria.ts";
import { boxOf } from "../dom/boxes.ts";
import { isRemover } from "../dom/chips.ts";
import { elementOf, handles } from "../dom/handles.ts";
import { isHeard } from "../dom/hook-link.ts";
import { declaredRole, isDisabled, MODALS, roleOf } from "../dom/roles.ts";
import { standInFor } from "../dom/stand-ins.ts";
import { hasDrawnTick, isChecked } from "../dom/ticks.ts";
import { closest, descendantsOf, focused, holds, lineage } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { namingOf } from "../names/names.ts";
import { HEADINGS } from "../names/nearby.ts";
import { hasWords, textOf, tidy } from "../names/text.ts";
import type { Handle } from "../protocol.ts";
import { shownValue } from "../view/control-text.ts";
import { piecesShownBy } from "./chosen.ts";
import { appearedFor, OPTIONS, popupOptions } from "./popups.ts";
import { canScroll } from "./scroll.ts";

const RADIOS = `input[type=radio],${withRole("radio")}`;
const CHECKBOXES = `input[type=checkbox],${withRole("checkbox")}`;
const LISTS = withRole("listbox", "tree");
/** Opening one of these would send a form or leave the page. */
const NEVER_A_DROPDOWN = `:is(form button:not([type]),[type=submit],a[href]:not([href^="#"],[href^=javascript])):not([aria-haspopup],[aria-expanded],[role=combobox])`;
const MAX_PARTS = 30;
const MAX_CLIMB = 10;

export interface Option {
  handle: Handle;
  label: string;
  /** Its parts, where it has several: a name and a description, or a label and a value. */
  aliases: string[];
  selected: boolean;
  disabled: boolean;
  /** It has a box of its own, which says whether it is chosen. */
  isTickable: boolean;
  /** It leads to further options, in a tree or a cascade. */
  isBranch: boolean;
  isOpen: boolean;
}

export interface Choices {
  /** `inline` options are always on show, as in a radio group; a `popup` must be opened. */
  kind: "native" | "suggested" | "inline" | "popup";
  /** It says that it takes several. */
  multiple: boolean;
  options: Option[];
  /** A box that filters the options. */
  search?: Handle;
  scroller?: Handle;
  /** The text in the widget's own field. */
  value: string;
  /** The texts that it shows in or beside itself. A chip has a `remover`. */
  shown: { text: string; remover?: Handle }[];
  /** It is a field, which must show the choice, rather than a menu. */
  holdsValue: boolean;
  /** It says that its list is closed. */
  isCollapsed: boolean;
}

const isNested = (part: Element): boolean => part.matches(`${OPTIONS},[role=group],[role=menu]`);
const partsOf = (option: Element): Element[] => descendantsOf(option, MAX_PARTS, (part) => !isNested(part));

/** The arrow that opens a branch of a tree. Where an option has no role, it stands beside the option's text. */
function arrowOf(option: Element): Element | undefined {
  const row = option.matches(OPTIONS)
    ? option
    : lineage(option)
        .slice(0, 4)
        .findLast((at) => at.textContent === option.textContent);
  const isArrow = (part: Element): boolean =>
    /switcher|toggle|expand|caret|arrow|chevron/i.test(part.getAttribute("class") ?? "") &&
    !hasWords(textOf(part)) &&
    boxOf(part).width > 3 &&
    isVisible(part);
  return row && partsOf(row).find(isArrow);
}

/** Whether an option has a picture or a button with no words, as the arrow of a branch is. */
const hasIcon = (option: Element): boolean =>
  partsOf(option).some(
    (part) => part.matches("svg,button,[role=button]") && !hasWords(textOf(part)) && isVisible(part),
  );

function nativeOption(option: HTMLOptionElement): Option {
  const { label, value, selected } = option;
  const state = { selected, disabled: isDisabled(option), isTickable: false, isBranch: false, isOpen: false };
  return { handle: handles.numberOf(option), label: tidy(label || value), aliases: [value], ...state };
}

/** `marksBranches`: the list draws an arrow on its branches, so an option with none is a leaf, whatever it says. */
function customOption(element: Element, marksBranches: boolean): Omit<Option, "selected"> {
  const isFirstLine = (part: Element): boolean =>
    !part.previousSibling?.textContent?.trim() && getComputedStyle(part).display !== "inline";
  const lines = partsOf(element).filter((part) => part.matches("div,p,small,span") && hasWords(part.textContent));
  const label = element.matches(`${RADIOS},${CHECKBOXES}`)
    ? namingOf(element).name
    : textOf(element, { except: isNested });
  const expanded = ariaOf(element, "aria-expanded");
  const leadsOn = element.matches(
    "[aria-haspopup]:not([aria-haspopup=false]),[class*=-expand]:not([class*=-expanded])",
  );
  const mayHaveArrow = !element.matches(OPTIONS) || (element.role === "treeitem" && hasIcon(element));
  const arrow = expanded === null && mayHaveArrow ? arrowOf(element) : undefined;
  const lacksArrow = marksBranches && expanded === "false" && !hasIcon(element);
  const isLeaf = lacksArrow || element.matches("[class*=leaf]:not([class*=leaf-last])");
  const showsBranch = expanded !== null || leadsOn || arrow !== undefined;
  return {
    handle: handles.numberOf(element),
    label: label || (element.ariaLabel ?? ""),
    aliases: lines
      .slice(0, 4)
      .filter(isFirstLine)
      .map((part) => textOf(part, { except: isNested })),
    isTickable: element.matches(CHECKBOXES) || partsOf(element).some((part) => part.matches(CHECKBOXES)),
    disabled: isDisabled(element) || element.matches(".disabled,[class*=-disabled]"),
    isBranch: showsBranch && !isLeaf,
    isOpen: expanded === "true" || arrow?.matches("[class*=expanded],[class*=open]") === true,
  };
}

function isPointedAt(option: Element): boolean {
  const isCurrent = option.id !== "" && focused()?.getAttribute("aria-activedescendant") === option.id;
  return isCurrent || option.matches("[class*=highlight],[data-highlighted]");
}

/** Many lists mark the option under the pointer just as they mark a chosen one, so one such mark alone proves nothing. */
function customOptions(elements: Element[], isFirm: (option: Element) => boolean, shown: string[]): Option[] {
  const isMarked = (option: Element): boolean => isChecked(option) || hasDrawnTick(option);
  const hasTick = (option: Element): boolean =>
    option.matches(`${RADIOS},${CHECKBOXES},[aria-checked=true],[class*=checked]`) ||
    partsOf(option).some((part) => part.matches(CHECKBOXES));
  const marked = elements.filter(isMarked);
  const areSeveral = marked.filter((option) => !hasTick(option)).length > 1;
  const marksBranches = elements.some((option) => ariaOf(option, "aria-expanded") !== null && hasIcon(option));
  return elements.map((element) => {
    const option = customOption(element, marksBranches);
    const isShown = shown.some((text) => text === option.label || text.split(/[,;] /).includes(option.label));
    const isConfirmed = (): boolean => areSeveral || isShown || isFirm(element) || hasTick(element);
    return { ...option, selected: marked.includes(element) && isConfirmed() };
  });
}

function inlineOptions(widget: Element): Element[] {
  const isCaption =
    widget.matches(`${HEADINGS},label,p,span`) && !widget.querySelector(RADIOS) && !declaredRole(widget);
  const group = isCaption ? widget.parentElement : widget;
  const opensPopup = widget.hasAttribute("aria-haspopup") || declaredRole(widget) !== undefined;
  if (!group || group === document.body || opensPopup) return [];
  const isShown = (option: Element): boolean => isVisible(option) || standInFor(option) !== undefined;
  if (group.matches(LISTS)) return descendantsOf(group, 5000).filter((one) => one.matches(OPTIONS) && isShown(one));
  const radios = [...group.querySelectorAll(RADIOS)];
  if (radios.length > 0)
    return new Set(radios.map((one) => one.getAttribute("name"))).size === 1 ? radios.filter(isShown) : [];
  return group.matches("fieldset,[role=group]") ? [...group.querySelectorAll(CHECKBOXES)].filter(isShown) : [];
}

function searchBoxOf(widget: Element): Element | undefined {
  const isTypeable = (element: Element | null): element is Element =>
    element?.matches("input:not([readonly],[type=checkbox],[type=radio],[type=button],[inputmode=none]),textarea") ===
    true;
  const inPopup = appearedFor(widget).flatMap((element) => [...element.querySelectorAll("input")]);
  const isOwn = (input: Element): boolean => holds(widget, input) || inPopup.some((one) => one === input);
  return [widget, focused(), ...inPopup].filter(isTypeable).find((input) => isVisible(input) && isOwn(input));
}

export function choices(handle: Handle): Choices {
  const widget = elementOf(handle);
  const holdsValue = (declaredRole(widget) === "combobox" && !widget.matches("input")) || widget.matches("[readonly]");
  const plain = {
    value: widget.matches("input,select") ? shownValue(widget) : "",
    shown: [],
    holdsValue,
    isCollapsed: widget.ariaExpanded === "false",
  };
  if (widget instanceof HTMLSelectElement) {
    const options = [...widget.options].filter((option) => !option.hidden).map(nativeOption);
    return { kind: "native", multiple: widget.multiple, options, ...plain };
  }
  if (widget instanceof HTMLInputElement && widget.list)
    return { kind: "suggested", multiple: false, options: [...widget.list.options].map(nativeOption), ...plain };

  const inline = inlineOptions(widget);
  const isInline = inline.length > 0;
  const elements = isInline ? inline : popupOptions(widget);
  const [first] = elements;
  const above = first ? lineage(first).slice(1, MAX_CLIMB) : [];
  const multiple =
    above.some((at) => ariaOf(at, "aria-multiselectable") === "true") || first?.matches(CHECKBOXES) === true;
  const pieces = isInline ? [] : piecesShownBy(widget, elements);
  const search = searchBoxOf(widget);
  const scroller = above.find(
    (at) => !at.matches("body,html") && (isInline || !holds(at, widget)) && canScroll(at, "y"),
  );
  return {
    ...plain,
    kind: isInline ? "inline" : "popup",
    multiple,
    options: customOptions(elements, (option) => isInline || (multiple && !isPointedAt(option)), [
      plain.value,
      ...pieces.map(({ text }) => text),
    ]),
    shown: pieces.map(({ text, remover }) => ({ text, ...(remover && { remover: handles.numberOf(remover) }) })),
    ...(search && { search: handles.numberOf(search) }),
    ...(scroller && { scroller: handles.numberOf(scroller) }),
  };
}

/** What opens a branch without choosing it: the arrow before its label. Where there is none, the branch itself. */
export function openerOf(handle: Handle): Handle {
  const branch = elementOf(handle);
  const isInCascade = branch.matches(OPTIONS) && ariaOf(branch, "role") !== "treeitem";
  const opener =
    arrowOf(branch) ?? partsOf(branch).find((part) => part.matches("button,svg") && !hasWords(textOf(part)));
  return opener && !isInCascade ? handles.numberOf(opener) : handle;
}

export const isInDialog = (handle: Handle): boolean => closest(elementOf(handle), MODALS) !== undefined;

/** The dropdown that a target means. Bare text means the radio group that it heads, or the box that follows it. */
export function dropdownFor(handle: Handle): Handle | null {
  const element = elementOf(handle);
  if (element.matches(NEVER_A_DROPDOWN)) return null;
  if (roleOf(element) || element.matches(`${LISTS},[aria-haspopup]`) || inlineOptions(element).length > 0)
    return handle;
  const following = lineage(element)
    .slice(0, 2)
    .flatMap((at) => [at.nextElementSibling, at.nextElementSibling?.nextElementSibling]);
  const after = following.find((next) => next && isVisible(next));
  const around = [element, ...(after ? [after] : [])].flatMap((at) => [at, ...descendantsOf(at, 40)]);
  // A chip's cross comes before the field that the chip belongs to.
  const isPartOfRemover = (at: Element): boolean => lineage(at).slice(0, 3).some(isRemover);
  const widget = around.find((at) => (roleOf(at) || at.matches(LISTS)) && isVisible(at) && !isPartOfRemover(at));
  if (widget) return widget.matches(NEVER_A_DROPDOWN) ? null : handles.numberOf(widget);
  if (!isHeard(element, "click")) return null;
  return handles.numberOf(after && element.matches("label,p,span") ? after : element);
}
