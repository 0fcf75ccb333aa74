// Opening a grid's cell, typing and committing is one `fill` of that row's column.
import { boxOf } from "../dom/boxes.ts";
import { CELLS, headerOf } from "../dom/cells.ts";
import { handles } from "../dom/handles.ts";
import { closest, elementsIn, focused } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { describe } from "../find/describe.ts";
import { hasWords, textOf } from "../names/text.ts";
import { shownValue } from "../view/control-text.ts";
import { type Meaning, NOTHING } from "./gestures.ts";
import { takesText } from "./targets.ts";
import type { Deed } from "./types.ts";

/** Some grids keep an unseen field for the keys until a cell is opened. */
const MIN_EDITOR_PX = 12;

/** The cell that an editor lies in, or over. */
function cellOf(editor: Element): Element | undefined {
  if (!takesText(editor) || !isVisible(editor) || editor.clientWidth < MIN_EDITOR_PX) return undefined;
  const { left, top, height } = boxOf(editor);
  const under = document.elementsFromPoint(left + MIN_EDITOR_PX / 2, top + Math.min(height / 2, MIN_EDITOR_PX));
  return closest(editor, CELLS) ?? under.find((one) => one.matches(CELLS));
}

function aimAtCell(cell: Element): Pick<Deed, "target" | "control"> | undefined {
  const header = headerOf(cell);
  const row = cell.parentElement;
  if (!header || !row || !hasWords(textOf(header))) return undefined;
  const control = handles.numberOf(cell);
  const others = elementsIn(row).filter((other) => other !== cell);
  const texts = others.map((other) => textOf(other)).filter(hasWords);
  const { box } = describe(control, "fill");
  const count = Math.max(2, row.parentElement?.childElementCount ?? 0);
  const facts = { role: "text", name: textOf(header), locators: [], row: { texts: texts.slice(0, 16), count }, box };
  return { control, target: { ...facts, maySubmit: true } };
}

/** Whether the keys go to a cell that is open, or to one that they may open. */
export function isInGrid(element: Element | null): boolean {
  if (!element) return false;
  const cell = takesText(element) ? cellOf(element) : closest(element, CELLS);
  const isParked = takesText(element) && (!isVisible(element) || element.clientWidth < MIN_EDITOR_PX);
  return isParked || (cell !== undefined && headerOf(cell) !== undefined && !element.matches("a,button,select"));
}

export class CellEdit {
  hasTyped = false;
  #state: "open" | "committed" | "cancelled" = "open";
  #aim: Pick<Deed, "target" | "control"> | undefined;
  #value = "";

  /** `since` is the press that chose the cell. */
  constructor(private readonly since: number | undefined) {}

  get isOpen(): boolean {
    return this.#state === "open";
  }

  end(state: "committed" | "cancelled"): void {
    this.read();
    this.#state = state;
  }

  readonly read = (): Meaning => {
    const editor = this.isOpen && this.hasTyped ? focused() : null;
    const cell = editor && cellOf(editor);
    if (editor && cell) {
      this.#aim ??= aimAtCell(cell);
      this.#value = shownValue(editor);
    }
    if (!this.#aim) return NOTHING;
    const deeds: Deed[] = [{ ...this.#aim, action: { type: "fill", value: this.#value } }];
    return { since: this.since, deeds: this.#state === "cancelled" ? [] : deeds };
  };
}
