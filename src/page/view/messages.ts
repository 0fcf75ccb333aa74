import { allRoots, queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { hasWords, textOf } from "../names/text.ts";

const MAX_MESSAGES = 20;
const MAX_LENGTH = 400;
const MAX_TEXT_NODES = 1500;
const NOTICES = "[role=alert],[role=status],[role=alertdialog],[aria-live]:not([aria-live=off]),output";
const MAYBE_MARKED = "[class*=error i],[class*=invalid i],[class*=danger i],[class*=warning i],[id*=error i]";
/** Class names are the programmer's, whatever language the page speaks. */
const ERROR_MARK = /(^|[\s_-])(errors?|errorlist|errornote|invalid|danger|warning)($|[\s_-])|[a-z]Error/;
/** A link, a status in a table and a code sample are red for reasons of their own. */
const NO_MESSAGE = "a,a *,button,button *,body,html,label[for]:not(.error),td,td *:not(form *),pre *,code *,option";

function isRed(colour: string): boolean {
  const [red = 0, green = 0, blue = 0, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
  return alpha > 0.5 && red > 120 && red > 2 * green && red > 2 * blue;
}

function textsOf(elements: Element[]): string[] {
  const texts = elements
    .slice(0, 10 * MAX_MESSAGES)
    .filter((element) => !element.querySelector("input:not([type=hidden]),select,textarea") && isVisible(element))
    .map((element) => textOf(element))
    .filter((text) => hasWords(text) && text.length <= MAX_LENGTH);
  return [...new Set(texts)].slice(0, MAX_MESSAGES);
}

function withRedText(): Element[] {
  const holders = new Set<Element>();
  for (const root of allRoots()) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (holders.size < MAX_TEXT_NODES && walker.nextNode()) {
      const { parentElement, textContent } = walker.currentNode;
      if (parentElement && textContent?.trim()) holders.add(parentElement);
    }
  }
  return [...holders].filter((element) => isRed(getComputedStyle(element).color));
}

/** Text that the page announces to its user, good news or bad. */
export const notices = (): string[] => textsOf(queryAll(NOTICES));

/** Text that looks like bad news by its colour or its class. Its words are not read. */
export function complaints(): string[] {
  const marked = queryAll(MAYBE_MARKED).filter((one) => ERROR_MARK.test(`${one.getAttribute("class")} ${one.id}`));
  const onRed = queryAll(NOTICES).filter((one) => isRed(getComputedStyle(one).backgroundColor));
  const candidates = [...marked, ...onRed, ...withRedText()].filter((element) => !element.matches(NO_MESSAGE));
  return textsOf(candidates).filter((text) => !/^0 /.test(text));
}
