// While the person is asked to point, their next press marks something and does not reach the page.
import { CELLS, headerOf } from "../dom/cells.ts";
import { handles } from "../dom/handles.ts";
import { declaredRole, isField } from "../dom/roles.ts";
import { isConcealed } from "../dom/secrets.ts";
import { closest, holds, lineage, queryAll } from "../dom/tree.ts";
import { describe } from "../find/describe.ts";
import { findLists, LINK, type List } from "../lists/find-lists.ts";
import { pagerOf } from "../lists/pager.ts";
import { namingOf } from "../names/names.ts";
import { hasWords, textOf, tidy } from "../names/text.ts";
import type { Point } from "../protocol.ts";
import { shownValue } from "../view/control-text.ts";
import type { Mark, MarkKind } from "./types.ts";

const MAX_TEXT = 2000;
const MAX_ROWS = 200;
const LABELLED = /^([^:：\d]{1,40})(?::\s|：)\s*(\S.*)$/s;
const OUTLINE = { outline: "2px solid #2563eb", outlineOffset: "1px", cursor: "crosshair" };

let outline: Animation | undefined;

/** Shows what a press would mark. An animation does that without touching the DOM. */
export function highlight(element: Element | undefined): void {
  outline?.cancel();
  outline = element?.animate([OUTLINE, OUTLINE], { duration: 1, fill: "both" });
}

/** The word under the pointer, if it is a number or a code in a sentence. */
function codeAt({ x, y }: Point, text: string): string | undefined {
  const { offsetNode, offset = 0 } = document.caretPositionFromPoint(x, y) ?? {};
  const words = offsetNode instanceof Text ? [...offsetNode.data.matchAll(/\S+/g)] : [];
  const word = words.find(({ index, 0: found }) => index <= offset && offset <= index + found.length)?.[0];
  const code = word?.replace(/^[^\p{L}\p{N}\p{Sc}-]+|[^\p{L}\p{N}\p{Sc}%]+$/gu, "");
  const isSentence = (text.match(/(?<!\S)\p{L}{2,}[.,!]?(?!\S)/gu) ?? []).length > 1;
  return code && /\d/.test(code) && isSentence ? code : undefined;
}

function labelOf(hit: Element): string {
  const cell = closest(hit, CELLS);
  const header = cell && headerOf(cell);
  if (header) return textOf(header);
  const before = lineage(hit)
    .slice(0, 3)
    .flatMap((at) => [at.previousSibling, at.previousElementSibling])
    .map((node) => (node instanceof Comment ? "" : tidy(node?.textContent ?? "")));
  const label = before.find(hasWords) ?? "";
  return label.length <= 40 && !/\d/.test(label) ? label : "";
}

function valueAt(hit: Element, point: Point): Pick<Mark, "text" | "label"> {
  const role = declaredRole(hit);
  if (role && isField(role)) return { text: isConcealed(hit) ? "" : shownValue(hit), label: namingOf(hit, role).name };
  const text = textOf(hit);
  const [, label, value] = LABELLED.exec(text) ?? [];
  if (label && value) return { text: value, label };
  // A cell or a heading is one value, whatever numbers it holds.
  const code = closest(hit, `${CELLS},dd,h1,h2,h3`) ? undefined : codeAt(point, text);
  return { text: code ?? text, label: labelOf(hit) };
}

/** A table if there is one. Of runs of cards, the one with the most that are built like the one pointed at. */
function listAround(hit: Element): List | undefined {
  const scored = findLists().flatMap((list) => {
    const item = list.items.find((each) => holds(each, hit));
    if (!item) return [];
    const columns = [...list.read(item).keys()].filter((name) => !name.endsWith(LINK));
    const siblings = list.items.filter((each) => each.parentElement === item.parentElement).slice(0, MAX_ROWS);
    const alike = siblings.filter((each) => list.read(each).has(columns[0] ?? ""));
    const score = list.cards ? alike.length * Math.min(columns.length, 3) : Number.POSITIVE_INFINITY;
    return { list, score: siblings.length === alike.length ? score : score / 2 };
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.list;
}

function viewOf({ cards, head: given = [], items, read }: List): NonNullable<Mark["list"]> {
  const values = items.slice(0, MAX_ROWS).map(read);
  const head = [...new Set([...given, ...values.flatMap((each) => [...each.keys()])])];
  const pager = pagerOf(items, { page: 1, rows: items.length, known: [] });
  const others = queryAll("a[href],button,[role=button],input[type=submit],input[type=button]").filter(
    (control) => control !== pager?.control && control.checkVisibility() && !items.some((item) => holds(item, control)),
  );
  const names = others.map((control) => namingOf(control).name).filter((name) => name && !/^\d+$/.test(name));
  const known = [...new Set(names)].filter((name) => name !== pager?.name).slice(-100);
  return { cards, head, rows: values.map((each) => head.map((name) => each.get(name) ?? "")), known };
}

export function markAt(kind: MarkKind, hit: Element, point: Point): Mark {
  const row = describe(handles.numberOf(hit), "read").row?.texts ?? [];
  if (kind === "value") {
    const { text, label } = valueAt(hit, point);
    return { kind, text: text.slice(0, MAX_TEXT), label, row };
  }
  const list = kind === "list" ? listAround(hit) : undefined;
  return { kind, text: textOf(hit).slice(0, MAX_TEXT), label: "", row, list: list && viewOf(list) };
}
