import { frameIds, handles } from "../dom/handles.ts";
import { isHeard } from "../dom/hook-link.ts";
import { secretFields } from "../dom/secrets.ts";
import { focused } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { formMaySubmit } from "../find/may-submit.ts";
import type { Handle } from "../protocol.ts";
import { shownValue } from "../view/control-text.ts";
import { kindOf } from "./fields.ts";

export interface Focus {
  handle: Handle | null;
  /** The focus is somewhere in this child frame. */
  frameId?: string;
  takesText: boolean;
  /** What Enter would do. */
  enterMaySubmit: boolean;
}

export function focus(): Focus {
  const element = focused();
  const frameId = element ? frameIds.get(element) : undefined;
  const kind = element ? kindOf(element) : "other";
  const form = element instanceof HTMLInputElement ? element.form : null;
  return {
    handle: element && (element !== document.body || kind === "editor") ? handles.numberOf(element) : null,
    ...(frameId && { frameId }),
    takesText:
      ["text", "editor", "code", "segment", "picker"].includes(kind) || (element !== null && isHeard(element, "keys")),
    enterMaySubmit: form
      ? formMaySubmit(form)
      : !element?.matches("input[type=search],summary") &&
        (kind !== "text" || !element?.matches("textarea") || isHeard(element, "keys")),
  };
}

let typedInto: Element[] = [];

function noteTyping(): void {
  const field = focused();
  if (field && typedInto.at(-1) !== field) typedInto.push(field);
}

export function watchTyping(): void {
  typedInto = [];
  addEventListener("keydown", noteTyping, true);
  addEventListener("beforeinput", noteTyping, true);
}

/** What the fields that got keys since `watchTyping` now hold; null if any of them cannot say. */
export function typedValues(secret: boolean): string[] | null {
  removeEventListener("keydown", noteTyping, true);
  removeEventListener("beforeinput", noteTyping, true);
  if (secret) for (const field of typedInto) secretFields.add(field);
  const readable = typedInto.every(
    (field) => field.matches("input,textarea") && kindOf(field) === "text" && isVisible(field) && field.clientWidth > 8,
  );
  return readable && typedInto.length > 0 ? typedInto.map(shownValue) : null;
}
