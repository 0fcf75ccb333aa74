import { withRole } from "../dom/aria.ts";
import { declaredRole, isChoice, isField } from "../dom/roles.ts";
import { clip, isConcealed } from "../dom/secrets.ts";
import { isChecked, tickOf } from "../dom/ticks.ts";
import { closest, queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { namingOf } from "../names/names.ts";
import { hasWords, tidy } from "../names/text.ts";
import type { ControlState, FieldState } from "../protocol.ts";
import { complaintAbout, shownValue } from "./control-text.ts";
import { isMostlyDrawn } from "./drawings.ts";
import { complaints, notices } from "./messages.ts";

const MAX_FIELDS = 300;
const MAX_CONTROLS = 300;
const MAX_ITEMS = 200;
const ITEMS = ":is(li,[role=listitem]):not(nav *,[role=alert] *,[role=menu] *)";
const MAX_NAME = 100;
const FIELDS = `input,select,textarea,[contenteditable],${withRole("combobox", "textbox", "checkbox", "switch")}`;
const PRESSABLE = "button,a[href],[role=button],[role=link],input[type=submit],input[type=button]";

export interface Inspection {
  title: string;
  fields: FieldState[];
  controls: ControlState[];
  invalid: string[];
  complaints: string[];
  notices: string[];
  items: string[];
  asksPassword: boolean;
  needsVision: boolean;
}

function stateOf(control: Element): ControlState {
  const text = tidy(control.textContent ?? "");
  // Naming is costly, and most controls are called what they say.
  const name = hasWords(text) && !control.ariaLabel ? text : namingOf(control).name;
  const isDisabled = control.matches(":disabled,[aria-disabled=true],.disabled,.disabled > *");
  return {
    name: clip(name, MAX_NAME),
    state: isDisabled ? "disabled" : isChecked(control) ? "pressed" : "",
    inRow: closest(control, "td,[role=cell],[role=gridcell]") !== undefined,
  };
}

function complaintOf(field: Element, name: string): string[] {
  const complaint = complaintAbout(field);
  // A form that the page has emptied after sending is not at fault.
  const isEmptied = field.matches(":user-invalid:not([aria-invalid=true],:focus)") && shownValue(field) === "";
  return complaint === undefined || isEmptied ? [] : [`${name}: ${clip(complaint || "invalid", 200)}`];
}

/** What a verifier needs to know of this document beside its text. */
export function inspect(): Inspection {
  const fields: FieldState[] = [];
  const invalid: string[] = [];
  for (const field of queryAll(FIELDS).slice(0, MAX_FIELDS)) {
    const role = declaredRole(field) ?? "";
    if ((!isField(role) && !isChoice(role)) || !isVisible(field)) continue;
    const { name } = namingOf(field, role);
    const text = isConcealed(field) ? "" : shownValue(field);
    const tick = isChoice(role) && tickOf(field) === true ? "checked" : "";
    fields.push({ name, role, value: isChoice(role) ? tick : text });
    invalid.push(...complaintOf(field, name));
  }
  const controls = queryAll(PRESSABLE)
    .values()
    .filter((control) => control.checkVisibility())
    .take(MAX_CONTROLS);
  // A form that sets a password asks for it twice, or says that it is a new one.
  const [password, another] = queryAll("input[type=password]").filter(isVisible);
  return {
    title: document.title,
    fields,
    controls: controls.map(stateOf).toArray(),
    invalid,
    complaints: complaints(),
    notices: notices(),
    items: queryAll(ITEMS)
      .slice(0, MAX_ITEMS)
      .map((item) => tidy(item.textContent ?? "").slice(0, 500)),
    asksPassword: password !== undefined && !another && !password.matches("[autocomplete~=new-password]"),
    needsVision: isMostlyDrawn(),
  };
}
