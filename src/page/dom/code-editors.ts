// Editors that keep their text in a model of their own, and draw only some of it.
import { boxOf, shareLine } from "./boxes.ts";
import { memo } from "./memo.ts";
import { hasEditContext, isEditor } from "./roles.ts";
import { surfaceOf } from "./stand-ins.ts";
import { descendantsOf, elementsIn, queryAll } from "./tree.ts";

const MAX_PARTS = 3000;
/** An empty block of this height stands for lines that are not drawn. */
const GAP_PX = 100;
const FIXED_WIDTH = /mono|courier|consol|menlo/i;

const isFixedWidth = (style: CSSStyleDeclaration): boolean => FIXED_WIDTH.test(style.fontFamily);

const hasGap = (editor: Element): boolean =>
  elementsIn(editor).some((line) => line.localName === "div" && !line.firstChild && line.clientHeight > GAP_PX);

export function isCodeEditor(field: Element): boolean {
  if (hasEditContext(field)) return true;
  if (field instanceof HTMLTextAreaElement) return surfaceOf(field) !== undefined;
  if (!isEditor(field)) return false;
  const style = getComputedStyle(field);
  return (style.whiteSpaceCollapse !== "collapse" && isFixedWidth(style)) || hasGap(field);
}

/** The pieces of text on a surface, without its gutter and whatever it keeps for measuring. */
function piecesOn(surface: Element): { text: string; box: DOMRect }[] {
  const isDrawn = (part: Element): boolean =>
    part.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    !part.closest("textarea,style,[role=alert],[aria-live],[role=listbox],[class*=gutter],[class*=line-numbers]");
  const holders = [surface, ...descendantsOf(surface, MAX_PARTS)].filter(isDrawn);
  const nodes = holders.flatMap((part) => [...part.childNodes].filter((node) => node instanceof Text));
  return nodes.map((node) => ({ text: node.data, box: boxOf(node) })).filter(({ box }) => box.height > 0);
}

export interface DrawnText {
  text: string;
  /** More may lie beyond what is drawn. */
  mayBePart: boolean;
}

/** The text on the surface of an editor that takes its keys through an unseen field. */
export function textOnSurface(surface: Element): DrawnText {
  const pieces = piecesOn(surface).sort((a, b) =>
    shareLine(a.box, b.box) ? a.box.left - b.box.left : a.box.top - b.box.top,
  );
  const steps = pieces.slice(1).map(({ box }, at) => box.top - (pieces[at]?.box.top ?? 0));
  const height = pieces[0]?.box.height ?? 0;
  const pitch = Math.min(1.6 * height, ...steps.filter((step) => step > height / 2));
  // An empty line has no text to find, only the room that it takes.
  const text = pieces.map(({ text }, at) => "\n".repeat(Math.round((steps[at - 1] ?? 0) / pitch)) + text).join("");
  const { bottom } = surface.getBoundingClientRect();
  const reachesEdge = pieces.length > 1 && (pieces.at(-1)?.box.bottom ?? 0) > bottom - pitch / 2;
  return { text: text.replace(/\u00a0/g, " ").replace(/[\u200b\u200c]/g, ""), mayBePart: reachesEdge };
}

/** Whether an editor may hold more than it draws. */
export function mayHoldMore(field: Element): boolean {
  const surface = surfaceOf(field);
  return surface ? !field.matches("input") && textOnSurface(surface).mayBePart : isEditor(field) && hasGap(field);
}

/** The unseen fields of editors and of drawn boxes, by what is drawn for each. */
export const editorsBySurface = memo((): Map<Element, Element> => {
  const fields = queryAll("textarea,input[autocomplete=one-time-code],div[role=textbox]:empty");
  return new Map(
    fields.flatMap((field): [Element, Element][] => {
      const surface = surfaceOf(field);
      return surface ? [[surface, field]] : [];
    }),
  );
});
