import { elementOf } from "../dom/handles.ts";
import { CONTROLS, declaredRole, isChoice, isField } from "../dom/roles.ts";
import { clip } from "../dom/secrets.ts";
import { closest, lineage, queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { namingOf } from "../names/names.ts";
import { headingOver } from "../names/nearby.ts";
import { textOf } from "../names/text.ts";
import type { Handle, Purpose } from "../protocol.ts";
import { mention } from "../view/control-text.ts";
import { likeness } from "./match.ts";
import { isPresent } from "./presence.ts";

/** Candidates for a message, each with the text that sets it apart. */
export function mentionAll(list: Handle[], apart: boolean): string[] {
  return list.map(elementOf).map((element) => {
    if (!apart) return mention(element);
    const own = textOf(element);
    const holder = lineage(element)
      .slice(1, 5)
      .find((at) => textOf(at) !== own && !at.matches("td"));
    const heading = holder && holder !== document.body && textOf(holder).length < 200 ? holder : headingOver(element);
    return heading
      ? `${mention(element)} near ${JSON.stringify(clip(textOf(heading, { except: (inner) => inner === element }), 50))}`
      : mention(element);
  });
}

function suits(purpose: Purpose, role: string): boolean {
  if (purpose === "check") return isChoice(role);
  return purpose === "fill" || purpose === "select" ? isField(role) : true;
}

/** The controls whose names are most like the one that was not found. */
export function closestControls(name: string, purpose: Purpose): { text: string; likeness: number }[] {
  const scored = queryAll(CONTROLS)
    .slice(0, 3000)
    .flatMap((element) => {
      const role = declaredRole(element);
      const known = role === "link" ? (element.textContent ?? "") : role && namingOf(element, role).name;
      const fits = role !== undefined && suits(purpose, role);
      return known ? [{ element, likeness: likeness(known, name) - (fits ? 0 : 0.5) }] : [];
    });
  const ranked = scored.sort((a, b) => b.likeness - a.likeness);
  const folded = (element: Element): Element | null | undefined =>
    closest(element, "details:not([open])")?.querySelector("summary");
  return ranked
    .slice(0, 40)
    .filter(({ element, likeness: score }) => isPresent(element) || (score > 0.8 && folded(element)))
    .slice(0, 5)
    .map(({ element, likeness: score }) => {
      const section = isVisible(element) ? undefined : folded(element);
      return {
        text: section ? `${mention(element)} (inside collapsed ${mention(section)})` : mention(element),
        likeness: score,
      };
    });
}
