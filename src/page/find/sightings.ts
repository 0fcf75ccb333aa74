// What each ref stood for when a snapshot showed it, so that it can be known again once the page has drawn it anew.
import { refs } from "../dom/handles.ts";
import { memoPerElement } from "../dom/memo.ts";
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
let unnoted: { control: Element; role: string; name: string }[] = [];

const contentsOf = memoPerElement((holder): Contents => {
  const found: Contents = { texts: [], values: [] };
  const hasNotices = holder.querySelector(NOTICES) !== null;
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  while (found.texts.length < MAX_TEXTS && walker.nextNode()) {
    const text = walker.currentNode.nodeValue?.trim();
    if (text && !(hasNotices && walker.currentNode.parentElement?.closest(NOTICES))) found.texts.push(text);
  }
  for (const field of holder.getElementsByTagName("input")) {
    if (found.values.length === MAX_TEXTS) break;
    if (field.value && !/hidden|password|checkbox|radio/.test(field.type)) found.values.push(field.value);
  }
  return found;
});

const lengthOf = memoPerElement((holder) => holder.textContent.length);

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

/** Looks at what stands round the controls that were last shown. Called before anything is done to the page. */
export function recordSightings(): void {
  const shown = unnoted.filter(({ control }) => control.isConnected);
  unnoted = [];
  const seen = shown.map(({ control, role, name }) => ({ control, sighting: sightingOf(control, role, name) }));
  const alike = Map.groupBy(
    seen,
    ({ sighting: { role, name, record } }) => `${role} ${name} ${record?.texts} ${record?.values}`,
  );
  for (const group of alike.values()) {
    for (const { control, sighting } of group)
      sightings.set(refs.numberOf(control), { ...sighting, hadTwin: group.length > 1 });
  }
}

/** The work is done after the snapshot has been sent, so that it does not slow the snapshot. */
export function noteSighting(control: Element, role: string, name: string): void {
  if (unnoted.push({ control, role, name }) === 1) setTimeout(recordSightings);
}

export const lastSighting = (ref: number): Sighting | undefined => sightings.get(ref);
