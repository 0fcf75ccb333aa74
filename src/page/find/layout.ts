// A text, the texts that are built like it, and some controls, as they stand in the element that holds them all.
import { boxOf } from "../dom/boxes.ts";
import { CONTROLS, isAlike } from "../dom/roles.ts";
import { childrenOf } from "../dom/tree.ts";
import { hasWords, textOf } from "../names/text.ts";

export const CELLS = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
const MAX_PEERS = 300;

/** A text or a control, seen from the smallest element that holds both. */
export interface Place {
  /** From a child of that holder down to the thing itself. */
  path: Node[];
  box: DOMRect;
}

export interface Layout {
  holder: Element;
  text: Place;
  /** The texts that are built like it, in the document's order. They head the other records. */
  peers: Place[];
  controls: Place[];
  /** Whether each control comes before its text. */
  controlsLead: boolean;
}

export const elementsOf = ({ path }: Place): Element[] => path.filter((node) => node instanceof Element);
export const precedes = (a: Node | undefined, b: Node | undefined): boolean =>
  Boolean(a && b && a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);
export const comesBefore = (a: Place, b: Place): boolean =>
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

export function layoutOf(holder: Element, textPath: Node[], controlPaths: Node[][]): Layout {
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
