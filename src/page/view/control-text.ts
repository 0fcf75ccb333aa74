import { ariaOf } from "../dom/aria.ts";
import { mayHoldMore, textOnSurface } from "../dom/code-editors.ts";
import { refs } from "../dom/handles.ts";
import { hasEditContext, isChoice, isDisabled, isEditor, isField, isReadOnly, roleOf } from "../dom/roles.ts";
import { clip, isConcealed } from "../dom/secrets.ts";
import { surfaceOf } from "../dom/stand-ins.ts";
import { hasDrawnTick, isChecked, tickOf } from "../dom/ticks.ts";
import { referencedBy } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { type Naming, namingOf } from "../names/names.ts";
import { isOpenList, textOf, tidy } from "../names/text.ts";

const SHOWN_TYPES = /^(password|date|time|datetime-local|month|week|number|color)$/;
const BRIEF = { name: 160, value: 2000, options: 12 };
const WHOLE = { name: 2000, value: 200_000, options: 500 };

const quoted = (text: string): string => JSON.stringify(text);

function editorText(editor: HTMLElement): string {
  // innerText doubles the break between paragraphs, and counts the placeholder break in an empty one.
  const blocks = [...editor.childNodes].filter((node) => node instanceof Element || node.textContent?.trim());
  const paragraphs = blocks.filter((node): node is HTMLElement => node instanceof HTMLElement && node.matches("p,div"));
  const parts = paragraphs.length > 0 && paragraphs.length === blocks.length ? paragraphs : [editor];
  return parts
    .map((part) => part.innerText.replace(/\n$/, ""))
    .join("\n")
    .replace(/\u00a0/g, " ")
    .replace(/[\u200b\ufeff]/g, "");
}

/** A field's value as a person sees it, even a password's. */
export function shownValue(field: Element): string {
  if (field instanceof HTMLSelectElement)
    return [...field.selectedOptions].map((option) => tidy(option.label)).join(", ");
  if (field instanceof HTMLInputElement && field.files) return [...field.files].map((file) => file.name).join(", ");
  if (field instanceof HTMLInputElement) return field.value;
  const surface = surfaceOf(field);
  if (surface) return textOnSurface(surface).text;
  if (field instanceof HTMLTextAreaElement) return field.value;
  if (isEditor(field) || (hasEditContext(field) && field instanceof HTMLElement)) return editorText(field);
  return ariaOf(field, "aria-valuetext") ?? ariaOf(field, "aria-valuenow") ?? textOf(field, { except: isOpenList });
}

/** Why the page holds a field's value to be wrong; undefined if it does not. */
export function complaintAbout(field: Element): string | undefined {
  if (field.getAttribute("aria-invalid") === "true") {
    const notes = [...referencedBy(field, "aria-errormessage"), ...referencedBy(field, "aria-describedby")];
    return notes
      .filter(isVisible)
      .map((note) => textOf(note))
      .join(" ");
  }
  return field.matches(":user-invalid") && "validationMessage" in field ? String(field.validationMessage) : undefined;
}

function fieldDetails(field: Element, limits: typeof BRIEF): string[] {
  const value = shownValue(field);
  const details = field instanceof HTMLInputElement && SHOWN_TYPES.test(field.type) ? [field.type] : [];
  if (isConcealed(field)) details.push(value ? "filled" : "empty");
  else details.push(`=${quoted(clip(value, limits.value))}`);
  if (value.length > limits.value) details.push(`(cut: read it for all ${value.length} characters)`);
  else if (mayHoldMore(field)) details.push("(cut: read it for all of it)");
  if (field instanceof HTMLInputElement && field.type === "range")
    details.push(`${field.min || 0} to ${field.max || 100}`);
  if (field.matches("[multiple]")) details.push("multiple");
  if (isReadOnly(field)) details.push("readonly");
  return details;
}

function optionList(select: HTMLSelectElement, most: number): string {
  const labels = [...select.options].filter(
    (option) => !option.matches(":disabled") && !option.hidden && option.label.trim(),
  );
  const shown = labels.slice(0, most).map((option) => clip(tidy(option.label), 60));
  return `options: ${shown.join("|")}${labels.length > most ? ` … ${labels.length - most} more` : ""}`;
}

const TICKS = { true: "checked", false: "unchecked", mixed: "mixed" };

const isDrawnAsChosen = (control: Element, role: string): boolean =>
  control.matches(".selected,.active:not(a),.on") || (["clickable", "option"].includes(role) && hasDrawnTick(control));

function states(control: Element, role: string): string[] {
  const found: string[] = [];
  const details = control.localName === "summary" ? control.parentElement : null;
  const expanded = details ? String(details.hasAttribute("open")) : ariaOf(control, "aria-expanded");
  if (isChoice(role)) found.push(TICKS[`${tickOf(control)}`]);
  else if (isChecked(control)) found.push(control.hasAttribute("aria-pressed") ? "pressed" : "selected");
  if (expanded === "true") found.push("expanded");
  else if (expanded === "false" && role !== "combobox") found.push("collapsed");
  if (control.matches("[aria-current]:not([aria-current=false])")) found.push("current");
  else if (found.length === 0 && isDrawnAsChosen(control, role)) found.push("selected");
  if (control.matches("[required],[aria-required=true]")) found.push("required");
  if (role === "link" ? control.ariaDisabled === "true" : isDisabled(control)) found.push("disabled");
  return found;
}

export interface ControlStyle {
  naming?: Naming;
  whole?: boolean;
  /** Such as `on hover`. */
  notes?: string[];
}

/** A control as the snapshot shows it: `[e1 textbox "First name" ="Ana" required]`. */
export function controlText(control: Element, role: string, style: ControlStyle = {}): string {
  const { naming = namingOf(control, role), whole, notes = [] } = style;
  const limits = whole ? WHOLE : BRIEF;
  const parts = [`e${refs.numberOf(control)}`, role, quoted(clip(naming.name, limits.name)), ...notes];
  const hint = control.getAttribute("placeholder");
  if (hint && tidy(hint) !== naming.name && !shownValue(control)) parts.push(`hint: ${quoted(clip(hint, 60))}`);
  if (isField(role)) parts.push(...fieldDetails(control, limits));
  parts.push(...states(control, role));
  const complaint = role === "link" ? undefined : complaintAbout(control);
  if (complaint !== undefined) parts.push(complaint ? `invalid: ${quoted(clip(complaint, 160))}` : "invalid");
  if (control instanceof HTMLSelectElement) parts.push(optionList(control, limits.options));
  return `[${parts.join(" ")}]`;
}

/** Any element, for a message: `[e4 button "Save"]`. */
export function mention(element: Element): string {
  const role = roleOf(element);
  const name = role ? namingOf(element, role).name : (element.getAttribute("aria-label") ?? textOf(element));
  return `[e${refs.numberOf(element)} ${role ?? "text"} ${quoted(clip(name, 60))}]`;
}
