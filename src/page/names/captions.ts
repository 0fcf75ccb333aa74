// The label that a person would read off the layout. Each text near a field gets a cost, and the cheapest is its caption.
import { gapBetween, shareColumn, shareLine } from "../dom/boxes.ts";
import { CELLS, headerOf } from "../dom/cells.ts";
import { isChoice } from "../dom/roles.ts";
import { standInFor, surfaceOf } from "../dom/stand-ins.ts";
import { closest, elementsIn, holds, lineage, parentOf } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { HEADINGS } from "./nearby.ts";
import { drawnBox, type Neighbour, neighboursOf } from "./neighbours.ts";
import { hasWords, textOf, tidy } from "./text.ts";

type Side = "inside" | "left" | "right" | "above" | "below";

const NEVER = Number.POSITIVE_INFINITY;
/** Costs are on the scale of pixels: a caption above costs its gap too, and one beside it a tenth of that. */
const SIDE_COSTS: Record<"field" | "choice", Record<Side, number>> = {
  field: { left: 10, above: 20, inside: 30, right: 80, below: 90 },
  choice: { right: 0, inside: 0, left: 15, below: 60, above: 70 },
};
const COSTS = { outerHolder: 20, sharedHeading: 60, smallPrint: 50, shownValue: 90 };
/** A field with a placeholder, or with words of its own, takes only a caption that is plainly its own. */
const MOST = { hinted: 75, bare: 220 };
const REACH_PX = { beside: 700, stacked: 45, inOwnHolder: 130, indent: 50 };
const MAX_LENGTH = { label: 100, prose: 60 };
const MAX_TRACK_CLIMB = 5;
const LABELS = "label,legend,th,dt";

export interface Caption {
  text: string;
  element: Element;
}

interface Layout {
  box: DOMRect;
  role: string;
  isHinted: boolean;
  fontSize: number;
  neighbours: Neighbour[];
  /** The level of the smallest holder that has another field in it. */
  sharedFrom: number;
}

function sideOf(text: DOMRect, field: DOMRect): Side | undefined {
  if (shareLine(text, field)) {
    if (text.right <= field.left + 4) return "left";
    return text.left >= field.right - 4 ? "right" : "inside";
  }
  if (text.top > field.top && text.bottom < field.bottom) return undefined;
  return text.top < field.top ? "above" : "below";
}

/** On a line of fields and texts, each text has a field on either side. The ends of the line tell whose it is. */
function sideRuledOut({ box, neighbours, sharedFrom }: Layout): Side | undefined {
  const onLine = neighbours.filter(
    ({ level, boxes }) => level === sharedFrom && boxes.some((at) => shareLine(at, box)),
  );
  if (onLine.every(({ text }) => text)) return undefined;
  const [leads, trails] = [false, true].map(
    (isAfter) => onLine.findLast((one) => one.isAfter === isAfter)?.text !== undefined,
  );
  const isCut =
    neighbours.findLast(({ isAfter }) => !isAfter) === onLine.findLast(({ isAfter }) => !isAfter) && onLine.length > 10;
  if (isCut) return undefined;
  if (!trails) return "right";
  return leads ? undefined : "left";
}

function isBlocked({ box, neighbours }: Layout, text: DOMRect, side: Side, isOwn: boolean): boolean {
  const isBeside = side === "left" || side === "right";
  return neighbours.some(({ text: isText, boxes: [other] }) => {
    if (isText || !other) return false;
    const isBetween = sideOf(other, box) === side && gapBetween(other, box) < gapBetween(text, box);
    if (isBeside) return isBetween;
    const isItsCaption = !isOwn && shareLine(text, other) && gapBetween(text, other) < REACH_PX.indent;
    return isItsCaption || (isBetween && shareColumn(other, box));
  });
}

function costOfPlace(layout: Layout, { text = "", level, element }: Neighbour, line: DOMRect): number {
  const { box, role } = layout;
  const side = sideOf(line, box);
  const isOwn = level < layout.sharedFrom;
  if (!side || isBlocked(layout, line, side, isOwn)) return NEVER;
  const cost = SIDE_COSTS[isChoice(role) ? "choice" : "field"][side];
  const gap = Math.max(0, gapBetween(line, box));
  if (side === "inside") {
    // A sign or a unit may be drawn in a field too, and in a dropdown its value.
    const isWord = /\p{L}{3}|\p{sc=Han}{2}/u.test(text) && line.left < box.left + box.width / 2;
    return isWord || isChoice(role) ? cost + (role === "combobox" ? COSTS.shownValue : 0) : NEVER;
  }
  if (side === "left" || side === "right")
    return gap > REACH_PX.beside || (!isOwn && sideRuledOut(layout) === side) ? NEVER : cost + gap / 10;
  if (/^[A-Za-z]$/.test(text) && !isChoice(role) && !element.matches(LABELS)) return NEVER;
  const isInLine = line.left < box.right && (isOwn || line.left >= box.left - REACH_PX.indent);
  const reaches = isOwn ? gap <= REACH_PX.inOwnHolder : side === "above" && gap <= REACH_PX.stacked;
  return isInLine && reaches ? cost + gap : NEVER;
}

/** An instruction, as against a name or a question. */
function isSentence(text: string): boolean {
  const words = Math.max(text.split(" ").length, (text.match(/\p{sc=Han}/gu)?.length ?? 0) / 3);
  if (/[:：?？*]$/.test(text)) return false;
  return text.length > MAX_LENGTH.prose || words > 8 || (words > 2 && /[.!。！]$/.test(text));
}

function costOfText(
  { role, isHinted, fontSize, neighbours }: Layout,
  { text = "", element, isTaken, isLink }: Neighbour,
): number {
  if (isTaken || (isLink && !isChoice(role)) || text.length > MAX_LENGTH.label) return NEVER;
  if (closest(element, LABELS) && !element.matches("legend")) return 0;
  const style = getComputedStyle(element);
  // A box is ticked beside a sentence, or beside text that takes the click too.
  if (!isChoice(role) && (isSentence(text) || style.cursor === "pointer")) return NEVER;
  if (element.closest(HEADINGS)) {
    const next = neighbours.find((one) => one.isAfter && (!one.text || one.element.closest(HEADINGS)));
    if (isHinted) return NEVER;
    const headsMoreFields = next && !next.text;
    return headsMoreFields ? COSTS.sharedHeading : 0;
  }
  const isCalledHint = element.matches("small,small *,[class*=hint],[class*=help],[class*=description]");
  return isCalledHint || Number.parseFloat(style.fontSize) < 0.7 * fontSize ? COSTS.smallPrint : 0;
}

function bestCaption(field: Element, role: string, isHinted: boolean): Caption | undefined {
  if (drawnBox(field).width === 0 || !(isVisible(field) || standInFor(field))) return undefined;
  const surface = surfaceOf(field);
  const neighbours = neighboursOf(surface ?? field);
  const levels = (isText: boolean): number[] =>
    neighbours.filter(({ text }) => Boolean(text) === isText).map(({ level }) => level);
  const layout: Layout = {
    ...{ role, isHinted, neighbours },
    box: drawnBox(field),
    fontSize: Number.parseFloat(getComputedStyle(field).fontSize),
    sharedFrom: Math.min(...levels(false)),
  };
  const holders = [...new Set(levels(true))].sort((a, b) => a - b);
  let best: { caption?: Caption; cost: number } = { cost: isHinted ? MOST.hinted : MOST.bare };
  for (const neighbour of neighbours) {
    const { text, element, boxes, level } = neighbour;
    if (!text) continue;
    const place = Math.min(...boxes.map((line) => costOfPlace(layout, neighbour, line)));
    if (place === NEVER) continue;
    const cost = place + costOfText(layout, neighbour) + COSTS.outerHolder * holders.indexOf(level);
    if (cost < best.cost) best = { caption: { text, element }, cost };
  }
  return best.caption;
}

/** A slider's handle may stand far from the caption of its track. */
function captionOfTrack(handle: Element): Caption | undefined {
  const around = lineage(handle).slice(1, MAX_TRACK_CLIMB);
  const track = around.findLast((at) => !/\p{L}/u.test(at.textContent));
  return track && bestCaption(track, "slider", false);
}

/** In a table, a field with no words in its own cell is named by its column and its row. */
export function captionOf(field: Element, role: string, isHinted = false): Caption | undefined {
  const cell = closest(field, CELLS);
  const header = cell && headerOf(cell);
  const caption = header && !hasWords(cell.textContent) ? undefined : bestCaption(field, role, isHinted);
  if (!header && !caption && role === "slider") return captionOfTrack(field);
  if (!header || (caption && holds(cell, caption.element))) return caption;
  const subject = elementsIn(parentOf(cell)).find((other) => other !== cell && hasWords(textOf(other)));
  const text = tidy(`${textOf(header)} ${subject ? textOf(subject) : ""}`).slice(0, MAX_LENGTH.label);
  return { text, element: subject ?? header };
}
