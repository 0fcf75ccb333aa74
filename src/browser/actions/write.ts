// What the ways of filling a field share.
import type { LegworkError } from "../../base/errors.ts";
import type { Target } from "../../contract/actions.ts";
import type { FieldFacts } from "../../page/act/fields.ts";
import type { Aim } from "../../page/protocol.ts";
import { graphemes, insertText, pressKey, typeCharacter } from "../input/keyboard.ts";
import { throughFrames } from "./pointer.ts";
import { guardSecret, hasSecret } from "./secrets.ts";
import { beginInFrames } from "./settle.ts";
import { type Located, quote, rejected, type Step } from "./step.ts";
import { mention } from "./target-errors.ts";

/** Longer text is pasted even into a field that listens for keys. */
const MAX_TYPED = 300;

/** A value on its way into a field. `facts` are from before it. */
export interface Entry {
  step: Step;
  field: Located;
  facts: FieldFacts;
  value: string;
  /** How the field is found again, if the page draws it anew. */
  target: Target;
}

export async function enterField(step: Step, { tab, frame, handle }: Located): Promise<Aim> {
  guardSecret(step, frame);
  beginInFrames(tab, frame);
  return throughFrames(frame, await frame.call("enterField", handle, hasSecret(step)), false);
}

/** Replaces the selection in the focused field. Keys are slower than inserting, so they are used where a page listens. */
export async function writeText(
  step: Step,
  field: Located,
  value: string,
  keys: FieldFacts["keys"] | "slowly",
): Promise<void> {
  const { tab, frame } = field;
  if (value === "") return void (await pressKey(tab, "Backspace"));
  // Keys go wherever the focus is, and another frame could take it; this cannot leave the field's own document.
  if (hasSecret(step) && keys === "none") return frame.call("insertText", field.handle, value);
  const characters = keys === "none" ? [] : graphemes(value);
  const typed = keys === "above" || characters.length > MAX_TYPED ? characters.slice(-1) : characters;
  const pasted = keys === "none" ? value : characters.slice(0, characters.length - typed.length).join("");
  if (pasted) await (hasSecret(step) ? frame.call("insertText", field.handle, pasted) : insertText(tab, pasted));
  for (const character of typed) {
    step.signal?.throwIfAborted();
    if (hasSecret(step) && !(await frame.call("holdsFocus"))) return;
    // Enter could send a form, and Tab would leave the field.
    await (/[\n\t]/.test(character) ? insertText(tab, character) : typeCharacter(tab, character));
    if (keys === "slowly") await frame.call("settle", 30);
  }
}

export const isPrivate = ({ step, facts }: Entry): boolean => facts.concealed || hasSecret(step);

export async function refusal(entry: Entry, why: string): Promise<LegworkError> {
  return rejected(`${await mention(entry.field)} ${entry.facts.concealed ? "did not keep the value" : why}.`);
}

/** The failure of a write that was undone as far as it could be. `now` has been read back since. */
export async function undoneError(
  entry: Entry,
  made: string,
  old: string,
  now: string | undefined,
): Promise<LegworkError> {
  const hides = isPrivate(entry);
  const what = hides ? "did not keep the value" : `turned ${quote(entry.value)} into ${quote(made)}`;
  const putBack = entry.facts.isFormatted
    ? "its old text was put back without its formatting"
    : "its old value was put back";
  const held = hides ? "something else" : quote(now ?? "");
  const left = now === undefined ? "it has left the page" : `it now holds ${held}`;
  const outcome = now === old ? `so ${putBack}` : `and its old value could not be put back: ${left}`;
  return rejected(`${await mention(entry.field)} ${what}, ${outcome}.`);
}

export function noteShown(entry: Entry, shown: string | undefined): void {
  const { step, facts, value } = entry;
  if (!facts.concealed) step.shown = shown;
  const differs = shown !== undefined && shown !== value;
  if (differs && !isPrivate(entry) && !facts.multiline) step.notes.push(`The field shows it as ${quote(shown)}.`);
}
