// What has appeared since a widget was pressed: its list, its calendar, its dialog.
import { withRole } from "../dom/aria.ts";
import { elementOf, handles } from "../dom/handles.ts";
import { isFloating } from "../dom/layers.ts";
import { isDisabled, MODALS } from "../dom/roles.ts";
import {
  allRoots,
  childrenOf,
  descendantsOf,
  elementsIn,
  focused,
  holds,
  inDrawnOrder,
  lineage,
  queryAll,
  referencedBy,
} from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { hasWords, textOf } from "../names/text.ts";
import type { Handle } from "../protocol.ts";

export const OPTIONS = withRole("option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem");
const BOXES = `input[type=radio],input[type=checkbox],${withRole("radio", "checkbox")}`;
const MAX_OPTIONS = 2000;
const WATCH_MS = 120_000;
const CONFIRMS = /primary|confirm|apply|submit|(^|[\W_])(ok|done)($|[\W_])/i;
const CANCELS = /cancel|dismiss|close|clear|reset/i;

interface Opening {
  before: Set<Element>;
  changed: Set<Element>;
  observer: MutationObserver;
  focusBefore: Element | null;
  hasRoles?: boolean;
}

let opening: Opening | undefined;

const wrappersOf = (widget: Element): Element[] =>
  lineage(widget)
    .slice(0, 3)
    .filter((at) => !at.matches("body,html,form,main"));

/** In a list with no roles, each line of text is an option. */
function linesIn(element: Element): Element[] {
  if (element.matches("script,style,select") || !hasWords(element.textContent) || !element.checkVisibility()) return [];
  const hasBlocks = elementsIn(element).some(
    (child) => getComputedStyle(child).display !== "inline" && hasWords(child.textContent ?? ""),
  );
  const isItem = element.matches("li:not(:has(li)),a[href]");
  return hasBlocks && !isItem ? elementsIn(element).flatMap(linesIn) : [element];
}

/** Notes what is on show before a widget opens, so that what appears afterwards can be taken for its popup. */
export function watchForPopup(handle: Handle): void {
  const widget = elementOf(handle);
  opening?.observer.disconnect();
  const changed = new Set<Element>();
  const observer = new MutationObserver((records) => {
    for (const record of records) {
      for (const node of record.type === "childList" ? record.addedNodes : [record.target])
        if (node instanceof Element) changed.add(node);
    }
  });
  const attributeFilter = ["style", "class", "hidden", "open", "data-state"];
  for (const root of allRoots()) observer.observe(root, { subtree: true, childList: true, attributeFilter });
  const isOpen = widget.ariaExpanded === "true";
  const onShow = isOpen ? [] : [...queryAll(`${OPTIONS},${MODALS}`), ...wrappersOf(widget).flatMap(linesIn)];
  opening = { before: new Set(onShow.filter(isVisible)), changed, observer, focusBefore: focused() };
  setTimeout(() => observer.disconnect(), WATCH_MS);
}

const isNew = (element: Element): boolean => !opening?.before.has(element) && isVisible(element);

function ownedBy(widget: Element): Element[] {
  // The focus may have gone on to a search box in the popup. Until it moves, it is some other field's.
  const active = focused() === opening?.focusBefore ? null : focused();
  const owners = [widget, ...lineage(widget).slice(1, 3), active ?? widget];
  return owners.flatMap((owner) => [...referencedBy(owner, "aria-controls"), ...referencedBy(owner, "aria-owns")]);
}

/** The elements that may be a widget's popup, or a part of it. */
export function appearedFor(widget: Element): Element[] {
  const beside = wrappersOf(widget).flatMap((wrapper) =>
    elementsIn(wrapper).filter((child) => isFloating(child) || (opening?.changed.has(wrapper) && child.matches("ul"))),
  );
  const withSlotted = (element: Element): Element[] => [
    element,
    ...[...element.querySelectorAll("slot")].flatMap((slot) => slot.assignedElements()),
  ];
  const found = [...ownedBy(widget), ...queryAll(":popover-open"), ...beside, ...(opening?.changed ?? [])].flatMap(
    withSlotted,
  );
  return [...new Set(found)].filter((element) => element.isConnected && !holds(element, widget));
}

const newDialog = (): Element | undefined => queryAll(MODALS).findLast(isNew);

export function popupOptions(widget: Element): Element[] {
  const lists = ownedBy(widget);
  const isChip = (option: Element): boolean =>
    holds(widget, option) && !lineage(option).some((at) => at !== widget && holds(widget, at) && isFloating(at));
  const declared = queryAll(OPTIONS)
    .slice(0, MAX_OPTIONS)
    .filter(
      (option) =>
        isVisible(option) && !isChip(option) && (option.role === "treeitem" || !option.querySelector(OPTIONS)),
    );
  const owned = declared.filter((option) => lists.some((list) => holds(list, option)));
  // A chip that has just been added may call itself an option too.
  const isInPopup = (option: Element): boolean => lineage(option).some((at) => !holds(at, widget) && isFloating(at));
  const appeared = declared.filter(isNew);
  const fresh = appeared.some(isInPopup) || opening?.hasRoles === true ? appeared.filter(isInPopup) : appeared;
  if (opening && (owned.length > 0 || fresh.some(isInPopup))) opening.hasRoles = true;
  if (opening?.hasRoles || fresh.length > 0) return owned.length > 0 ? owned : fresh;

  const dialog = newDialog();
  const boxes = dialog
    ? descendantsOf(dialog, MAX_OPTIONS, (part) => !part.matches(BOXES)).filter((part) => part.matches(BOXES))
    : [];
  if (boxes.length > 1) return boxes;
  const isLine = (line: Element): boolean =>
    isNew(line) && !isChip(line) && !line.matches("label:not(:has(input)),[aria-live],[role=status]");
  const lines = [...new Set(appearedFor(widget).flatMap(linesIn))].filter(isLine);
  const floating = lines.filter((line) => lineage(line).some((at) => !holds(at, widget) && isFloating(at)));
  if (floating.length > 0) floatsItsList.add(widget);
  const listed = floatsItsList.has(widget) ? floating : lines;
  return listed.filter((line) => !listed.some((other) => other !== line && other.contains(line))).sort(inDrawnOrder);
}

/** Widgets whose list is known to float, so that other new text, such as a chip, is not taken for it. */
const floatsItsList = new WeakSet<Element>();

/** The button that a popup wants pressed before it hands over what was chosen in it. `part` is something in the popup. */
export function confirmButton(part: Handle, widget: Handle): Handle | null {
  const outside = lineage(elementOf(part)).filter((at) => !holds(at, elementOf(widget)));
  const popup = outside.findLast((at) => at.matches(MODALS)) ?? outside.findLast(isFloating);
  const isButton = (one: Element): boolean =>
    one.matches(`button:not([role]),[role=button],input[type=button]`) && hasWords(textOf(one)) && isVisible(one);
  const buttons = popup ? descendantsOf(popup, MAX_OPTIONS, (one) => !one.matches(OPTIONS)).filter(isButton) : [];
  const last = buttons
    .filter((button) => inDrawnOrder(elementOf(part), button) < 0 && !/^\d+$/.test(textOf(button)))
    .slice(-3);
  const marksOf = (button: Element): string =>
    `${button.getAttribute("class")} ${parentClass(button)} ${textOf(button)}`;
  const others = last.filter((button) => !CANCELS.test(marksOf(button)) && !isDisabled(button));
  const [marked, rival] = others.filter((button) => CONFIRMS.test(marksOf(button)));
  const isPair = last.length === 2 && others.length === 1;
  if (rival) return null;
  const button = marked ?? (isPair ? others[0] : undefined);
  return button ? handles.numberOf(button) : null;
}

const parentClass = (button: Element): string => {
  const [, parent] = lineage(button);
  return parent && childrenOf(parent).length === 1 ? (parent.getAttribute("class") ?? "") : "";
};
