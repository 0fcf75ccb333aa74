import { refs } from "../dom/handles.ts";
import { hears } from "../dom/hook-link.ts";
import { isDisabled, isEditor, isReadOnly } from "../dom/roles.ts";
import { closest, holds, inDrawnOrder, lineage, queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { namingOf } from "../names/names.ts";
import { shownValue } from "../view/control-text.ts";
import type { ChatInput } from "./types.ts";

const MARK = "[[INPUT_AREA]]";
const FIELDS = "textarea,input:not([type]),input[type=text],[contenteditable]";
export const BUTTONS = "button,[role=button],input[type=submit],input[type=button],input[type=image]";
const CHATTY = /message|chat|prompt|\bask|reply|compos|question|\bsay\b|消息|提问|问题|发送|对话/i;
const NOT_CHATTY = /search|filter|system|feedback|title|e-?mail|notes?\b|comment|搜索/i;
const SENDING = /send(?!er)|submit|\bask\b|发送|提交|[➤➢➔→↑⬆]/i;
const OTHER_WORK = /stop|cancel|attach|upload|feedback|voice|clear|delete|new |resend|again|停止/i;
/** How far above the input its buttons are sought. */
const MAX_CLIMB = 6;

const attributesOf = (element: Element, names: string[]): string[] =>
  names.map((name) => element.getAttribute(name) ?? "");

/** All that a control is called, by people and by its makers. */
export function wordsOf(control: Element): string {
  return [namingOf(control).name, ...attributesOf(control, ["id", "class", "title", "data-testid"])].join(" ");
}

/** The buttons of the smallest box round the input that has any that fit. */
function buttonsNear(input: Element, fits: (button: Element) => boolean): Element[] {
  const buttons = queryAll(`${BUTTONS},[class*=send i],[id*=send i]`).filter(
    (button) => (button.matches(BUTTONS) || hears(button, "click")) && !holds(button, input),
  );
  for (const box of lineage(input).slice(1, MAX_CLIMB)) {
    const near = buttons.filter((button) => holds(box, button) && isVisible(button) && fits(button));
    if (near.length > 0) return near.sort(inDrawnOrder);
  }
  return [];
}

const maySend = (button: Element): boolean => !OTHER_WORK.test(namingOf(button).name);

export function sendButtonOf(input: Element): Element | undefined {
  return buttonsNear(input, (button) => SENDING.test(wordsOf(button)) && maySend(button)).at(-1);
}

const spareButtonOf = (input: Element): Element | undefined =>
  buttonsNear(input, (button) => inDrawnOrder(input, button) < 0).findLast(maySend);

const refOf = (element: Element): string => `e${refs.numberOf(element)}`;

function identityOf(field: Element, fields: Element[]): string {
  const key = (each: Element): string => [each.localName, ...attributesOf(each, ["id", "name"])].join(" ");
  const later = fields.slice(fields.indexOf(field) + 1);
  return `${key(field)} ${later.filter((other) => key(other) === key(field)).length}`;
}

function scoreOf(field: Element, isKnown: boolean): number {
  const words = [wordsOf(field), ...attributesOf(field, ["name", "placeholder", "data-placeholder"])].join(" ");
  const merits: [boolean, number][] = [
    [isKnown, 200],
    [`${shownValue(field)} ${words}`.includes(MARK), 100],
    [!(field instanceof HTMLInputElement), 3],
    [CHATTY.test(words), 3],
    [sendButtonOf(field) !== undefined, 2],
    [Boolean(field.closest("form")?.querySelector("[type=password]")), -20],
    [NOT_CHATTY.test(words), -7],
    [closest(field, "nav,aside,header,[role=search]") !== undefined, -2],
    [isReadOnly(field), -5],
  ];
  return merits.reduce((sum, [applies, points]) => sum + (applies ? points : 0), 0);
}

/** The field that is most like a chat's input; of equals, the last. `known` is the identity of an earlier choice. */
export function findInput(known: string | null): { field: Element; facts: ChatInput } | undefined {
  const fields = queryAll(FIELDS)
    .filter((field) => (field.matches("input,textarea") || isEditor(field)) && isVisible(field))
    .sort(inDrawnOrder);
  const scored = fields.map((field) => {
    const identity = identityOf(field, fields);
    return { field, identity, score: scoreOf(field, identity === known) };
  });
  const best = scored.sort((a, b) => a.score - b.score).at(-1);
  if (!best || best.score < 0) return undefined;
  const { field, identity, score } = best;
  const [send, spare] = [sendButtonOf(field), spareButtonOf(field)];
  const facts = {
    ref: refOf(field),
    identity,
    score,
    value: shownValue(field),
    multiline: !(field instanceof HTMLInputElement),
    maxLength: Number(field.getAttribute("maxlength")) || null,
    usable: !isDisabled(field) && !isReadOnly(field),
    sendRef: send && refOf(send),
    spareRef: spare && !send ? refOf(spare) : undefined,
  };
  return { field, facts };
}
