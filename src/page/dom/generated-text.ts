// Text that a style sheet writes into an element, with `::before` and `::after`.
import { memo } from "./memo.ts";
import { selectorsFor } from "./style-rules.ts";
import { allRoots } from "./tree.ts";

/** Where a sheet cannot be read, these are asked. */
const LIKELY = ":is(span,td,dd,b,em,strong,small,button)[class]:not(:has(*))";
const WORDS = /[\p{L}\p{N}✓✔✗✘]/u;
/** They mean something only beside a number. */
const SIGNS = /^\s*[\p{Sc}%+−–()-]+\s*$/u;
const ICON_FONT = /icon|symbol|awesome/i;

/** The elements that may have such text. */
export const writtenElements = memo((): Set<Element> => {
  const found = allRoots().flatMap((root) => {
    const selectors = new Set(selectorsFor(root, "written").map((selector) => selector ?? LIKELY));
    return selectors.size > 0 ? [...root.querySelectorAll([...selectors].join())] : [];
  });
  return new Set(found);
});

function isShown(style: CSSStyleDeclaration): boolean {
  const isFlattened = style.transform.startsWith("matrix(0, 0, 0, 0") || Number.parseFloat(style.fontSize) < 2;
  return style.display !== "none" && style.visibility === "visible" && style.opacity !== "0" && !isFlattened;
}

/** Ornaments, such as bullets, arrows and icons, are left out. */
export function generatedText(element: Element, side: "::before" | "::after"): string {
  if (!writtenElements().has(element)) return "";
  const style = getComputedStyle(element, side);
  const { content } = style;
  if (!content.startsWith('"') || !isShown(style) || ICON_FONT.test(style.fontFamily)) return "";
  const strings = content.replace(/" \/ ".*/, '"').matchAll(/"((?:[^"\\]|\\.)*)"/g);
  const text = Array.from(strings, ([, inner = ""]) => inner.replace(/\\a ?/g, " ").replace(/\\(.)/g, "$1")).join("");
  if (WORDS.test(text)) return style.display === "inline" && text.length === 1 ? text : ` ${text} `;
  const own = (element.textContent ?? "").trim();
  const touchesNumber = side === "::before" ? /^\p{Sc}?\s?\d/u.test(own) : /\d$/.test(own);
  const isBullet = element.localName === "li" || /[-–]\s$/.test(text);
  return SIGNS.test(text) && touchesNumber && !isBullet ? text : "";
}
