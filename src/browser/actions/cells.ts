import { LegworkError } from "../../base/errors.ts";
import { pressKey } from "../input/keyboard.ts";
import { unlessGone } from "../tabs/frame.ts";
import { settle } from "./settle.ts";
import { type Located, quote, rejected, type Step } from "./step.ts";
import { mention } from "./target-errors.ts";
import { clickLocated } from "./targeting.ts";
import { daysIn, holdsValue, showsDay } from "./values.ts";

/** Grids differ in what opens a cell. Each way is tried until a field shows. */
async function openEditor(step: Step, cell: Located): Promise<Located | undefined> {
  const { tab, frame } = cell;
  const key = (name: string) => () => pressKey(tab, name).then(() => settle(step, frame));
  const place = await frame.call("placeOfCell", cell.handle);
  for (const open of [() => clickLocated(step, cell), () => clickLocated(step, cell, { count: 2 }), key("F2")]) {
    await open();
    cell.handle = (await frame.call("cellAt", place)) ?? cell.handle;
    const handle = await frame.call("editorOf", cell.handle);
    if (handle !== null) return { ...cell, handle, name: undefined };
  }
  return undefined;
}

/** Opens a grid's cell, has `write` put the value into its editor, commits that, and reads the cell back. */
export async function editCell(
  step: Step,
  cell: Located,
  value: string,
  write: (editor: Located) => Promise<unknown>,
): Promise<void> {
  const { tab, frame } = cell;
  const subject = await mention(cell);
  const place = await frame.call("placeOfCell", cell.handle);
  const editor = await openEditor(step, cell);
  if (!editor) throw new LegworkError("target_disabled", `${subject} is a cell that opens no editor.`);
  const isOpen = async (): Promise<boolean> =>
    (await unlessGone(frame.call("editorOf", cell.handle))) === editor.handle;
  const leave = async (key: string): Promise<void> => {
    if (await isOpen()) await pressKey(tab, key).then(() => settle(step, frame));
  };
  await write(editor).catch(async (error: unknown) => {
    await leave("Escape");
    throw error;
  });
  await leave("Enter");
  // In some editors Enter only begins a new line.
  await leave("Tab");
  if (await isOpen()) {
    await leave("Escape");
    throw rejected(`${subject} would not take ${quote(value)}, so the edit was cancelled.`);
  }
  const handle = await unlessGone(frame.call("cellAt", place));
  const shown = handle ? (await frame.call("fieldFacts", handle)).value : undefined;
  const [day] = /^\d{4}-/.test(value) ? daysIn(value) : [];
  if (shown === undefined) {
    step.shown = undefined;
    return;
  }
  const showsSameDay = day !== undefined && showsDay(shown, day);
  const isHeld = holdsValue(shown, value) || shown === step.shown || showsSameDay;
  // An edit may sort its row elsewhere.
  if (!isHeld && !(await frame.call("hasRowMoved", place)))
    throw rejected(`${subject} was given ${quote(value)}, and now shows ${quote(shown)}.`);
  if (isHeld) step.shown = shown;
}
