// Tells the caller of each gesture at once, since its page may be gone a moment later.
import { begin } from "../act/settle.ts";
import { report } from "../dom/report.ts";
import { queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { startGlimpsing } from "../view/glimpses.ts";
import { inspect } from "../view/inspect.ts";
import { read } from "../view/markdown.ts";
import type { Deed, GestureReport, Mark } from "./types.ts";

export interface Meaning {
  deeds: Deed[];
  since?: number;
  mark?: Mark;
}

/** Says what a gesture means as the page stands now. With `isLast`, it will not be asked again. */
export type Reader = (isLast: boolean) => Meaning;

export const NOTHING: Meaning = { deeds: [] };

/** Starts at random, so that no two documents give out the same id. */
let nextId = Math.floor(Math.random() * 2 ** 45);
let current: { id: number; reader: Reader; told: string } | undefined;

/** What has happened since the last gesture began that is no gesture itself. */
export const meanwhile: { hasScrolled: boolean; copied?: string } = { hasScrolled: false };

function sightOfPage(): NonNullable<GestureReport["start"]>["sight"] {
  const hasFrames = queryAll("iframe,frame").some((frame) => frame.clientHeight > 3 && isVisible(frame));
  if (window !== top || hasFrames) return undefined;
  const lines = read("plain", null).map(({ text }) => text);
  return { ...inspect(), text: lines.join("\n").trim() };
}

/** Tells the current gesture again, if its meaning has changed. */
export function review(isLast = false): void {
  if (!current) return;
  const meaning = current.reader(isLast);
  const told = JSON.stringify(meaning);
  if (told !== current.told) report({ gesture: { id: current.id, ...meaning } });
  current.told = told;
}

/** Once the page's own listeners have had the event. */
export function reviewSoon(): void {
  setTimeout(review);
}

export function closeGesture(): void {
  review(true);
  current = undefined;
}

/** The id that the next gesture will have. */
export const comingId = (): number => nextId;

export const isCurrent = (reader: Reader | undefined): boolean => reader !== undefined && current?.reader === reader;

export function openGesture(reader: Reader): number {
  closeGesture();
  const id = nextId++;
  const meaning = reader(false);
  current = { id, reader, told: JSON.stringify(meaning) };
  report({ gesture: { id, ...meaning, start: { origin, ...meanwhile, sight: sightOfPage() } } });
  Object.assign(meanwhile, { hasScrolled: false, copied: undefined });
  if (meaning.mark) return id;
  begin();
  startGlimpsing();
  return id;
}

/** Gives a gesture that has ended another meaning. */
export function retell(id: number, meaning: Meaning): void {
  report({ gesture: { id, ...meaning } });
}
