// What each ref stood for when a snapshot showed it, so that it can be known again once the page has drawn it anew.
import { refs } from "../dom/handles.ts";
import { briefly } from "../dom/memo.ts";
import { parentOf } from "../dom/tree.ts";

const LISTED = "tr,li,article,[role=row],[role=listitem]";
const NOTICES = "script,style,output,[role=alert],[role=status],[aria-live]";
const MAX_CLIMB = 7;
const MAX_TEXTS = 300;
/** This much text round a control says what the page is about. */
const ENOUGH_TEXT = 300;

export interface Contents {
  texts: string[];
  values: string[];
}

export interface Sighting {
  role: string;
  name: string;
  address: string;
  /** The row or card that it is in. */
  record: Contents | undefined;
  /** What stands round it, unless it is in a list. */
  setting: Contents | undefined;
  /** The snapshot showed another just like it. */
  hadTwin?: boolean;
}

const sightings = new Map<number, Sighting>();
const contents = briefly(() => new Map<Element, Contents>());
const lengths = briefly(() => new Map<Element, number>());
const seenNow = briefly(() => new Map<string, Sighting[]>());

function contentsOf(holder: Element): Contents {
  const known = contents().get(holder);
  if (known) return known;
  const found: Contents = { texts: [], values: [] };
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  while (found.texts.length < MAX_TEXTS && walker.nextNode()) {
    const { textContent, parentElement } = walker.currentNode;
    const text = textContent?.trim();
    if (text && !parentElement?.closest(NOTICES)) found.texts.push(text);
  }
  for (const field of holder.getElementsByTagName("input")) {
    if (found.values.length === MAX_TEXTS) break;
    if (field.value && !/hidden|password|checkbox|radio/.test(field.type)) found.values.push(field.value);
  }
  contents().set(holder, found);
  return found;
}

function lengthOf(holder: Element): number {
  const length = lengths().get(holder) ?? holder.textContent.length;
  lengths().set(holder, length);
  return length;
}

function isCard(holder: Element, kind: string): boolean {
  const isLike = (other: Element | null): boolean =>
    other?.localName === holder.localName && other.className === holder.className && other.querySelector(kind) !== null;
  return !holder.matches("td,p") && [holder.previousElementSibling, holder.nextElementSibling].some(isLike);
}

export function sightingOf(control: Element, role: string, name: string): Sighting {
  const sighting: Sighting = { role, name, address: location.href, record: undefined, setting: undefined };
  let holder = control;
  for (let depth = 0; holder !== document.body; depth++) {
    const above = parentOf(holder);
    if (!above) break;
    holder = above;
    const isListed = depth < MAX_CLIMB && holder.matches(LISTED);
    const saysMore = lengthOf(holder) > lengthOf(control) && contentsOf(holder).texts.join("") !== name;
    if (isListed && (saysMore || holder.matches("tr"))) return { ...sighting, record: contentsOf(holder) };
    if (saysMore && depth < MAX_CLIMB && isCard(holder, control.localName)) sighting.record ??= contentsOf(holder);
    if (
      lengthOf(holder) >= ENOUGH_TEXT &&
      !holder.matches("td") &&
      contentsOf(holder).texts.join("").length >= ENOUGH_TEXT
    )
      break;
  }
  return { ...sighting, setting: contentsOf(holder) };
}

export function noteSighting(control: Element, role: string, name: string): void {
  const sighting = sightingOf(control, role, name);
  const key = `${role} ${name} ${sighting.record?.texts} ${sighting.record?.values}`;
  const alike = seenNow().get(key) ?? [];
  if (alike.length < 2) seenNow().set(key, [...alike, sighting]);
  for (const one of alike.length > 0 ? [...alike, sighting] : []) one.hadTwin = true;
  sightings.set(refs.numberOf(control), sighting);
}

export const lastSighting = (ref: number): Sighting | undefined => sightings.get(ref);
