import { writtenElements } from "../dom/generated-text.ts";
import { frameIds } from "../dom/handles.ts";
import { holds, inDrawnOrder, lineage, queryAll } from "../dom/tree.ts";
import { textOf } from "../names/text.ts";
import { GRADE, grade } from "./match.ts";
import { controlsNear, type Group } from "./relations.ts";
import { type Found, findText } from "./text-search.ts";

/** Those of `candidates` that are in the same row, card or section as some text. */
export function nearText(candidates: Element[], text: string): Element[] {
  const lineages = new Map(candidates.map((candidate) => [candidate, lineage(candidate)]));
  const valued = queryAll("input:not([type=password],[type=hidden]),img[alt],[aria-label]").flatMap(
    (element): Found[] => {
      const said =
        element instanceof HTMLInputElement ? element.value : (element.getAttribute("alt") ?? element.ariaLabel);
      return grade(said ?? "", text) === GRADE.exact && element.checkVisibility()
        ? [{ element, grade: GRADE.exact }]
        : [];
    },
  );
  const drawn = [...writtenElements()].filter(
    (element) => !element.firstChild && grade(textOf(element), text) === GRADE.exact,
  );
  const found = [...findText(text), ...valued, ...drawn.map((element): Found => ({ element, grade: GRADE.exact }))];
  const groups = [GRADE.exact, GRADE.words].map((wanted) =>
    found
      .filter((one) => one.grade === wanted)
      .slice(0, 50)
      .map((one) => controlsNear(one.element, one.node, lineages)),
  );
  const [exact = [], loose = []] = groups;
  const local = (list: Group[]): Group[] => list.filter((group) => group.local);
  const best = [local(exact), local(loose), exact, loose].find((list) => list.length > 0) ?? [];
  // A mention over a list says less than the same text in one of its records.
  const isOutdone = ({ looselyIn }: Group): boolean =>
    looselyIn !== undefined &&
    best.some((other) => !other.looselyIn && other.members.some((member) => holds(looselyIn, member)));
  return [...new Set(best.filter((group) => !isOutdone(group)).flatMap((group) => group.members))].sort(inDrawnOrder);
}

/** Those of some child frames that are near a text of this document, or are called by it. */
export function framesNear(ids: string[], text: string): string[] {
  const owners = queryAll("iframe,frame").filter((owner) => ids.includes(frameIds.get(owner) ?? ""));
  const titled = owners.filter((owner) => grade(owner.getAttribute("title") ?? "", text) <= GRADE.words);
  return (titled.length > 0 ? titled : nearText(owners, text)).flatMap((owner) => frameIds.get(owner) ?? []);
}
