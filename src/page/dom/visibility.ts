import { hears } from "./hook-link.ts";
import { lineage, parentOf } from "./tree.ts";

const FAR_OFF_PX = 500;
const REVEALING_SELECTOR = /:hover/g;

/** Only what holds nothing else: a carousel's track is pushed away too, and its slides still show. */
function isPushedAway(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.firstElementChild) return false;
  const { right, bottom } = element.getBoundingClientRect();
  if (right >= 0 && bottom >= 0) return false;
  const { e: across, f: down } = new DOMMatrix(style.transform);
  const [left = 0, top = 0] = [style.left, style.top].map((offset) => Number.parseFloat(offset) || 0);
  return Math.min(across + left, down + top) < -FAR_OFF_PX;
}

/** Whether the element's own style hides it with all that it holds. `visibility` is apart, as a child can undo it. */
export function hidesItself(element: Element, style: CSSStyleDeclaration): boolean {
  const { display } = style;
  if (display === "none" || style.opacity === "0") return true;
  // Reading a style is the cost of a walk, and none of the rest applies to words in a line.
  if (display === "inline" || display === "contents") return false;
  const { transform, clipPath } = style;
  if (transform.startsWith("matrix(0, 0, 0, 0") || /^(inset\((50|100)%\)|circle\(0(px|%))/.test(clipPath)) return true;
  if (style.scale === "0" || style.filter.includes("opacity(0)")) return true;
  const position = style.position;
  if ((transform !== "none" || position === "relative") && isPushedAway(element, style)) return true;
  const placed = position === "absolute" || position === "fixed";
  const clips = style.overflowY !== "visible";
  if (!placed && !clips) return false;
  if (element === document.body || element === document.documentElement) return false;
  const box = element.getBoundingClientRect();
  if (clips && (box.width <= 1 || box.height <= 1)) return true;
  if (!placed) return false;
  if (/^rect\([01]px,? [01]px/.test(style.clip)) return true;
  if (position === "fixed" && box.width > 0 && box.height > 0) {
    // Inside a transformed element, what is fixed scrolls with the page.
    const isBeyond = box.bottom <= 0 || box.top >= innerHeight;
    if (box.right <= 0 || box.left >= innerWidth || (isBeyond && !Reflect.get(element, "offsetParent"))) return true;
  }
  // Measured from its container, so that a scrolled-away row is not taken for one parked off the page.
  const parked = Math.min(Number.parseFloat(style.left) + box.width, Number.parseFloat(style.top) + box.height);
  return parked < -FAR_OFF_PX && (box.right < 0 || box.bottom < 0);
}

export function hidesItsText(style: CSSStyleDeclaration): boolean {
  if (style.visibility !== "visible" || Number.parseFloat(style.fontSize) < 2) return true;
  if (Number.parseFloat(style.textIndent) < -FAR_OFF_PX) return true;
  const { color } = style;
  if (color.startsWith("rgba") && color.endsWith(", 0)")) return style.backgroundClip !== "text";
  return color === style.backgroundColor && style.backgroundImage === "none";
}

/** The outermost reason why a person cannot see the element, if there is one. */
function hiddenBy(element: Element): Element | undefined {
  const chain = lineage(element);
  const hider = chain.findLast((at) => hidesItself(at, getComputedStyle(at)));
  if (hider) return hider;
  const unseen = (at: Element): boolean => getComputedStyle(at).visibility !== "visible";
  if (unseen(element)) return chain.findLast(unseen);
  const drawn = chain.find((at) => getComputedStyle(at).display !== "contents");
  return drawn?.checkVisibility() ? undefined : element;
}

export function isVisible(element: Element): boolean {
  return element.isConnected && !hiddenBy(element);
}

const hoverSelectors = new WeakMap<CSSStyleSheet, { rules: number; selector: string }>();

function revealingSelectors(rules: CSSRuleList, outer = ""): string[] {
  return [...rules].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? revealingSelectors(rule.styleSheet.cssRules) : [];
    if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) return [];
    if (!(rule instanceof CSSStyleRule) && !(outer && "style" in rule)) {
      return rule instanceof CSSGroupingRule ? revealingSelectors(rule.cssRules, outer) : [];
    }
    const selector = rule instanceof CSSStyleRule ? rule.selectorText.replaceAll("&", `:is(${outer})`) : outer;
    const nested =
      rule instanceof CSSStyleRule && rule.cssRules.length ? revealingSelectors(rule.cssRules, selector) : [];
    const reveals = /display: (?!none)|visibility: visible|opacity: (?!0;)|max-height: (?!0)/;
    if (!selector.includes(":hover") || !reveals.test(rule.cssText)) return nested;
    const parts = selector.split(/,(?![^(]*\))/).filter((part) => part.includes(":hover"));
    return [...parts.map((part) => part.replace(REVEALING_SELECTOR, ":is(*)")), ...nested];
  });
}

function hoverSelectorOf(sheet: CSSStyleSheet): string {
  let known = hoverSelectors.get(sheet);
  try {
    if (known?.rules === sheet.cssRules.length) return known.selector;
    known = { rules: sheet.cssRules.length, selector: revealingSelectors(sheet.cssRules).join(",") };
  } catch {
    // Another site's style sheet cannot be read.
    return "";
  }
  hoverSelectors.set(sheet, known);
  return known.selector;
}

/** Whether a hidden element would show with the pointer on it or on what holds it. */
export function showsOnHover(hidden: Element): boolean {
  const root = hidden.getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return false;
  const parent = parentOf(hidden);
  const near = parent ? lineage(parent).slice(0, parent.localName === "td" ? 2 : 1) : [];
  // Frameworks listen for everything at their root, which is large and says nothing of one element.
  if (near.some((at) => hears(at, "hover") && !hears(at, "keys") && at.clientHeight < innerHeight / 2)) return true;
  return [...root.styleSheets, ...root.adoptedStyleSheets].some((sheet) => {
    const selector = hoverSelectorOf(sheet);
    return selector !== "" && hidden.matches(`:is(${selector})`);
  });
}

/** For an element that shows only on hover: what to put the pointer on next. */
export function hoverTrigger(element: Element): Element | undefined {
  const hider = hiddenBy(element);
  if (!hider || !showsOnHover(hider)) return undefined;
  return lineage(hider)
    .slice(1)
    .find((at) => at.getBoundingClientRect().height > 0 && at.getBoundingClientRect().width > 0);
}
