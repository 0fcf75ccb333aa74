import { handles, refs } from "../dom/handles.ts";
import { CONTROLS, roleOf } from "../dom/roles.ts";
import { lineage, queryAll } from "../dom/tree.ts";
import { namingOf } from "../names/names.ts";
import type { Handle } from "../protocol.ts";
import { isPresent } from "./presence.ts";
import { type Contents, lastSighting, type Sighting, sightingOf } from "./sightings.ts";
import { findText } from "./text-search.ts";

/** What fields held before Legwork wrote to them. Losing one of these is no sign of another record. */
const overwritten = new Set<string>();

export function noteOverwritten(value: string): void {
  overwritten.add(value);
}

export const numberOfRef = (ref: string): number => Number(/^\[?@?e(\d+)\]?$/.exec(ref)?.[1]);

function namesakesOf({ role, name }: Sighting): { element: Element; sighting: Sighting }[] {
  const roleless = role === "clickable" ? findText(name).flatMap(({ element }) => lineage(element).slice(0, 5)) : [];
  return [...new Set(role === "clickable" ? roleless : queryAll(CONTROLS))]
    .filter((element) => roleOf(element) === role && isPresent(element) && namingOf(element, role).name === name)
    .map((element) => ({ element, sighting: sightingOf(element, role, name) }));
}

const holdsAll = (whole: string[], parts: string[]): boolean => parts.every((part) => whole.includes(part));

const keepsValues = (before: Contents, now: Contents): boolean =>
  before.values.every((value) => now.values.includes(value) || overwritten.has(value));

function isSameRecord(before: Contents | undefined, now: Contents | undefined): boolean {
  if (!before || !now) return before === now;
  return before.texts.join("\n") === now.texts.join("\n") && keepsValues(before, now);
}

/** A notice may have come or gone. Where one text has given way to another, the page may be about something else. */
function isSameSetting(before: Contents | undefined, now: Contents | undefined): boolean {
  if (!before || !now) return before === now;
  return (holdsAll(now.texts, before.texts) || holdsAll(before.texts, now.texts)) && keepsValues(before, now);
}

/** The element of a ref. If that has gone, its one twin: the same role, name and record. */
export function elementOfRef(ref: number): Element | undefined {
  const [own, before] = [refs.get(ref), lastSighting(ref)];
  if (own) return own;
  const wasUnique = before?.name && !before.hadTwin;
  if (!wasUnique || before.address !== location.href) return undefined;
  const [twin, another] = namesakesOf(before).filter(
    ({ sighting }) => isSameRecord(before.record, sighting.record) && isSameSetting(before.setting, sighting.setting),
  );
  return another ? undefined : twin?.element;
}

/**
 * What stands in the place of a ref's control after a write, which may well have changed the text round it. It is for
 * reading the write back, so it asks less than `elementOfRef`.
 */
export function successorOf(ref: string): Handle | null {
  const before = lastSighting(numberOfRef(ref));
  if (!before || before.address !== location.href) return null;
  const namesakes = namesakesOf(before);
  const beginsAlike = ({ record }: Sighting): boolean => !record || record.texts[0] === before.record?.texts[0];
  const exact = namesakes.filter(({ sighting }) => isSameRecord(before.record, sighting.record));
  const isAlone = !before.record || before.setting !== undefined;
  const alike = namesakes.filter(({ sighting }) => beginsAlike(sighting) && (isAlone || sighting.record));
  const [only, another] = exact.length > 0 ? exact : alike;
  return only && !another && !before.hadTwin ? handles.numberOf(only.element) : null;
}
