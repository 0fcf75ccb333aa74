// A run of keys, pastes and corrections in one field is one `fill`.
import { copy } from "../act/editors.ts";
import { kindOf } from "../act/fields.ts";
import { mayHoldMore } from "../dom/code-editors.ts";
import { handles } from "../dom/handles.ts";
import { isConcealed, secretFields } from "../dom/secrets.ts";
import { boxesAround, type DatePart, dateAround, datePartsIn } from "../dom/split-fields.ts";
import { surfaceOf } from "../dom/stand-ins.ts";
import { queryAll } from "../dom/tree.ts";
import { shownValue } from "../view/control-text.ts";
import { aimAt } from "./aiming.ts";
import { type Meaning, NOTHING } from "./gestures.ts";
import type { Deed } from "./types.ts";

/** Names and ids are the programmer's, whatever language the page speaks. */
const CALLED_A_CODE = /(?:^|[^a-z])(?:t?otp|2fa|mfa)(?:$|[^a-z])|one.?time|two.?factor|pass.?code/i;
const CALLED_A_PASSWORD = "[autocomplete~=current-password],[autocomplete~=new-password]";

/** A button may show a password as plain text. It is one all the same. */
const passwordFields = new WeakSet<Element>();

export function notePasswordFields(): void {
  for (const field of queryAll("input[type=password]")) passwordFields.add(field);
}

function secretIn(field: Element, boxes: Element[]): Deed["secret"] {
  const marks = `${field.getAttribute("name")} ${field.id}`.replace(/([a-z])([A-Z])/g, "$1 $2");
  const isOneLine = field instanceof HTMLInputElement;
  if (field.matches("[autocomplete~=one-time-code]") || (isOneLine && CALLED_A_CODE.test(marks))) return "code";
  if (passwordFields.has(field) || field.matches(CALLED_A_PASSWORD) || isConcealed(field)) return "password";
  return boxes.length > 3 ? "likely" : undefined;
}

/** The parts of a date or a time as `fill` takes them. Undefined while one is missing. */
function momentIn(holder: Element): string | undefined {
  const parts = datePartsIn(holder);
  const text = (part: DatePart): string => {
    const segment = parts.get(part);
    return (segment instanceof HTMLInputElement ? segment.value : segment?.textContent)?.trim() ?? "";
  };
  const number = (part: DatePart): string =>
    (/^\d+$/.test(text(part)) ? text(part) : (parts.get(part)?.ariaValueNow ?? "?")).padStart(2, "0");
  const date = (["year", "month", "day"] as const).filter((part) => parts.has(part)).map(number);
  const time = (["hour", "minute", "second"] as const).filter((part) => parts.has(part)).map(number);
  const whole = [date.join("-"), time.join(":"), text("period")].filter(Boolean).join(" ");
  return /^(?:\d{4}-\d\d(?:-\d\d)?)? ?(?:\d\d:\d\d.*)?$/.test(whole) ? whole : undefined;
}

/** A code editor draws only some of its text, and gives all of it only to be copied. */
function wholeCodeIn(editor: Element): string | undefined {
  const press = (key: string, code: string, keyCode: number, isShortcut: boolean): boolean => {
    const held = navigator.platform.startsWith("Mac") ? { metaKey: isShortcut } : { ctrlKey: isShortcut };
    const init = { key, code, keyCode, ...held, bubbles: true, cancelable: true, composed: true };
    return !editor.dispatchEvent(new KeyboardEvent("keydown", init));
  };
  if (!press("a", "KeyA", 65, true)) return undefined;
  const text = copy(handles.numberOf(editor));
  press("ArrowRight", "ArrowRight", 39, false);
  return text;
}

function isAllSelected(field: Element): boolean {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return false;
  return field.value === "" || (field.selectionStart === 0 && field.selectionEnd === field.value.length);
}

export class Typing {
  /** All the parts of a date, or all the boxes of a code, are one field. */
  readonly #parts: Element[];
  readonly #date: Element | undefined;
  readonly #aim: Pick<Deed, "target" | "control">;
  readonly #secret: Deed["secret"];
  readonly #isPlain: boolean;
  readonly #before: string;
  #shown: string;
  /** What was typed, as long as it went straight into an empty field. A mask may show it otherwise. */
  #typed: string | undefined;
  /** A plain field is read only in answer to input, so that what its page writes later is not taken for typing. */
  #isDue = false;
  #hasEdited = false;
  #problem: string | undefined;

  constructor(readonly field: Element) {
    this.#date = dateAround(field);
    const boxes = this.#date ? [] : boxesAround(field);
    this.#parts = this.#date ? [...datePartsIn(this.#date).values()] : boxes.length > 0 ? boxes : [field];
    this.#aim = aimAt(this.#parts[0] ?? field, "fill");
    this.#secret = secretIn(field, boxes);
    this.#isPlain = this.#parts.length === 1 && ["text", "picker"].includes(kindOf(field));
    this.#shown = this.#before = this.#look();
    if (this.#secret === "password") passwordFields.add(field);
    if (this.#secret && this.#secret !== "likely") for (const part of this.#parts) secretFields.add(part);
  }

  isIn(element: Element | null): boolean {
    return element !== null && this.#parts.includes(element);
  }

  /** Call it before the page has had the input. `text` is what goes in; without it, the value changes some other way. */
  edit(text?: string): void {
    const isOneLine = this.field instanceof HTMLInputElement && kindOf(this.field) === "text" && this.#isPlain;
    if (isOneLine && isAllSelected(this.field) && (this.#shown !== "" || !this.#typed)) this.#typed = "";
    this.#typed = text === undefined || this.#typed === undefined ? undefined : this.#typed + text;
    this.#hasEdited = this.#isDue = true;
  }

  /** The caret has moved, so what is typed next may go anywhere. */
  move(): void {
    this.#typed = undefined;
    this.#isDue = true;
  }

  /** The field has taken an input. */
  took(): void {
    this.#shown = this.#look();
    this.#isDue = true;
  }

  readonly read = (isLast: boolean): Meaning => {
    if (this.field.isConnected && (this.#isDue || !this.#isPlain)) this.#shown = this.#look();
    this.#isDue = false;
    if (isLast && this.#hasEdited && kindOf(this.field) === "code") this.#readCode();
    if (!this.#hasEdited) return NOTHING;
    const [shown, before] = [this.#shown, this.#before];
    const value = this.#valueOf(shown);
    const held = this.#typed === undefined && before.trim() !== "" && value !== before && value.includes(before);
    const deed: Deed = {
      ...this.#aim,
      action: { type: "fill", value },
      secret: this.#secret,
      spellings: value === shown ? undefined : [shown],
      held: held && !this.#secret ? before : undefined,
      problem: this.#problem,
    };
    return { deeds: [deed] };
  };

  #valueOf(shown: string): string {
    const typed = this.#typed;
    if (!typed) return shown;
    const wasCompleted =
      shown.toLowerCase().startsWith(typed.toLowerCase()) && /\p{L}/u.test(shown.slice(typed.length));
    const wasCut = shown !== "" && typed.startsWith(shown);
    return wasCompleted || wasCut ? shown : typed;
  }

  #look(): string {
    if (!this.#date) return this.#parts.map(shownValue).join("");
    const moment = momentIn(this.#date);
    this.#problem = moment ? undefined : "Its date or time is not complete.";
    return moment ?? "";
  }

  #readCode(): void {
    const { field } = this;
    if (!field.isConnected || !(surfaceOf(field) || mayHoldMore(field))) return;
    const whole = wholeCodeIn(field);
    if (whole !== undefined) this.#shown = whole;
    else if (mayHoldMore(field)) this.#problem = "Its editor does not give up all of its text.";
  }
}
