import { generatedText } from "../dom/generated-text.ts";
import { childrenOf } from "../dom/tree.ts";
import { hidesItself, hidesItsText } from "../dom/visibility.ts";

const NO_TEXT = new Set(["script", "style", "template", "noscript", "select", "textarea", "input", "desc"]);
const MAX_NODES = 400;

export const tidy = (text: string): string =>
  text
    .replace(/[\u200b\u00ad\ufeff\ue000-\uf8ff]/g, "")
    .replace(/\s+/g, " ")
    .trim();

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

export interface TextOptions {
  /** Includes what only a screen reader is told: labels of icons, and text that is clipped away. */
  spoken?: boolean;
  /** Left out, with all that it holds. */
  except?: (element: Element) => boolean;
}

/** A list that a widget holds, and shows only while it is open. */
export const isOpenList = (part: Element): boolean =>
  part.matches("[role=listbox],[role=menu],[role=tree]") && /absolute|fixed/.test(getComputedStyle(part).position);

/** Beside an element's own words, what a style sheet adds is a hint that comes and goes, and no part of a name. */
function drawnInto(element: Element, side: "::before" | "::after"): string {
  const text = generatedText(element, side);
  return text && hasWords(text) && hasWords(element.textContent) ? "" : text;
}

/** The text in an element, as far as a name needs it. */
export function textOf(top: Element, { spoken = false, except }: TextOptions = {}): string {
  let budget = MAX_NODES;
  const inside = (element: Element): string => {
    let text = drawnInto(element, "::before");
    const unseen = (): boolean => !spoken && topIsShown() && hidesItsText(getComputedStyle(element));
    for (const child of childrenOf(element)) {
      if (budget-- <= 0) break;
      if (child instanceof Text) text += child.data.trim() && unseen() ? "" : child.data;
      else if (child instanceof Element && !NO_TEXT.has(child.localName) && !except?.(child)) text += part(child);
    }
    return text + drawnInto(element, "::after");
  };
  const part = (element: Element): string => {
    if (element.localName === "title") return spoken ? ` ${element.textContent} ` : "";
    const style = getComputedStyle(element);
    if (style.display === "none" || (style.visibility !== "visible" && topIsShown())) return "";
    if (spoken ? style.opacity === "0" : hidesItself(element, style)) return "";
    const label = element.getAttribute("aria-label") ?? element.getAttribute("alt");
    if (spoken && label) return ` ${label} `;
    const apart = element.localName === "br" || !/^(inline|contents)$/.test(style.display);
    return apart ? ` ${inside(element)} ` : inside(element);
  };
  const topIsShown = (): boolean => getComputedStyle(top).visibility === "visible";
  return tidy(inside(top));
}
