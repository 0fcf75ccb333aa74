import { normalize } from "../../text/normalize.ts";
import { handles } from "../dom/handles.ts";
import { openModal } from "../dom/layers.ts";
import { isDisabled, MODALS, roleOf } from "../dom/roles.ts";
import { isChecked } from "../dom/ticks.ts";
import { elementAt, holds, lineage, queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { namingOf } from "../names/names.ts";
import { textOf } from "../names/text.ts";
import type { Handle } from "../protocol.ts";
import { ACCEPT, ACKNOWLEDGE, MANAGE, PAYING, PURPOSE, REJECT, SAVE, TOPIC } from "./consent-words.ts";

const BUTTONS = "button,[role=button],input[type=button],input[type=submit],a,[onclick],[class*=btn],[class*=button]";
const TEXT_FIELDS = "textarea,input:is([type=text],[type=email],[type=password],[type=number],:not([type]))";
const CALLED_SO = ":is([class*=cookie i],[id*=cookie i]):not(html,body,main)";
const MAX_FRAME_TEXT = 5000;

/** The user has pressed something to do with consent, so a consent dialog in this document is left for them to answer. */
let isTheTask = false;
let lastOffered: Element | undefined;
const tried = new WeakSet<Element>();

export function notePress(surface: Element): void {
  const text = surface.textContent ?? "";
  if (
    surface !== lastOffered &&
    text.length < 60 &&
    /cookie|consent|tracking|(privacy|datenschutz).*(setting|choice|preference|einstellung)/i.test(text)
  ) {
    isTheTask ||= MANAGE.test(text) || surface.matches("a,button");
  }
}

const isFixed = (element: Element): boolean =>
  /fixed|sticky/.test(getComputedStyle(element).position) || element.matches(MODALS);

function layerOf(element: Element): Element | undefined {
  const chain = lineage(element).filter((at) => !at.matches("body,html"));
  const overlays = (at: Element): boolean =>
    getComputedStyle(at).position === "absolute" && Number(getComputedStyle(at).zIndex) > 0;
  return chain.find((at) => at.matches(MODALS)) ?? chain.find(isFixed) ?? chain.findLast(overlays);
}

/** Whether a layer lies over the whole viewport. */
export function isWalledOff(): boolean {
  const isCovered = (part: number): boolean => {
    const hit = elementAt(innerWidth * part, innerHeight * part);
    return hit !== null && layerOf(hit) !== undefined;
  };
  return document.querySelector(":modal") !== null || [0.5, 0.15, 0.85].every(isCovered);
}

export function floats(frame: Element | undefined): boolean {
  return (
    frame !== undefined &&
    isVisible(frame) &&
    (layerOf(frame) !== undefined || getComputedStyle(frame).position === "absolute")
  );
}

function isConsentWall(layer: Element): boolean {
  const text = `${layer.ariaLabel ?? ""} ${textOf(layer)}`;
  const asksForText = [...layer.querySelectorAll(TEXT_FIELDS)].some(isVisible);
  return (
    (TOPIC.test(text) || layer.closest(CALLED_SO) !== null) &&
    PURPOSE.test(text) &&
    !asksForText &&
    !layer.querySelector("main,nav")
  );
}

/** Each wall in this document, with its buttons. In a floating frame the whole document may be one. */
function walls(wholeFrame: boolean): Map<Element, Element[]> {
  const mentions = queryAll(":root,:host > *").some(
    (top) => TOPIC.test(top.textContent ?? "") || top.querySelector(CALLED_SO),
  );
  const body = wholeFrame && (document.body?.innerText.length ?? 0) < MAX_FRAME_TEXT ? document.body : undefined;
  const layers = [0.02, 0.5, 0.98].flatMap((down) => {
    const hit = mentions ? elementAt(innerWidth / 2, innerHeight * down) : null;
    return (hit && layerOf(hit)) ?? [];
  });
  const roleless = layers
    .flatMap((layer) => [...layer.querySelectorAll("div,span")].slice(0, 200))
    .filter((element) => roleOf(element));
  const buttons = (mentions ? [...new Set([...queryAll(BUTTONS), ...roleless])] : []).filter(
    (button) =>
      (button.textContent ?? "").trim().length < 70 && !button.querySelector("button,a") && button.checkVisibility(),
  );
  const byLayer = Map.groupBy(buttons, (button) => layerOf(button) ?? body);
  return new Map(
    [...byLayer].flatMap(([layer, list]): [Element, Element[]][] =>
      layer && isVisible(layer) && isConsentWall(layer) ? [[layer, list.filter(isVisible)]] : [],
    ),
  );
}

export interface ConsentStep {
  handle: Handle;
  label: string;
  /** More presses are needed after this one. */
  partial: boolean;
}

/** What to press next to be rid of a consent wall: refusing if it can be done at all, even behind "Settings". */
export function consentStep(wholeFrame: boolean, wanted: Handle | null): ConsentStep | null {
  const target = wanted === null ? undefined : handles.get(wanted);
  // A notice may stay open under its own settings.
  const front = openModal();
  const isBehind = ([layer]: [Element, Element[]]): number => Number(front !== undefined && !holds(front, layer));
  for (const [layer, buttons] of isTheTask ? [] : [...walls(wholeFrame)].sort((a, b) => isBehind(a) - isBehind(b))) {
    if (target && holds(layer, target)) continue;
    const labelOf = (button: Element): string => namingOf(button).name;
    const saying = (words: RegExp, also: (button: Element) => boolean = () => true): Element | undefined =>
      buttons.find(
        (button) =>
          words.test(normalize(labelOf(button))) &&
          !PAYING.test(labelOf(button)) &&
          !tried.has(button) &&
          !isDisabled(button) &&
          also(button),
      );
    const staysHere = (button: Element): boolean => !button.matches('a[href]:not([href^="#"],[href^="javascript"])');
    const save = saying(SAVE);
    const optIn =
      save &&
      [...layer.querySelectorAll("[type=checkbox],[role=switch],[role=checkbox]")].find(
        (box) => isChecked(box) && !isDisabled(box) && !tried.has(box),
      );
    const reject = saying(REJECT);
    const partial = reject
      ? undefined
      : (optIn ?? (save ? undefined : saying(MANAGE, (button) => staysHere(button) && !ACCEPT.test(labelOf(button)))));
    const button = reject ?? partial ?? save ?? saying(ACKNOWLEDGE) ?? saying(ACCEPT);
    if (!button) continue;
    if (partial) tried.add(button);
    lastOffered = button;
    return { handle: handles.numberOf(button), label: labelOf(button), partial: partial !== undefined };
  }
  return null;
}
