import { isAlike, isChoice, isField } from "../dom/roles.ts";
import { childrenOf, closest, elementsIn, lineage } from "../dom/tree.ts";
import { namingOf } from "../names/names.ts";
import { hasWords, textOf, tidy } from "../names/text.ts";
import { leadToOnePlace } from "./locate.ts";

export const SITE_NAVIGATION =
  "nav,header,footer,[role=navigation],[role=menubar],[role=menu],[role=tablist],[role=toolbar]";
const MAX_ROW_TEXTS = 16;

/** A link in which some words are set off, as a search's hit is. Its text is one piece. */
const isMarkedUpLink = (element: Element): boolean =>
  element.matches("a:has(*)") &&
  element.checkVisibility() &&
  [...element.childNodes].some((node) => node instanceof Text && node.data !== node.data.trim()) &&
  [...element.children].every((child) => getComputedStyle(child).display === "inline") &&
  hasWords(textOf(element));

function piecesOf(element: Element, pieces: string[] = []): string[] {
  for (const child of childrenOf(element)) {
    if (pieces.length >= MAX_ROW_TEXTS) break;
    if (child instanceof Text && hasWords(child.data)) pieces.push(tidy(child.data).slice(0, 200));
    else if (child instanceof Element && isMarkedUpLink(child)) pieces.push(textOf(child).slice(0, 200));
    else if (child instanceof Element && !child.matches("select,textarea") && child.checkVisibility())
      piecesOf(child, pieces);
  }
  return pieces;
}

/** Records have like ids or none, as `row-1` and `row-2` do. `sidebar` and `content` are parts of a page. */
function areOwnSections(a: Element, b: Element): boolean {
  const isNamedPart = ({ id }: Element): boolean => id !== "" && !/\d/.test(id);
  const sharesClass = [...a.classList].some((name) => b.classList.contains(name));
  return a !== b && !sharesClass && (isNamedPart(a) || isNamedPart(b));
}

/** The one of several like rows, cards or results that an element belongs to. */
export function rowOf(element: Element, role: string): { texts: string[]; count: number } | undefined {
  const chain = lineage(element);
  const labelled = (isField(role) || isChoice(role)) && !namingOf(element, role).inferred;
  if (labelled && !closest(element, "tbody tr:has(td + td + td),[role=row]")) return undefined;
  if (chain.some((at) => at.matches(SITE_NAVIGATION) && !at.closest("article,li,tr"))) return undefined;
  const kind = element.localName + (element instanceof HTMLInputElement ? `[type="${element.type}"]` : "");
  for (const at of chain.slice(0, 7)) {
    if (at === document.body || at.matches("form:not(li *,tr *),td,th,[role=cell],[role=gridcell]")) continue;
    const listed = at.matches("tbody > tr:has(td + td),li,article,[role=row],[role=listitem],[role=option]");
    // The fields and buttons of a form are alike too, but are not records.
    const isPlainControl = at === element && (role !== "clickable" || closest(at, "tr,li"));
    if (!listed && (isField(role) || isPlainControl)) continue;
    if (at.matches("tr") && isField(role) && at.childElementCount < 3) return undefined;
    const twins = elementsIn(at.parentElement).filter(
      (other) =>
        isAlike(at, other) &&
        (listed || !areOwnSections(at, other)) &&
        (other.matches(kind) || other.querySelector(kind)),
    );
    const texts = piecesOf(at);
    // A toolbar that stands above and below a record is no list.
    const leadsToSame = (twin: Element): boolean =>
      [...twin.querySelectorAll("a")].some((link) => leadToOnePlace([element, link]));
    const isCopy = (twin: Element): boolean =>
      twin.outerHTML === at.outerHTML || (piecesOf(twin).join() === texts.join() && leadsToSame(twin));
    if (!listed && twins.length === 2 && twins.every(isCopy)) return undefined;
    const isLoneButton = !listed && texts.length <= 1 && element.matches("button,input");
    if (twins.length > 1 && !isLoneButton) return { texts, count: twins.length };
    if (listed && texts.length > 1) return { texts, count: 1 };
  }
  return undefined;
}
