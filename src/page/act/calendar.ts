// Reads the calendar that a date field has opened. It goes by what is drawn: a run of days, and a month and a year over it.
import { monthIn } from "../../text/dates.ts";
import { fold } from "../../text/normalize.ts";
import { boxOf, shareLine } from "../dom/boxes.ts";
import { elementOf, handles } from "../dom/handles.ts";
import { isDisabled, roleOf } from "../dom/roles.ts";
import { childrenOf, descendantsOf, holds, inDrawnOrder, lineage } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { hasWords, textOf } from "../names/text.ts";
import type { Handle } from "../protocol.ts";
import { shownValue } from "../view/control-text.ts";
import { appearedFor } from "./popups.ts";

const MAX_PARTS = 2500;
const MIN_DAYS = 28;
const MAX_ARROW_PX = 70;
const OFF = "[class*=disabled i]:not([class*=not-disabled]),[data-disabled]:not([data-disabled=false])";

export interface Calendar {
  year: number;
  /** From 1. */
  month: number;
  /** From the 1st on. */
  days: { handle: Handle; disabled: boolean }[];
  /** What may turn the page, from the left. How far each one turns it is found out by pressing it. */
  arrows: { handle: Handle; isBack: boolean }[];
  /** A list or a field that sets the year at once. */
  yearField?: Handle;
}

const ownText = (element: Element): string =>
  fold(
    childrenOf(element)
      .map((child) => (child instanceof Text ? child.data : ""))
      .join(""),
  ).trim();

/** The first run that counts from 1 to a month's end. The numbers of weeks may stand in it. */
function daysAmong(parts: Element[]): Element[] {
  const numbered = parts.filter(
    (part) =>
      /^\d\d?$/.test(ownText(part)) &&
      !part.closest("select,th,[class*=week-n i],[class*=weeknum i]") &&
      isVisible(part),
  );
  for (const [start, first] of numbered.entries()) {
    if (Number(ownText(first)) !== 1) continue;
    const days: Element[] = [];
    let skipped = 0;
    for (const part of numbered.slice(start)) {
      if (Number(ownText(part)) === days.length + 1) {
        days.push(part);
        skipped = 0;
      } else if (++skipped > 1) break;
    }
    if (days.length >= MIN_DAYS) return days;
  }
  return [];
}

function monthAndYear(texts: string[]): { year: number; month: number } | undefined {
  const title = fold(texts.join(" "));
  const year = /(?<!\d)(19|2[01])\d\d(?!\d)/.exec(title)?.[0];
  const [, numbered, byUnit] = /\d{4}\s*[-/.]\s*(\d\d?)(?!\d)|(\d\d?)\s*[月월]/.exec(title) ?? [];
  const month = monthIn(title, document.documentElement.lang) ?? Number(numbered ?? byUnit);
  return year && month ? { year: Number(year), month } : undefined;
}

const marksOf = (part: Element): string => `${part.getAttribute("class")} ${part.ariaLabel}`;
/** Class names are the programmer's, whatever language the page speaks. */
const isCalledArrow = (part: Element): boolean => /prev|next/i.test(marksOf(part));

/** Where a title's own words are. Its element may span the calendar, arrows and all. */
function wordsBox(title: Element): DOMRect {
  const words = childrenOf(title).find((child) => child instanceof Text && child.data.trim());
  return boxOf(words ?? title);
}

function arrowsAmong(parts: Element[], titles: Element[]): Calendar["arrows"] {
  const lines = titles.map(wordsBox);
  const isArrow = (part: Element): boolean => {
    const box = boxOf(part);
    if (box.width > MAX_ARROW_PX || box.width === 0 || !lines.some((line) => shareLine(line, box))) return false;
    if (titles.some((title) => holds(part, title)) || part.matches("input,select") || !isVisible(part)) return false;
    return isCalledArrow(part) || (roleOf(part) !== undefined && !hasWords(textOf(part)));
  };
  const found = parts.filter(isArrow);
  const pressable = found.filter((one) => roleOf(one));
  // Of an arrow and its icon, or its wrapper, the one that is a control stands for both.
  const arrows = found.filter(
    (one) => pressable.includes(one) || !pressable.some((other) => holds(one, other) || holds(other, one)),
  );
  const usable = (arrows.some(isCalledArrow) ? arrows.filter(isCalledArrow) : arrows).filter((one) => !isDisabled(one));
  const isLeftOfTitle = (arrow: Element): boolean => boxOf(arrow).left < Math.min(...lines.map(({ left }) => left));
  const isOneSided = usable.every(isLeftOfTitle) || !usable.some(isLeftOfTitle);
  return usable.map((arrow, at) => {
    const isBackByPlace = isOneSided && usable.length > 1 ? at < usable.length / 2 : isLeftOfTitle(arrow);
    return {
      handle: handles.numberOf(arrow),
      isBack: isCalledArrow(arrow) ? /prev/i.test(marksOf(arrow)) : isBackByPlace,
    };
  });
}

function calendarIn(popup: Element): Calendar | undefined {
  const parts = descendantsOf(popup, MAX_PARTS, (part) => !part.matches("select"));
  const days = daysAmong(parts);
  const [first] = days;
  if (!first) return undefined;
  const said = (part: Element): string => (part.matches("select,input") ? shownValue(part) : ownText(part));
  const isOver = (part: Element): boolean =>
    said(part) !== "" && boxOf(part).bottom <= boxOf(first).top && isVisible(part);
  const isTitle = (part: Element): boolean =>
    /\d{4}|\d\s*[月월]/.test(said(part)) || monthIn(said(part), document.documentElement.lang) !== undefined;
  const texts = parts.filter(isOver).sort(inDrawnOrder);
  const over = texts.filter(isTitle);
  // A weekday may be spelled like a month, and a larger title further up may give the date that is chosen now.
  const lowest = over.filter((part) => /\d{4}/.test(said(part))).sort((a, b) => boxOf(b).bottom - boxOf(a).bottom)[0];
  const isOnItsLine = (part: Element): boolean => lowest !== undefined && shareLine(boxOf(part), boxOf(lowest));
  // In "2030", "-", "01" the month is known only by what stands before it.
  const numbers = texts.filter((part) => /^[\d\s./-]+$/.test(said(part)));
  const readings = [over.filter(isOnItsLine), over, numbers.filter(isOnItsLine)];
  const titles = readings.find((reading) => monthAndYear(reading.map(said))) ?? [];
  const shown = monthAndYear(titles.map(said));
  if (!shown) return undefined;
  const yearField = titles.find(
    (part) => part.matches("select,input:not([readonly])") && said(part).trim() === `${shown.year}`,
  );
  const isOff = (day: Element): boolean =>
    isDisabled(day) ||
    lineage(day)
      .slice(0, 3)
      .some((at) => at.matches(OFF));
  return {
    ...shown,
    days: days.map((day) => ({ handle: handles.numberOf(day), disabled: isOff(day) })),
    arrows: arrowsAmong(parts, titles),
    ...(yearField && { yearField: handles.numberOf(yearField) }),
  };
}

/** The first month that the popup of a field shows. */
export function calendarOf(handle: Handle): Calendar | null {
  const field = elementOf(handle);
  const outermost = (part: Element): Element => lineage(part).findLast((at) => !holds(at, field)) ?? part;
  for (const popup of new Set(appearedFor(field).map(outermost))) {
    const calendar = calendarIn(popup);
    if (calendar) return calendar;
  }
  return null;
}
