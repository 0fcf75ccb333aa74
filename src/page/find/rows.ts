import { frameIds } from "../dom/handles.ts";
import { CONTROLS, holdsControls, isAlike } from "../dom/roles.ts";
import { elementsIn, holds, inDrawnOrder, lineage, queryAll } from "../dom/tree.ts";
import { HEADINGS } from "../names/nearby.ts";
import { hasWords, textOf } from "../names/text.ts";
import { belongsToTwin, inFlatLayout } from "./flat-layout.ts";
import { inParallelRow, inTableWith } from "./grids.ts";
import { GRADE, grade } from "./match.ts";
import { type Found, findText } from "./text-search.ts";

const ROWS = "tr,li,article,[role=row],[role=listitem]";

const SECTIONS = `${ROWS},section,fieldset,form,table,details,dialog,[role=dialog],[role=group],[role=region]`;
const NEAR_PX = 400;

/** What shows only on hover has no box yet, so it is where its holder is. */
function placeOf(element: Element): DOMRect {
  return (lineage(element).find((at) => at.getClientRects().length > 0) ?? element).getBoundingClientRect();
}

function isRecord(container: Element): boolean {
  const { previousElementSibling: before, nextElementSibling: after } = container;
  return container.matches(ROWS) || [before, after].some((twin) => twin && areSeparateRows(twin, container));
}

/** A row or card may be plain `div`s, with its text and its button at opposite ends of the screen. */
function isOneUnit(container: Element): boolean {
  if (container.matches(SECTIONS) || isRecord(container)) return true;
  return !container.matches("html,body,main") && placeOf(container).height <= NEAR_PX;
}

function gapBetween(a: Element, b: Element): number {
  const [one, other] = [placeOf(a), placeOf(b)];
  return Math.max(one.left - other.right, other.left - one.right, one.top - other.bottom, other.top - one.bottom);
}

/** Whether two siblings are separate records, so that the text of one says nothing of the other's controls. */
function areSeparateRows(ofText: Element, ofControl: Element): boolean {
  if (!isAlike(ofText, ofControl) || ofText.matches("td,th,[role=cell],[role=gridcell]")) return false;
  if (ofText.matches(`${ROWS},section,fieldset,form,table`)) return true;
  const sideBySide = ofText.getBoundingClientRect().bottom > ofControl.getBoundingClientRect().top + 1;
  const sameKind = ofText.className === ofControl.className && (ofText.className !== "" || holdsControls(ofText));
  // Cards may stand side by side too, but unlike cells they each have controls and text of their own.
  const hasOwnText =
    hasWords(textOf(ofControl, { except: (inner) => inner.matches(CONTROLS) })) && !ofControl.matches(CONTROLS);
  // A caption comes first, so text below a row is another row.
  const isBelow = ofText.getBoundingClientRect().top >= ofControl.getBoundingClientRect().bottom - 1;
  const isListed = isBelow || (!sideBySide && ofControl.childElementCount > 1);
  return sameKind && hasOwnText && (holdsControls(ofText) || isListed);
}

interface Group {
  members: Element[];
  /** The text is in a row or card of its own, not merely somewhere on the page. */
  local: boolean;
}

/** The candidates that share the smallest container with one occurrence of the text. */
function groupAround({ element, node }: Found, candidates: Map<Element, Element[]>): Group {
  const chain = lineage(element);
  const tabled = inTableWith(element, [...candidates.keys()]);
  if (tabled.length > 0) return { members: tabled, local: true };
  for (const [depth, container] of chain.entries()) {
    const inside = [...candidates].filter(([, above]) => above.includes(container));
    if (inside.length === 0) continue;
    const branch = chain[depth - 1] ?? node;
    const branches = inside.map(([candidate, above]) => ({
      candidate,
      top: above[above.indexOf(container) - 1] ?? candidate,
    }));
    const parallel = inParallelRow(
      element,
      inside.map(([candidate]) => candidate),
      container,
    );
    if (parallel.length > 0) return { members: parallel, local: true };
    const isFlat = !isRecord(container);
    const isOthers = (top: Element): boolean =>
      branch instanceof Element && (areSeparateRows(branch, top) || (isFlat && belongsToTwin(top, branch)));
    const related = branches.filter(({ top }) => !isOthers(top));
    const members = related.map(({ candidate }) => candidate);
    if (members.length === 0) return { members, local: true };
    // In a tree, a row holds the rows below it too.
    const own = members.filter((member) => member.closest(ROWS) === container);
    if (own.length > 0 && own.length < members.length) return { members: own, local: true };
    const isHeading = branch instanceof Element && branch.matches("h1,h2,h3,h4,h5,h6");
    if (branch && (isHeading || (members.length > 1 && !container.matches(ROWS)))) {
      const reached = inFlatLayout(branch, related)?.map(({ candidate }) => candidate);
      if (!reached) return { members: [], local: true };
      const passed = isHeading && elementsIn(container).some((child) => child !== branch && child.matches(HEADINGS));
      if (reached.length > 0 || passed) return { members: reached, local: reached.length < candidates.size };
    }
    // Text in one record does not reach into a record of another list.
    const inOwnRow = chain.slice(0, depth).some((at) => at.matches(ROWS));
    const inOtherRow = (candidate: Element): boolean =>
      !container.matches(ROWS) && holds(container, candidate.closest(ROWS) ?? document.documentElement);
    if (inOwnRow && members.every(inOtherRow)) return { members: [], local: false };
    const titles =
      element.closest(HEADINGS) !== null && container.querySelector(HEADINGS) === element.closest(HEADINGS);
    // Sharing only the page is not being near.
    if (!titles && !isOneUnit(container) && members.every((member) => gapBetween(element, member) > NEAR_PX)) break;
    return { members, local: members.length < candidates.size || container.matches(ROWS) };
  }
  return { members: [], local: false };
}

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
  const found = [...findText(text), ...valued];
  const groups = [GRADE.exact, GRADE.words].map((wanted) =>
    found
      .filter((one) => one.grade === wanted)
      .slice(0, 50)
      .map((one) => groupAround(one, lineages)),
  );
  const [exact = [], loose = []] = groups;
  const local = (list: Group[]): Group[] => list.filter((group) => group.local);
  const best = [local(exact), local(loose), exact, loose].find((list) => list.length > 0) ?? [];
  return [...new Set(best.flatMap((group) => group.members))].sort(inDrawnOrder);
}

/** Those of some child frames that are near a text of this document, or are called by it. */
export function framesNear(ids: string[], text: string): string[] {
  const owners = queryAll("iframe,frame").filter((owner) => ids.includes(frameIds.get(owner) ?? ""));
  const titled = owners.filter((owner) => grade(owner.getAttribute("title") ?? "", text) <= GRADE.words);
  return (titled.length > 0 ? titled : nearText(owners, text)).flatMap((owner) => frameIds.get(owner) ?? []);
}
