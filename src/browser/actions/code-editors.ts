// A code editor draws only part of its text and rewrites what is typed, so text goes in as a paste and comes out as a copy.
import { insertText, pressKey, selectAll } from "../input/keyboard.ts";
import { unlessGone } from "../tabs/frame.ts";
import { hasSecret } from "./secrets.ts";
import { settle } from "./settle.ts";
import type { Located, Step } from "./step.ts";
import { type Entry, noteShown, undoneError } from "./write.ts";

/** For an editor to take in a key, which some do a frame later. */
const KEY_MS = 300;

/** All that the focused editor holds. It is left selected. */
async function selectAndCopy({ tab, frame, handle }: Located): Promise<string> {
  await selectAll(tab);
  await frame.call("settle", KEY_MS);
  return frame.call("copy", handle);
}

/** As `selectAndCopy`, and leaves the caret at the end, where a stray key does no harm. */
export async function readCode(editor: Located): Promise<string> {
  const text = await selectAndCopy(editor);
  await pressKey(editor.tab, "ArrowRight");
  return text;
}

/** Puts text in place of the focused editor's selection, just as it is. */
export async function insertWhole(
  step: Step,
  { tab, frame, handle }: Located,
  text: string,
  mayPaste = true,
): Promise<void> {
  if (text === "") return void (await pressKey(tab, "Backspace"));
  if (mayPaste && (await frame.call("paste", handle, text, true))) return;
  if (!hasSecret(step) || (await frame.call("holdsFocus"))) await insertText(tab, text);
}

export async function fillCode(entry: Entry): Promise<void> {
  const { step, field } = entry;
  const value = entry.value.replace(/\r\n?/g, "\n");
  const old = await selectAndCopy(field);
  async function replaceWith(text: string): Promise<string | undefined> {
    let now: string | undefined;
    for (const mayPaste of [true, false]) {
      await insertWhole(step, field, text, mayPaste);
      await settle(step, field.frame);
      now = await unlessGone(selectAndCopy(field));
      if (now === undefined || isSame(now, text)) break;
    }
    return now;
  }
  const made = old === value ? old : await replaceWith(value);
  const hasFailed = made !== undefined && !isSame(made, value);
  const now = hasFailed && made !== old ? await replaceWith(old) : made;
  await pressKey(field.tab, "ArrowRight");
  await settle(step, field.frame);
  if (hasFailed) throw await undoneError(entry, made, old, now);
  noteShown(entry, made);
}

/** An editor may end its text with a line break of its own. */
const isSame = (held: string, text: string): boolean => held.replace(/\n$/, "") === text.replace(/\n$/, "");
