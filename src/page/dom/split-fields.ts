// One value that is spread over several fields: the parts of a date, or the boxes of a code.
import { boxOf, shareLine } from "./boxes.ts";
import { lineage } from "./tree.ts";

export type DatePart = "year" | "month" | "day" | "hour" | "minute" | "second" | "period";

const MAX_CLIMB = 4;
const MAX_PART_PX = 130;
const MAX_BOX_PX = 70;
const TYPED = "input:is(:not([type]),[type=text],[type=number],[type=tel],[type=password])";
const SEGMENTS = `[role=spinbutton],[data-segment][tabindex],${TYPED}`;
const MARKS = ["data-type", "data-segment", "autocomplete", "name", "id", "placeholder", "aria-label"];
/** How attributes and placeholders name the parts. A part with none of these names is told by its maximum. */
const SPELLINGS: [DatePart, RegExp][] = [
  ["period", /period|meridiem|am ?pm/],
  ["year", /\b(year|yyyy|jjjj|aaaa)\b/],
  ["month", /\bmonth\b/],
  ["day", /\b(day|dd)\b/],
  ["hour", /\b(hours?|hh)\b/],
  ["minute", /\bminutes?\b/],
  ["second", /\bseconds?\b/],
];

function partOf(segment: Element, earlier: (DatePart | undefined)[]): DatePart | undefined {
  const said = MARKS.map((name) => segment.getAttribute(name) ?? "").join(" ");
  const words = said
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .toLowerCase();
  const spelled = SPELLINGS.find(([, spelling]) => spelling.test(words))?.[0];
  const most = Number(segment.ariaValueMax ?? segment.getAttribute("max"));
  if (spelled) return spelled;
  if (most >= 1900 || segment.getAttribute("maxlength") === "4") return "year";
  if (most >= 28 && most <= 31) return "day";
  if (most === 59 || (/\bmm\b/.test(words) && earlier.includes("hour")))
    return earlier.includes("minute") ? "second" : "minute";
  if (most === 23 || most === 24) return "hour";
  if (most !== 12 && !/\bmm\b/.test(words)) return undefined;
  if (earlier.includes("minute")) return "period";
  return earlier.includes("month") ? "hour" : "month";
}

const shownIn = (holder: Element, selector: string): Element[] =>
  [...holder.querySelectorAll(selector)].filter(
    (one) =>
      one.checkVisibility({ opacityProperty: one.role !== "spinbutton", visibilityProperty: true }) &&
      one.ariaHidden !== "true",
  );

/** The parts of the one date or time that an element holds. Empty if it holds anything else. */
export function datePartsIn(holder: Element): Map<DatePart, Element> {
  const segments = shownIn(holder, SEGMENTS).slice(0, 9);
  const parts: (DatePart | undefined)[] = [];
  for (const segment of segments) parts.push(boxOf(segment).width <= MAX_PART_PX ? partOf(segment, parts) : undefined);
  const found = new Map(
    segments.flatMap((segment, at): [DatePart, Element][] => (parts[at] ? [[parts[at], segment]] : [])),
  );
  return found.size === segments.length && found.size > 1 ? found : new Map();
}

/** What holds all the parts of the date that a segment, or a caption, belongs to. */
export function dateAround(element: Element): Element | undefined {
  const isSegment = element.matches(SEGMENTS);
  if (isSegment && boxOf(element).width > MAX_PART_PX) return undefined;
  const holder = lineage(element)
    .slice(0, isSegment ? MAX_CLIMB + 1 : 3)
    .find((at) => at.querySelectorAll(SEGMENTS).length > 1);
  return holder && datePartsIn(holder).size > 0 ? holder : undefined;
}

const isSquare = (box: Element): boolean =>
  box.clientWidth <= MAX_BOX_PX && getComputedStyle(box).textAlign === "center" && !box.closest("td,[role=gridcell]");

/** How many characters a box is for. Undefined for an ordinary field. */
export function capacityOf(box: Element, count: number): number | undefined {
  if (!(box instanceof HTMLInputElement) || box.clientWidth > MAX_PART_PX * 2) return undefined;
  if (box.maxLength === 1 || box.getAttribute("size") === "1") return 1;
  // A box for one character may allow the whole code, so that it can be pasted.
  const takesGroup = box.maxLength > 1 && box.maxLength < count;
  if (count > 3 && !takesGroup && isSquare(box)) return 1;
  return box.maxLength > 0 && box.maxLength <= 6 ? box.maxLength : undefined;
}

/** The boxes of the code that an element holds, or is one of. */
export function boxesAround(element: Element): Element[] {
  const isBox = element.matches(TYPED);
  if (isBox && capacityOf(element, Number.POSITIVE_INFINITY) === undefined) return [];
  const holders = lineage(element).slice(0, isBox ? MAX_CLIMB + 1 : 1);
  const rows = holders.map((at) => shownIn(at, TYPED));
  // A code may be drawn as two groups.
  const boxes = rows.findLast((row) => {
    const [first] = row;
    return first && row.every((box) => capacityOf(box, row.length) && shareLine(boxOf(box), boxOf(first)));
  });
  return boxes && boxes.length > 1 ? boxes : [];
}
