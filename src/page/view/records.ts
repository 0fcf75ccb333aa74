import { holdsName } from "../../text/phrases.ts";
import { isAlike } from "../dom/roles.ts";
import { isConcealed } from "../dom/secrets.ts";
import { closest, elementsIn, lineage, parentOf } from "../dom/tree.ts";
import { textOf } from "../names/text.ts";
import type { RecordLine } from "../protocol.ts";
import { shownValue } from "./control-text.ts";
import { type Reader, tidyLine, walk } from "./walk.ts";

const LISTED = "tr,li,article,[role=row],[role=listitem],[role=article]";
const CELLS = "td,th,dd,dt,[role=cell],[role=gridcell]";
const SEARCH = "search *,[role=search] *,[type=search]";

/** A record that is open in a form shows its values in fields. */
const withValues: Reader = {
  shown(element, _, pass) {
    if (!element.matches("input,select,textarea")) return false;
    const isData = !element.matches(`${SEARCH},[type=checkbox],[type=radio]`) && !isConcealed(element);
    if (isData) pass.add(` ${shownValue(element)} `, element);
    return true;
  },
};

/** The label of a line such as "Amount: 5", or of a row with a heading cell and one value. */
function labelOf(element: Element): string | undefined {
  const [first] = elementsIn(element);
  const isPair =
    first && element.childElementCount <= 2 && first.matches("th,td,dt,label,b,strong,span:not(:only-child)");
  if (element.querySelector("h1,h2,h3,h4,h5,h6")) return undefined;
  return isPair ? textOf(first) : /^([^:：\d]{1,40})[:：]/.exec(textOf(element))?.[1];
}

/** Like siblings are records, unless each is one field of the same record under a label of its own. A text that is being searched for does not count as a label. */
function areFields(siblings: Element[], sought: string[]): boolean {
  const [first] = siblings;
  const hasColumns = first?.matches("tr") && first.closest("table")?.querySelector("thead,th + th");
  if (hasColumns) return false;
  const labels = siblings.map(labelOf);
  const isLabel = (label: string | undefined): boolean =>
    label !== undefined && !sought.some((text) => holdsName(label, text));
  return labels.every(isLabel) && new Set(labels).size === labels.length;
}

/** The parts of a page's layout are alike too, but are not built alike. */
const buildOf = (element: Element): string => `${element.className} ${element.firstElementChild?.localName}`;

function recordsAmong(children: Element[], sought: string[]): Element[] {
  const shown = children.filter((child) => !child.matches(CELLS) && child.textContent?.trim());
  const groups = Map.groupBy(shown, (child) =>
    child.matches(LISTED) ? child.localName : child.localName + buildOf(child),
  );
  return [...groups.values()].flatMap((group) => {
    const [first, second] = group;
    const isList = first?.matches(LISTED) || (first && second && isAlike(first, second));
    return isList && !areFields(group, sought) ? group : [];
  });
}

/** The document's lines, each with the rows, items and cards that it stands in, outermost first. */
export function recordLines(sought: string[]): RecordLine[] {
  const numbers = new Map<Element, number>();
  const visited = new Set<Element>();

  function numberOf(element: Element): number | undefined {
    const parent = parentOf(element);
    if (parent && !visited.has(parent) && !closest(parent, "nav")) {
      visited.add(parent);
      for (const record of recordsAmong(elementsIn(parent), sought)) numbers.set(record, numbers.size);
    }
    return numbers.get(element);
  }

  return walk(document.documentElement, withValues).blocks.flatMap(({ anchor, parts }) => {
    const text = tidyLine(parts.join("")).trimStart();
    const element = anchor instanceof Element ? anchor : anchor && parentOf(anchor);
    if (!text || !element) return [];
    const records = lineage(element).flatMap((each) => numberOf(each) ?? []);
    return { text, records: records.toReversed() };
  });
}
