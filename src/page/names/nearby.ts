import { lineage } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { holdsField } from "./neighbours.ts";
import { hasWords, textOf, tidy } from "./text.ts";

const MAX_CLIMB = 6;
export const HEADINGS = "h1,h2,h3,h4,h5,h6,legend,caption,summary,[role=heading]";

/** Text that sets a control apart from its namesakes: the start of the largest part that it has to itself, or its heading. */
export function contextOf(control: Element, name: string, namesakes: Element[]): string {
  const own = lineage(control)
    .slice(1, MAX_CLIMB)
    .findLast((at) => !namesakes.some((other) => other !== control && at.contains(other)));
  const opening =
    own instanceof HTMLElement && own.offsetHeight < 120 && !own.querySelector(HEADINGS)
      ? tidy(own.innerText.trim().split("\n")[0] ?? "")
      : "";
  if (hasWords(opening) && !name.includes(opening) && opening.length < 50) return opening;
  const heading = headingOver(control);
  return heading ? textOf(heading) : "";
}

/** The heading that an element stands under. */
export function headingOver(element: Element): Element | undefined {
  for (const at of lineage(element)) {
    for (let before = at.previousElementSibling; before; before = before.previousElementSibling) {
      const inHeader = holdsField(before) ? null : before.querySelector(HEADINGS);
      const heading = before.matches(HEADINGS) ? before : inHeader;
      if (heading && isVisible(heading)) return heading;
    }
  }
  return undefined;
}
