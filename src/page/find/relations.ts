// Which controls go with a text, for a target's `near`. A control may be on the text's line, in its column, in the
// section that it heads, or only in the same holder. The controls with the closest of these relations win.
import { boxOf, gapBetween, shareColumn, shareLine } from "../dom/boxes.ts";
import { holdsControls } from "../dom/roles.ts";
import { lineage } from "../dom/tree.ts";
import { HEADINGS } from "../names/nearby.ts";
import { tidy } from "../names/text.ts";
import { CELLS, comesBefore, elementsOf, type Layout, layoutOf, type Place, precedes } from "./layout.ts";

const ROWS = "tr,li,article,[role=row],[role=listitem]";
const SECTIONS = `${ROWS},section,fieldset,form,table,details,dialog,[role=dialog],[role=group],[role=region]`;
const NEAR_PX = 400;
/** Closest first. */
const RELATIONS = ["line", "column", "section", "holder"] as const;
type Relation = (typeof RELATIONS)[number];

/** The outermost row or item that a place is in. */
const rowOf = (place: Place): Element | undefined => elementsOf(place).find((at) => at.matches(ROWS));

const headingOf = (place: Place): Element | undefined => elementsOf(place).find((at) => /^h[1-6]$/.test(at.localName));

/** Where a table does not begin with such a row, it holds the details of the row above. */
const isTitleCell = (cell: Element): boolean =>
  cell.matches("[colspan]:only-child") &&
  cell.closest("table")?.querySelector("td")?.matches("[colspan]:only-child") === true;

/** Whether text stands across or over the rows below it, as a title or a column's header does. */
const headsRows = (text: Place): boolean =>
  elementsOf(text).some(
    (at) => isTitleCell(at) || at.matches(`${HEADINGS},thead,th:not(td ~ *,:has(~ td)),[role=columnheader]`),
  );

/** A part that says only this text, over a control's own part, is its caption. In a longer run it is one more record. */
function isCaptionOf(control: Place, { text, peers, holder }: Layout): boolean {
  const [part] = elementsOf(text);
  if (!part || holdsControls(part) || !comesBefore(text, control)) return false;
  const saysNothingElse = tidy(part.textContent) === tidy(text.path.at(-1)?.textContent ?? "");
  const isInRun = part.className !== "" && !isRecord(holder) && new Set(peers.map(({ path }) => path[0])).size > 1;
  return saysNothingElse && !isInRun;
}

/** Whether a control is in the record of another text like this one. */
function belongsToPeer(control: Place, layout: Layout): boolean {
  const { text, peers, controls, holder } = layout;
  const [ownPart, part] = [text.path[0], control.path[0]];
  const isInCell = elementsOf(text).some((at) => at.matches(CELLS));
  const sharesRow = holder.matches(ROWS) && !rowOf(control);
  if (sharesRow || (isInCell && areLevel(text, control))) return false;
  if (peers.some((peer) => peer.path[0] === part) && part instanceof Element && !part.matches(CELLS)) {
    const isHeadedBy = headsRows(text) && part.localName === "tr";
    if (!isHeadedBy && (part.matches(SECTIONS) || !isCaptionOf(control, layout))) return true;
  }
  if (headsRows(text) || isRecord(holder) || shareLine(text.box, control.box)) return false;
  const isOnItsLine = (peer: Place): boolean => shareColumn(peer.box, text.box) && shareLine(peer.box, control.box);
  const mayBeOwnLine = (peer: Place): boolean =>
    peer.path[0] === part || (peer.path[0] === ownPart && controls.length === 1);
  return peers.some((peer) => !mayBeOwnLine(peer) && isOnItsLine(peer));
}

function isRecord(holder: Element): boolean {
  const isTwin = (other: Element | null): boolean =>
    other?.localName === holder.localName &&
    other.className === holder.className &&
    (holdsControls(other) || other.className !== "");
  return holder.matches(ROWS) || [holder.previousElementSibling, holder.nextElementSibling].some(isTwin);
}

/** Whether two things are level. Rows of two lists are so only if they match exactly, as frozen columns do. */
function areLevel(text: Place, control: Place): boolean {
  const [own, other] = [rowOf(text), rowOf(control)];
  if (!shareLine(text.box, control.box)) return false;
  if (!other || own?.parentElement === other.parentElement) return true;
  return (
    own !== undefined &&
    Math.abs(boxOf(own).top - boxOf(other).top) < 2 &&
    Math.abs(boxOf(own).height - boxOf(other).height) < 2
  );
}

function isInColumn({ text, peers }: Layout, control: Place): boolean {
  const isOneOfALine = peers.some((peer) => shareLine(peer.box, text.box));
  const middle = new DOMRect(text.box.x + Math.min(text.box.width / 2, control.box.width / 2), 0, 1, 1);
  const isOver =
    text.box.bottom <= control.box.top + 1 &&
    (shareColumn(middle, control.box) || (!rowOf(control) && shareColumn(text.box, control.box)));
  const isCutOff = peers.some(
    (peer) =>
      !rowOf(peer) &&
      peer.box.top >= text.box.bottom &&
      peer.box.bottom <= control.box.top + 1 &&
      shareColumn(peer.box, text.box),
  );
  const isHeader = !rowOf(text) || headsRows(text) || rowOf(text)?.previousElementSibling === null;
  return isOneOfALine && isOver && isHeader && !isCutOff;
}

/** Whether no other record begins between the text and a control. A record may have several lines that are built alike. */
function isInSection({ text, peers, controls, controlsLead, holder }: Layout, control: Place): boolean {
  const heading = headingOf(text);
  const isAfter = (a: Place, b: Place): boolean => (controlsLead && !heading ? comesBefore(a, b) : comesBefore(b, a));
  if (!isAfter(control, text)) return false;
  const isBetween = (one: Place, from: Place | undefined, to: Place): boolean =>
    (!from || isAfter(one, from)) && isAfter(to, one);
  if (heading) {
    const others = [...holder.querySelectorAll("h1,h2,h3,h4,h5,h6")].filter(
      (other) => other.localName <= heading.localName,
    );
    return !others.some(
      (other) =>
        precedes(heading, other) &&
        precedes(other, control.path.at(-1)) &&
        !other.contains(control.path.at(-1) ?? null),
    );
  }
  if (rowOf(text) && !headsRows(text)) return false;
  const passed = peers.filter((peer) => isBetween(peer, text, control));
  if (passed.length === 0) return true;
  if (controls.some((other) => isBetween(other, text, control))) return false;
  const inOrder = controlsLead ? controls.toReversed() : controls;
  const linesOf = (one: Place, at: number): number =>
    peers.filter((peer) => isBetween(peer, inOrder[at - 1], one)).length;
  const usual = Math.max(0, ...inOrder.slice(0, 20).map((one, at) => (one === control ? 0 : linesOf(one, at))));
  return !headsRows(text) && (usual === 0 || passed.length < usual);
}

function relationOf(layout: Layout, control: Place): Relation | undefined {
  const { text, holder } = layout;
  if (belongsToPeer(control, layout)) return undefined;
  // Sharing only the page is not being near.
  const isOneUnit =
    holder.matches(SECTIONS) ||
    isRecord(holder) ||
    (!holder.matches("html,body,main") && holder.clientHeight <= NEAR_PX);
  const isNear = isOneUnit || gapBetween(text.box, control.box) <= NEAR_PX;
  if (areLevel(text, control)) return "line";
  if (isInColumn(layout, control)) return "column";
  if ((isNear || headsRows(text)) && isInSection(layout, control)) return "section";
  const isOthers = layout.peers.some(
    (peer) => !rowOf(peer) && !isRecord(holder) && isInSection({ ...layout, text: peer, peers: [] }, control),
  );
  const isInOtherList = rowOf(text) !== undefined && rowOf(control) !== undefined;
  const isClaimed = isOthers && (layout.controls.length > 1 || headingOf(text));
  return isNear && !isInOtherList && !isClaimed ? "holder" : undefined;
}

export interface Group {
  members: Element[];
  /** The text is in a record of its own, not merely somewhere on the page. */
  local: boolean;
  /** Where the text is only somewhere before or about the members: the smallest element that holds them all. */
  looselyIn?: Element;
}

/** The controls with the closest relation. */
function closestTo(layout: Layout): { relation: Relation | undefined; members: Place[] } {
  const { text, peers, controls, holder } = layout;
  const relations = controls.map((control) => relationOf(layout, control));
  const relation = RELATIONS.find((each) => relations.includes(each));
  const members = controls.filter((_, at) => relation && relations[at] === relation);
  if (relation !== "line" || holder.matches(ROWS)) return { relation, members };
  // Several records may share a line.
  const line = { ...layout, controls: members, peers: peers.filter((peer) => shareLine(peer.box, text.box)) };
  const inSection = members.filter((one) => isInSection(line, one));
  return { relation, members: inSection.length > 0 ? inSection : members };
}

/** The candidates that go with one occurrence of a text. They are given with their lineages. */
export function controlsNear(element: Element, node: Text | undefined, candidates: Map<Element, Element[]>): Group {
  const chain = lineage(element);
  const holder = chain.find((at) => candidates.values().some((above) => above.includes(at)));
  if (!holder) return { members: [], local: false };
  const inside = [...candidates].filter(([, above]) => above.includes(holder));
  const isLocal = (count: number): boolean =>
    count < candidates.size || holder.closest(ROWS) !== null || isRecord(holder);
  const pathTo = (above: Element[]): Node[] => above.slice(0, above.indexOf(holder)).toReversed();
  const textPath = holder === element && node ? [node] : pathTo(chain);
  if (candidates.has(holder)) return { members: [holder], local: isLocal(inside.length) };
  // The text is all that the holder says.
  if (textPath.length === 0) return { members: inside.map(([candidate]) => candidate), local: isLocal(inside.length) };

  const layout = layoutOf(
    holder,
    textPath,
    inside.map(([, above]) => pathTo(above)),
  );
  const { relation, members } = closestTo(layout);
  if (relation)
    return {
      members: members.flatMap((one) => elementsOf(one).slice(-1)),
      local: relation === "line" || isLocal(members.length),
      ...(relation !== "line" && inside.length > members.length && { looselyIn: holder }),
    };
  // A record that has no such control must not give way to a looser match elsewhere.
  const list = rowOf(layout.text)?.parentElement;
  const isOfOtherList = list !== undefined && layout.controls.every((one) => rowOf(one)?.parentElement !== list);
  return { members: [], local: layout.peers.length > 0 && !isOfOtherList };
}
