import { boxOf } from "../dom/boxes.ts";
import { openModal } from "../dom/layers.ts";
import { MODALS } from "../dom/roles.ts";
import { clip } from "../dom/secrets.ts";
import { elementAt, lineage, queryAll } from "../dom/tree.ts";
import { tidy } from "../names/text.ts";
import type { Line } from "../protocol.ts";
import { blockWriter } from "./block-text.ts";
import { mergeGaps, nearest } from "./budget.ts";
import { controlReader } from "./control-reader.ts";
import { pagersAfter } from "./pagers.ts";
import { type Block, CUT_NOTE, walk } from "./walk.ts";

/** On a page with more elements than this, what lies far from the viewport is counted but not walked. */
const LARGE_PAGE = 1500;
const SCREENS = { above: 1, below: 2.5 };
const INLINE = new Set(["a", "b", "code", "em", "i", "span", "strong"]);
/** Down the middle of the screen, and where a panel or a notice would be at its sides. */
const SPOTS: [number, number][] = [
  [0.5, 0.5],
  [0.5, 0.05],
  [0.5, 0.95],
  [0.92, 0.1],
  [0.92, 0.92],
  [0.08, 0.92],
];
const MANY_SIBLINGS = 100;
const SIDE_CONTENT = "nav,aside,footer,[role=navigation],[role=complementary]";
const SUMMED = "h1,h2,h3,a[href],button,input:not([type=hidden]),select,textarea";
const POPUPS = `${MODALS},[role=listbox],[role=menu],[role=alert]`;

/** `wanted` are walked wherever they are: something fixed to the screen may belong to an element that is far away. */
function farTest(wanted: Element[], pagers: Element[]): ((element: Element) => boolean) | undefined {
  if (!document.getElementsByTagName("*")[LARGE_PAGE]) return undefined;
  const kept = new Set([...wanted, ...pagers].flatMap(lineage));
  for (const pager of pagers) for (const part of pager.querySelectorAll("*")) kept.add(part);
  const [top, bottom] = [-SCREENS.above * innerHeight, (1 + SCREENS.below) * innerHeight];
  let passed: { parent: Element | null; inARow: number } = { parent: null, inARow: 0 };
  return (element) => {
    const parent = element.parentElement;
    // In a very long run of siblings, the rest are no nearer than the last hundred.
    if (parent === passed.parent && passed.inARow >= MANY_SIBLINGS) return !kept.has(element);
    // Words within a line are as near as their paragraph.
    if (INLINE.has(element.localName) && !parent?.childNodes[MANY_SIBLINGS]) return false;
    const box = element.getBoundingClientRect();
    const isBelow = box.top > bottom;
    passed = { parent, inARow: isBelow && parent === passed.parent ? passed.inARow + 1 : 0 };
    if (!isBelow && (box.bottom >= top || box.height === 0)) return false;
    return !kept.has(element) && (isBelow || box.top + element.scrollHeight < top);
  };
}

const elementOf = (node: Node): Element =>
  node instanceof Element ? node : (node.parentElement ?? document.documentElement);

function distanceOf({ anchor, layer }: Block, box: DOMRect, pagers: Element[]): number {
  const element = elementOf(anchor);
  if (pagers.some((pager) => pager.contains(element))) return -layer - 0.5;
  const away = Math.max(0, box.top - innerHeight, -3 * box.bottom) + Math.max(0, box.left - innerWidth, -box.right);
  if (away === 0 && element.closest(POPUPS)) return -layer - 1;
  if (element.closest(SIDE_CONTENT)) return 2 * away + innerHeight / 2;
  return away === 0 ? -layer : away;
}

const headingText = (heading: Element): string =>
  `${"#".repeat(Number(heading.localName[1]))} ${tidy(heading.textContent ?? "").replace(/\s*¶$/, "")}`;

function summary(elements: Element[]): Pick<Line, "controls" | "headings"> {
  // One search for both, since each passes over most of the page.
  const found = elements.flatMap((element) => {
    if (element.matches(SUMMED)) return [element];
    return element.firstElementChild ? [...element.querySelectorAll(SUMMED)] : [];
  });
  const headings = found.filter((element) => element instanceof HTMLHeadingElement);
  const shown = headings.filter((one) => one.checkVisibility({ opacityProperty: true, visibilityProperty: true }));
  return { controls: found.length - headings.length, headings: shown.map(headingText) };
}

const note = (text: string, distance: number): Line => ({ text, distance, controls: 0, headings: [] });

/** This document's lines. Given a budget, those beyond it come back merged into gaps. */
export function snapshot(tokens: number | null): { title: string; lines: Line[] } {
  const reader = controlReader();
  const dialogs = queryAll(MODALS);
  const modal = openModal(dialogs);
  const spots = tokens === null ? [] : SPOTS;
  const onScreen = spots.flatMap(([across, down]) => elementAt(innerWidth * across, innerHeight * down) ?? []);
  const pagers = pagersAfter(onScreen);
  const isFar = tokens === null ? undefined : farTest([...onScreen, ...dialogs, ...(modal ? [modal] : [])], pagers);
  const front = modal ? walk(modal, { ...reader, ...(isFar && { isFar }) }) : undefined;
  const shown: typeof reader.shown = (element, ...rest) => element === modal || reader.shown(element, ...rest);
  const page = walk(document.documentElement, { ...reader, shown, ...(isFar && { isFar }) });
  const blocks = [...(front?.blocks ?? []), ...page.blocks];
  const write = blockWriter(blocks, tokens);

  const placed = blocks.map((block, index) => {
    const box = tokens === null ? new DOMRect() : boxOf(block.anchor);
    const away = tokens === null ? 0 : distanceOf(block, box, pagers);
    return {
      block,
      text: "",
      above: box.bottom < 0,
      distance: index < (front?.blocks.length ?? 0) ? away - 1e6 : away,
    };
  });
  const near = placed.filter(({ block }) => !block.far);
  const chosen = nearest(near, tokens ?? Number.POSITIVE_INFINITY, (item) => {
    item.text = write(item.block);
    return tokens === null ? "" : item.text;
  });
  const lines = placed.map((item): Line => {
    const { block, text, above, distance } = item;
    const controls = block.parts.filter((part) => typeof part !== "string").length;
    const title =
      block.kind === "heading"
        ? [block.prefix + tidy(block.parts.filter((part) => typeof part === "string").join(" "))]
        : [];
    const line = { text, distance, above, controls, headings: title, ...(block.far && summary(block.far)) };
    if (!chosen.has(item)) return { ...line, text: "", omitted: above ? "above" : "below" };
    return block.frameId ? { ...line, frameId: block.frameId } : line;
  });
  if (front) {
    lines.splice(front.blocks.length, 0, note("(behind the dialog)", -2e6));
    lines.unshift(note(`(dialog${modal?.ariaLabel ? ` ${JSON.stringify(clip(modal.ariaLabel, 80))}` : ""})`, -2e6));
  }
  if (page.cut) lines.push(note(CUT_NOTE, -2e6));
  return { title: document.title, lines: mergeGaps(lines.filter((line) => line.text || line.omitted || line.frameId)) };
}
