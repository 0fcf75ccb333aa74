import { ariaOf } from "../dom/aria.ts";
import { boxOf, gapBetween } from "../dom/boxes.ts";
import { isCodeEditor } from "../dom/code-editors.ts";
import { elementOf, frameIds, handles } from "../dom/handles.ts";
import { hears, isHeard } from "../dom/hook-link.ts";
import { openModal } from "../dom/layers.ts";
import { declaredRole, isChoice, isDisabled, isEditor, isReadOnly, MODALS, roleOf } from "../dom/roles.ts";
import { isConcealed, secretFields } from "../dom/secrets.ts";
import { boxesAround, dateAround } from "../dom/split-fields.ts";
import { standInFor, surfaceOf } from "../dom/stand-ins.ts";
import { type Tick, tickOf } from "../dom/ticks.ts";
import { closest, elementAt, focused, holds, inDrawnOrder, lineage, rootOf } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { noteOverwritten } from "../find/twins.ts";
import { textOf } from "../names/text.ts";
import type { Aim, Handle, Point } from "../protocol.ts";
import { shownValue } from "../view/control-text.ts";
import { clearPoint, obstacle } from "./clear-point.ts";
import { begin } from "./settle.ts";

const ASIDE_PX = 600;
const PICKERS = /^(date|time|datetime-local|month|week|color|range)$/;

export interface FieldFacts {
  /** A `segment` is a number that takes its digits by key, such as the day of a date. */
  kind: "text" | "editor" | "code" | "segment" | "picker" | "select" | "slider" | "file" | "choice" | "other";
  /** It is one of several fields that share a value. */
  partOf?: "date" | "code";
  type: string;
  value: string;
  checked: Tick;
  isRadio: boolean;
  readOnly: boolean;
  opensList: boolean;
  placeholder: string;
  /** An editor that holds more than plain paragraphs. */
  isFormatted: boolean;
  concealed: boolean;
  multiline: boolean;
  maxLength: number;
  /** Who listens for keys: the field itself, something above it, or nothing. */
  keys: "own" | "above" | "none";
  hearsLeaving: boolean;
}

export function kindOf(field: Element): FieldFacts["kind"] {
  const role = declaredRole(field) ?? "";
  if (isChoice(role) || field.hasAttribute("aria-pressed")) return "choice";
  if (role === "file" || role === "select") return role;
  if (field instanceof HTMLInputElement && PICKERS.test(field.type)) return "picker";
  if (role === "textbox" && isCodeEditor(field)) return "code";
  if (field.matches("input,textarea")) return role === "button" ? "other" : "text";
  if (role === "spinbutton" && (isEditor(field) || dateAround(field))) return "segment";
  if (isEditor(field)) return "editor";
  if (role === "combobox") return "select";
  return role === "slider" || role === "spinbutton" ? "slider" : "other";
}

/** A framework listens for every event at its root, the wheel too. Anyone else who listens for `keypress` wants each one. */
const isReadByCharacter = (field: Element): boolean => isHeard(field, "characters") && !isHeard(field, "wheel");

function keyListenerOf(field: Element): FieldFacts["keys"] {
  if (hears(field, "keys") || isReadByCharacter(field)) return "own";
  return isHeard(field, "keys") ? "above" : "none";
}

export function fieldFacts(handle: Handle): FieldFacts {
  const field = elementOf(handle);
  const kind = kindOf(field);
  const input = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field : undefined;
  const isOneLine = kind === "segment" || (kind === "text" && field instanceof HTMLInputElement);
  const partOf = isOneLine && (dateAround(field) ? "date" : boxesAround(field).length > 0 && "code");
  return {
    kind,
    ...(partOf && { partOf }),
    isRadio: /radio/.test(declaredRole(field) ?? ""),
    readOnly: isReadOnly(field),
    opensList: declaredRole(field) === "combobox",
    placeholder: input?.placeholder ?? "",
    isFormatted: kind === "editor" && field.querySelector(":not(p,div,br,span)") !== null,
    type: input?.type ?? (field instanceof HTMLSelectElement ? field.type : ""),
    hearsLeaving: isHeard(field, "leaving"),
    value: kind === "slider" ? (ariaOf(field, "aria-valuenow") ?? "") : shownValue(field),
    checked: (kind === "choice" || kind === "other") && tickOf(field),
    concealed: isConcealed(field),
    multiline: !(field instanceof HTMLInputElement) && kind !== "segment",
    maxLength: input?.maxLength ?? -1,
    keys: keyListenerOf(field),
  };
}

/** The keyboard reaches a field under a popup or a floating label, but must not reach one under a dialog or a backdrop. */
function isCoveredBy(field: Element, hit: Element | null): boolean {
  if (!hit || holds(hit, field) || holds(field, hit)) return hit === null;
  const layer = lineage(hit).findLast(
    (at) => !holds(at, field) && /fixed|absolute/.test(getComputedStyle(at).position),
  );
  if (!layer || layer.matches("label") || layer.querySelector("[role=listbox],[role=grid],table")) return false;
  const [cover, box] = [layer.getBoundingClientRect(), field.getBoundingClientRect()];
  const hidesIt =
    cover.width > box.width + 40 && cover.height > 2 * box.height && !layer.querySelector("li,[role=option]");
  return layer.matches(MODALS) || hidesIt || cover.width * cover.height > (innerWidth * innerHeight) / 2;
}

let typing: { field: Element; wasFocused: boolean; changes: MutationObserver; changed: Set<Node> } | undefined;

/** Focuses a field and selects what it holds. If it is ready, the action begins. */
export function enterField(handle: Handle, secret: boolean): Aim {
  const field = elementOf(handle);
  if (isDisabled(field)) return { state: "disabled" };
  if (!(field instanceof HTMLElement || field instanceof SVGElement)) return { state: "hidden" };
  const native = field.matches("select,[type=range]");
  const surface = (field.role === "spinbutton" && !isVisible(field) ? standInFor(field) : surfaceOf(field)) ?? field;
  if (!isVisible(surface) && !(native && field.checkVisibility())) return { state: "hidden" };
  if (closest(field, "[inert]"))
    return obstacle(openModal() ?? elementAt(innerWidth / 2, innerHeight / 2) ?? undefined);
  const point = clearPoint(surface, (hit) => !isCoveredBy(surface, hit));
  if (!point || point instanceof Element) return obstacle(point);
  begin();
  // After a wait for approval the field is entered again, and then has the focus from the first time.
  const gotFocusFromUs = typing?.field === field && !typing.wasFocused;
  const wasFocused = focused() === field && !gotFocusFromUs;
  field.focus({ preventScroll: true });
  // After the focus, since some fields are read-only just until then.
  if (isReadOnly(field)) return { state: "read-only" };
  if (focused() !== field && field !== document.body) return obstacle(openModal() ?? focused() ?? undefined);
  // An editor's unseen field holds only what the editor puts there, and a segment is typed over.
  if (field instanceof HTMLInputElement) noteOverwritten(field.value);
  if (field instanceof HTMLInputElement || (field instanceof HTMLTextAreaElement && surface === field)) field.select();
  else if (kindOf(field) === "editor") getSelection()?.selectAllChildren(field);
  if (secret) secretFields.add(field);
  else secretFields.delete(field);

  typing?.changes.disconnect();
  const changed = new Set<Node>();
  const changes = new MutationObserver((records) => {
    for (const record of records.slice(0, 50))
      for (const node of [record.target, ...record.addedNodes]) changed.add(node);
  });
  changes.observe(field.getRootNode(), {
    subtree: true,
    childList: true,
    attributeFilter: ["style", "class", "hidden"],
  });
  typing = { field, wasFocused, changes, changed };
  return { state: "ready", point };
}

export const typedValue = (): string | undefined => (typing?.field.isConnected ? shownValue(typing.field) : undefined);

/** The texts that have appeared beside the field since it was entered, as tags or the steps of a path do. */
export function textsSetAside(): string[] {
  if (!typing) return [];
  const { field, changed } = typing;
  const line = boxOf(field);
  const around = lineage(field).slice(1, 4).at(-1);
  const isBeside = (node: Node): node is Element =>
    node instanceof Element &&
    !holds(node, field) &&
    !holds(field, node) &&
    around?.contains(node) === true &&
    gapBetween(boxOf(node), line) < ASIDE_PX &&
    boxOf(node).top < line.bottom - 4;
  const added = [...changed].filter(isBeside).filter((one) => isVisible(one));
  const innermost = added.filter((one) => !added.some((other) => other !== one && one.contains(other)));
  return innermost
    .sort(inDrawnOrder)
    .map((one) => textOf(one))
    .filter(Boolean);
}

/**
 * Leaves the field and comes back, so that the page's `change` and `blur` handlers run. Not where that
 * would close suggestions or an editor that was opened for this. True if it did.
 */
export function commitField(): boolean {
  if (!typing) return false;
  const { field, wasFocused, changes, changed } = typing;
  changes.disconnect();
  typing = undefined;
  const openedForThis = wasFocused && !field.closest("form") && !field.matches("[type=number]");
  if (openedForThis || !(field instanceof HTMLElement)) return false;
  if (focused() !== field || !isHeard(field, "leaving")) return false;
  if (field.matches("[role=combobox],[aria-autocomplete],[list],[type=search]")) return false;
  const isPopup = (node: Node): boolean =>
    node instanceof Element &&
    !holds(node, field) &&
    node.checkVisibility() &&
    (node.matches("li,[role=option]") ||
      (node.childElementCount > 0 && /absolute|fixed/.test(getComputedStyle(node).position)));
  if ([...changed].some(isPopup)) return false;
  field.blur();
  if (field.isConnected && focused() === document.body) field.focus({ preventScroll: true });
  return true;
}

const FORMATS: Record<string, string> = {
  date: "YYYY-MM-DD",
  time: "HH:MM",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
};

/** For inputs that take no typed text. A value that the input would change or refuse is taken back unannounced. */
export function assignValue(handle: Handle, value: string): { taken: string; complaint?: string } {
  const field = elementOf(handle);
  if (!(field instanceof HTMLInputElement)) return { taken: "" };
  const before = field.value;
  field.value = value;
  const { type, value: taken, validity } = field;
  let complaint = validity.rangeOverflow || validity.rangeUnderflow ? field.validationMessage.replace(/\.$/, "") : "";
  if (type === "range" && Number(taken) !== Number.parseFloat(value))
    complaint = `the nearest value it has is ${taken}`;
  else if (type === "color" ? taken !== value.toLowerCase() : taken === "" && value !== "")
    complaint = `write it as ${FORMATS[type]}`;
  if (complaint) field.value = before;
  else announceChange(field);
  return { taken, ...(complaint && { complaint }) };
}

/** Trusted input that, unlike keys, cannot go to another frame. */
export function insertText(handle: Handle, text: string): void {
  if (focused() === elementOf(handle)) document.execCommand("insertText", false, text);
}

export const holdsFocus = (): boolean => document.hasFocus() && !frameIds.has(focused() ?? document.documentElement);

export function announceChange(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** The control at a point, or the child frame that is there. */
export function controlAt({ x, y }: Point): Handle | null {
  const hit = elementAt(x, y);
  const control =
    hit &&
    (lineage(hit)
      .slice(0, 8)
      .find((at) => roleOf(at)) ??
      hit);
  return control ? handles.numberOf(control) : null;
}

/** The one control of a kind that belongs to a label, a row or a drop zone. */
export function controlWithin(handle: Handle, selector: string, climb: number): Handle | null {
  for (const at of lineage(elementOf(handle)).slice(0, climb + 1)) {
    if (at.matches(selector)) return handles.numberOf(at);
    if (at.matches("body,form")) break;
    const own = at instanceof HTMLLabelElement && at.control?.matches(selector) ? [at.control] : [];
    const [only, second] = new Set([...own, ...(rootOf(at) ?? at).querySelectorAll(selector)]);
    if (only) return second ? null : handles.numberOf(only);
    if (at.matches("tr,li")) break;
  }
  return null;
}

export function leaveField(whateverItIs = false): void {
  const field = focused();
  if (field instanceof HTMLElement && (whateverItIs || field.matches("input"))) field.blur();
}
