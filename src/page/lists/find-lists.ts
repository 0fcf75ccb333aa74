import { closest, elementsIn, lineage, queryAll } from "../dom/tree.ts";
import { hasWords, textOf, tidy } from "../names/text.ts";
import { shownValue } from "../view/control-text.ts";

const TABLES = "table,[role=table],[role=grid],[role=treegrid]";
const ROWS = "tr,[role=row]";
const CELLS = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
const NO_CARDS = "nav,header,footer,select,table,svg,[role=navigation],[role=menu],[role=grid],[role=tablist]";
const MAX_PARENTS = 20_000;
const MAX_SPAN = 100;
/** Ends the name of a column that holds the addresses of another's links. */
export const LINK = " (link)";

/** A table, or a run of like cards. */
export interface List {
  /** For cards: how they are built, such as `ul.results > li.hit`. */
  cards?: string;
  head?: string[];
  items: Element[];
  /** An item's values by column. */
  read(item: Element): Map<string, string>;
}

/** Gives a name that has been used a number. */
function unused(name: string, taken: { has(name: string): boolean }): string {
  let number = 1;
  while (taken.has(number === 1 ? name : `${name} ${number}`)) number++;
  return number === 1 ? name : `${name} ${number}`;
}

function valueIn(cell: Element): string {
  const field = cell.querySelector("input[type=text],input[type=number],input:not([type]),select,textarea");
  return textOf(cell) || (field ? shownValue(field) : "");
}

/** Each row's cells by column, with those that span several in each of their places. */
function gridOf(rows: Element[]): Map<Element, Element[]> {
  const lines: Element[][] = rows.map(() => []);
  for (const [at, row] of rows.entries()) {
    let column = 0;
    for (const cell of [...row.querySelectorAll(CELLS)].filter((each) => each.closest(ROWS) === row)) {
      while (lines[at]?.[column]) column++;
      const [across, down] = cell instanceof HTMLTableCellElement ? [cell.colSpan, cell.rowSpan] : [1, 1];
      const width = Math.min(across, MAX_SPAN);
      for (const line of lines.slice(at, at + Math.max(1, down)))
        for (let step = 0; step < width; step++) line[column + step] = cell;
      column += width;
    }
  }
  return new Map(rows.map((row, at) => [row, lines[at] ?? []]));
}

function namesOf(cells: Element[]): string[] {
  const names = new Set<string>();
  for (const [at, cell] of cells.entries()) {
    const text = textOf(cell).replace(/\s*[▲▼△▽↑↓⇅]$/, "");
    names.add(unused(text || cell.ariaLabel || `Column ${at + 1}`, names));
  }
  return [...names];
}

export function findTables(): List[] {
  let loneHead: Element[] = [];
  return queryAll(TABLES).flatMap((table) => {
    if (!table.checkVisibility() || table.querySelector("tr table tr + tr")) return [];
    const rows = [...table.querySelectorAll(ROWS)].filter(
      (row) => row.closest(TABLES) === table && row.checkVisibility(),
    );
    const grid = gridOf(rows);
    const cellsOf = (row: Element | undefined): Element[] => (row && grid.get(row)) || [];
    const isHeading = (cell: Element): boolean =>
      cell.matches("th,[role=columnheader]") || !hasWords(cell.textContent ?? "");
    const isHead = (row: Element): boolean =>
      row.closest("thead") !== null ||
      (row.querySelector("th,[role=columnheader]") !== null && cellsOf(row).every(isHeading));
    const heads = rows
      .filter(isHead)
      .filter(
        (row) => hasWords(row.textContent ?? "") && new Set(cellsOf(row)).size > Math.min(1, cellsOf(row).length - 1),
      );
    const body = rows.filter((row) => !isHead(row) && !row.closest("tfoot"));
    const own = cellsOf(heads.findLast((row) => !body[0] || rows.indexOf(row) < rows.indexOf(body[0])));
    // Some grids draw their head as a table of its own, above the rows.
    const headCells = own.length === 0 && loneHead.length === cellsOf(body[0]).length ? loneHead : own;
    loneHead = body.length === 0 ? own : [];
    const head = headCells.length > 0 ? namesOf(headCells) : cellsOf(body[0]).map((_, at) => `Column ${at + 1}`);
    // A row that is one cell across is a group's title or a note.
    const items = body.filter((row) => head.length === 1 || new Set(cellsOf(row)).size > 1);
    // A virtual grid keeps its rows in any order.
    if (!(table instanceof HTMLTableElement))
      items.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
    function read(row: Element): Map<string, string> {
      const values = new Map<string, string>();
      for (const [at, name] of head.entries()) {
        const cell = cellsOf(row)[at];
        const link = cell?.querySelector("a[href]");
        values.set(name, cell ? valueIn(cell) : "");
        if (link instanceof HTMLAnchorElement) values.set(name + LINK, link.href);
      }
      return values;
    }
    return head.length > 0 ? [{ head, items, read }] : [];
  });
}

const buildOf = ({ localName, classList: [first = ""] }: Element): string =>
  localName + (first && !/\d/.test(first) ? `.${first}` : "");

/** A card's pieces of text, each under its label, or else under the name of the element that holds it. */
function readCard(card: Element): Map<string, string> {
  const values = new Map<string, string>();
  function visit(element: Element): void {
    if (!element.checkVisibility() || element.matches("script,style,svg,button,select,dt")) return;
    const hasOwnText = [...element.childNodes].some((node) => node instanceof Text && hasWords(node.data));
    if (element instanceof HTMLAnchorElement && element.href)
      values.set(unused(buildOf(element) + LINK, values), element.href);
    if (!hasOwnText) return elementsIn(element).forEach(visit);
    const text = textOf(element);
    const term = element.matches("dd") ? element.previousElementSibling : null;
    const label = term ? tidy(term.textContent ?? "") : /^([^:：\d]{1,30})[:：] /.exec(text)?.[1];
    const named = lineage(element)
      .slice(0, 2)
      .find((each) => each !== card && (each.className || each.matches("h1,h2,h3,h4,h5,h6")));
    values.set(unused(label || buildOf(named ?? element), values), text);
  }
  visit(card);
  return values;
}

function cardRuns(wanted: string | undefined): List[] {
  const runs = new Map<string, Element[]>();
  for (const parent of queryAll("body, body :has(> *)").slice(0, MAX_PARENTS)) {
    if ((parent.childElementCount < 2 && !wanted) || closest(parent, NO_CARDS)) continue;
    const above = lineage(parent).slice(0, 2).map(buildOf).toReversed().join(" > ");
    for (const [build, alike] of Map.groupBy(elementsIn(parent), buildOf)) {
      const cards = `${above} > ${build}`;
      if (wanted ? cards !== wanted : alike.length < 2 && !runs.has(cards)) continue;
      const shown = alike.filter(
        (card) => hasWords(card.textContent ?? "") && card.checkVisibility() && !card.querySelector(TABLES),
      );
      runs.set(cards, (runs.get(cards) ?? []).concat(shown));
    }
  }
  return [...runs].flatMap(([cards, items]) => (items.length > 0 ? { cards, items, read: readCard } : []));
}

/** The document's tables, and then its runs of cards. With `cards`, only the run that is built so. */
export function findLists(cards?: string): List[] {
  return cards ? cardRuns(cards) : [...findTables(), ...cardRuns(undefined)];
}
