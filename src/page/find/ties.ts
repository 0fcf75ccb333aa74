// Which controls go with a text. Each is tied to it in some way or not at all, and the closest kind of tie wins.
import { boxOf, gapBetween, shareColumn, shareLine } from "../dom/boxes.ts";
import { CONTROLS, holdsControls, isAlike } from "../dom/roles.ts";
import { childrenOf, lineage } from "../dom/tree.ts";
import { HEADINGS } from "../names/nearby.ts";
import { hasWords, textOf, tidy } from "../names/text.ts";

const ROWS = "tr,li,article,[role=row],[role=listitem]";
const SECTIONS = `${ROWS},section,fieldset,form,table,details,dialog,[role=dialog],[role=group],[role=region]`;
const CELLS = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
const NEAR_PX = 400;
const MAX_PEERS = 300;

/** Closest first. */
const TIES = ["line", "column", "stretch", "holder"] as const;
type Tie = (typeof TIES)[number];

/** A text or a control, seen from the smallest element that holds both. */
interface Place {
  /** From a child of that holder down to the thing itself. */
  path: Node[];
  box: DOMRect;
}

interface Scene {
  holder: Element;
  text: Place;
  /** The texts that are built like it, in the document's order. They head the other records. */
  peers: Place[];
  controls: Place[];
  /** Whether each control comes before its text. */
  controlsLead: boolean;
}

const elementsOf = ({ path }: Place): Element[] => path.filter((node) => node instanceof Element);
const precedes = (a: Node | undefined, b: Node | undefined): boolean =>
  Boolean(a && b && a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);
const comesBefore = (a: Place, b: Place): boolean =>
  a.path[0] === b.path[0] ? precedes(a.path.at(-1), b.path.at(-1)) : precedes(a.path[0], b.path[0]);

/** Text reaches as far as its cell does. What shows only on hover has no box yet, so it is where its holder is. */
function placeOf(path: Node[], holder: Element): Place {
  const cell = path.findLast((node) => node instanceof Element && node.matches(CELLS));
  const drawn = cell ?? path.findLast((node) => boxOf(node).height > 0) ?? holder;
  return { path, box: boxOf(drawn) };
}

function isBuiltLike(node: Node, model: Node): boolean {
  if (!(node instanceof Element && model instanceof Element)) return node instanceof Text && model instanceof Text;
  return isAlike(model, node) && node.getAttribute("colspan") === model.getAttribute("colspan");
}

function peersOf(text: Place, holder: Element): Place[] {
  let paths: Node[][] = [[]];
  for (const model of text.path) {
    const like = (path: Node[]): Node[][] => {
      const parent = path.at(-1) ?? holder;
      const children = parent instanceof Element ? childrenOf(parent) : [];
      return children.filter((child) => isBuiltLike(child, model)).map((child) => [...path, child]);
    };
    paths = paths.flatMap(like);
    const own = paths.findIndex((path) => path.at(-1) === model);
    paths = paths.slice(Math.max(0, own - MAX_PEERS), own + MAX_PEERS);
  }
  const isLink = elementsOf(text).some((at) => at.matches(CONTROLS));
  const saysSomething = (node: Node | undefined): boolean =>
    hasWords(
      node instanceof Element
        ? textOf(node, { except: (inner) => !isLink && inner.matches(CONTROLS) })
        : (node?.textContent ?? ""),
    );
  return paths
    .filter((path) => path.at(-1) !== text.path.at(-1) && saysSomething(path.at(-1)))
    .map((path) => placeOf(path, holder));
}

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
function isCaptionOf(control: Place, { text, peers, holder }: Scene): boolean {
  const [part] = elementsOf(text);
  if (!part || holdsControls(part) || !comesBefore(text, control)) return false;
  const saysNothingElse = tidy(part.textContent) === tidy(text.path.at(-1)?.textContent ?? "");
  const isInRun = part.className !== "" && !isRecord(holder) && new Set(peers.map(({ path }) => path[0])).size > 1;
  return saysNothingElse && !isInRun;
}

/** Whether a control is in the record of another text like this one. */
function isPeers(control: Place, scene: Scene): boolean {
  const { text, peers, controls, holder } = scene;
  const [ownPart, part] = [text.path[0], control.path[0]];
  const isInCell = elementsOf(text).some((at) => at.matches(CELLS));
  if ((holder.matches(ROWS) && !rowOf(control)) || (isInCell && areLevel(text, control))) return false;
  if (peers.some((peer) => peer.path[0] === part) && part instanceof Element && !part.matches(CELLS)) {
    const isHeadedBy = headsRows(text) && part.localName === "tr";
    if (!isHeadedBy && (part.matches(SECTIONS) || !isCaptionOf(control, scene))) return true;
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

function isInColumn({ text, peers }: Scene, control: Place): boolean {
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
function isInStretch({ text, peers, controls, controlsLead, holder }: Scene, control: Place): boolean {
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

function tieOf(scene: Scene, control: Place): Tie | undefined {
  const { text, holder } = scene;
  if (isPeers(control, scene)) return undefined;
  // Sharing only the page is not being near.
  const isOneUnit =
    holder.matches(SECTIONS) ||
    isRecord(holder) ||
    (!holder.matches("html,body,main") && holder.clientHeight <= NEAR_PX);
  const isNear = isOneUnit || gapBetween(text.box, control.box) <= NEAR_PX;
  if (areLevel(text, control)) return "line";
  if (isInColumn(scene, control)) return "column";
  if ((isNear || headsRows(text)) && isInStretch(scene, control)) return "stretch";
  const isOthers = scene.peers.some(
    (peer) => !rowOf(peer) && !isRecord(holder) && isInStretch({ ...scene, text: peer, peers: [] }, control),
  );
  const isInOtherList = rowOf(text) !== undefined && rowOf(control) !== undefined;
  return isNear && !isInOtherList && !(isOthers && (scene.controls.length > 1 || headingOf(text)))
    ? "holder"
    : undefined;
}

export interface Group {
  members: Element[];
  /** The text is in a record of its own, not merely somewhere on the page. */
  local: boolean;
  /** Where the text is only somewhere before or about the members: the smallest element that holds them all. */
  looselyIn?: Element;
}

/** The controls with the closest kind of tie. */
function closestTo(scene: Scene): { tie: Tie | undefined; members: Place[] } {
  const { text, peers, controls, holder } = scene;
  const ties = controls.map((control) => tieOf(scene, control));
  const tie = TIES.find((each) => ties.includes(each));
  const members = controls.filter((_, at) => tie && ties[at] === tie);
  if (tie !== "line" || holder.matches(ROWS)) return { tie, members };
  // Several records may share a line.
  const line = { ...scene, controls: members, peers: peers.filter((peer) => shareLine(peer.box, text.box)) };
  const inStretch = members.filter((one) => isInStretch(line, one));
  return { tie, members: inStretch.length > 0 ? inStretch : members };
}

function sceneOf(holder: Element, textPath: Node[], controlPaths: Node[][]): Scene {
  const text = placeOf(textPath, holder);
  const controls = controlPaths.map((path) => placeOf(path, holder));
  // A control is no rival of the text beside it, however alike they are built.
  const candidates = new Set(controlPaths.map((path) => path.at(-1)));
  const peers = peersOf(text, holder).filter(({ path }) => !path.some((at) => candidates.has(at)));
  const [first, last] = [controls[0], controls.at(-1)];
  const texts = [text, ...peers];
  const startsWithControl = first !== undefined && first !== last && texts.every((one) => comesBefore(first, one));
  const endsWithText = last !== undefined && texts.some((one) => comesBefore(last, one));
  return { holder, text, peers, controls, controlsLead: startsWithControl && endsWithText };
}

/** The candidates that go with one occurrence of a text. They are given with their lineages. */
export function groupAround(element: Element, node: Text | undefined, candidates: Map<Element, Element[]>): Group {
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

  const scene = sceneOf(
    holder,
    textPath,
    inside.map(([, above]) => pathTo(above)),
  );
  const { tie, members } = closestTo(scene);
  if (tie)
    return {
      members: members.flatMap((one) => elementsOf(one).slice(-1)),
      local: tie === "line" || isLocal(members.length),
      ...(tie !== "line" && inside.length > members.length && { looselyIn: holder }),
    };
  // A record that has no such control must not give way to a looser match elsewhere.
  const list = rowOf(scene.text)?.parentElement;
  const isOfOtherList = list !== undefined && scene.controls.every((one) => rowOf(one)?.parentElement !== list);
  return { members: [], local: scene.peers.length > 0 && !isOfOtherList };
}
