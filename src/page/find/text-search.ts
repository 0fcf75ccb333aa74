import { fold } from "../../text/normalize.ts";
import { placesIn, splitsName } from "../../text/phrases.ts";
import { allRoots, childrenOf, descendantsOf } from "../dom/tree.ts";
import { hidesItsText, hoverTrigger, isVisible } from "../dom/visibility.ts";
import { textOf } from "../names/text.ts";
import { GRADE, type Grade, grade, roughPattern } from "./match.ts";

const MAX_FOUND = 500;
const NOT_TEXT = "script,style,template,noscript,head,select,textarea";

export interface Found {
  element: Element;
  grade: Grade;
  /** The text node that matched, where the element holds more than that. */
  node?: Text;
}

function judge(element: Element, wanted: string, inner: boolean): Found[] {
  const nodes = [...element.childNodes].filter((node) => node instanceof Text);
  const own = nodes.map((node) => ({ element, node, grade: grade(node.data, wanted) }));
  const whole = inner ? GRADE.none : grade(textOf(element), wanted);
  if (whole === GRADE.exact) return [{ element, grade: whole }];
  const matching = own.filter((found) => found.grade !== GRADE.none);
  return matching.length > 0 || whole === GRADE.none ? matching : [{ element, grade: whole }];
}

/** The innermost visible elements that hold some text, found by descending only where it occurs. */
export function findText(wanted: string): Found[] {
  const rough = roughPattern(wanted);
  const found: Found[] = [];
  const queue: (Element | ShadowRoot)[] = allRoots().map((root) =>
    root instanceof Document ? root.documentElement : root,
  );
  for (const holder of queue) {
    if (found.length >= MAX_FOUND) break;
    let inner = false;
    for (let child = holder?.firstElementChild; child; child = child.nextElementSibling) {
      if (!rough.test(child.textContent ?? "")) continue;
      inner = true;
      if (!child.matches(NOT_TEXT)) queue.push(child);
    }
    if (!holder || (holder instanceof ShadowRoot && (inner || !rough.test(holder.textContent ?? "")))) continue;
    const element = holder instanceof ShadowRoot ? holder.host : holder;
    const matches = element === document.documentElement ? [] : judge(element, wanted, inner);
    if (matches.length === 0) continue;
    if (isVisible(element) ? !hidesItsText(getComputedStyle(element)) : hoverTrigger(element)) found.push(...matches);
  }
  return found;
}

export function hasHiddenText(text: string): boolean {
  const rough = roughPattern(text);
  const holders = [...document.querySelectorAll(`body :not(${NOT_TEXT})`)].filter(
    (element) => !element.firstElementChild && rough.test(element.textContent ?? ""),
  );
  return holders.length > 0 && !holders.some(isVisible);
}

/** Where some words are drawn in an element, a box for each line. Empty if no one piece of its text holds them. */
export function boxesOfWords(holder: Element, words: string): DOMRect[] {
  const sought = fold(words.trim());
  const nodes = [holder, ...descendantsOf(holder, MAX_FOUND)]
    .flatMap(childrenOf)
    .filter((node) => node instanceof Text);
  const whole = nodes.filter(({ data }) => fold(data.trim()) === sought);
  for (const node of [...whole, ...nodes]) {
    const [at] = placesIn(fold(node.data), sought, splitsName);
    if (at === undefined) continue;
    const range = new Range();
    range.setStart(node, at);
    range.setEnd(node, Math.min(node.length, at + sought.length));
    const boxes = [...range.getClientRects()].filter(({ width }) => width > 0);
    if (boxes.length > 0) return boxes;
  }
  return [];
}
