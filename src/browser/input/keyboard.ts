import type { Tab } from "../tabs/tab.ts";
import { type Key, keyFor, MODIFIER_BITS, SHORTCUT_KEY } from "./keys.ts";

/** A key event carries at most this many UTF-16 units. */
const MAX_KEY_TEXT = 3;
/** On macOS shortcuts belong to the system, so they are named outright. */
const COMMANDS: Record<string, string> = { a: "selectAll", c: "copy", x: "cut", v: "paste", z: "undo" };

export const graphemes = (text: string): string[] =>
  /^[ -~]*$/.test(text)
    ? [...text]
    : Array.from(new Intl.Segmenter().segment(text.replace(/\r\n?/g, "\n")), ({ segment }) => segment);

/**
 * Presses the keys in order, sends `meanwhile`, and lets them go in reverse. Chrome keeps the order, so none waits for
 * the last.
 */
export function whileHolding(
  tab: Tab,
  keys: Key[],
  meanwhile: (modifiers: number) => Promise<unknown>[],
): Promise<unknown> {
  let modifiers = 0;
  const send = ({ key, code, keyCode, text }: Key, down: boolean): Promise<unknown> => {
    const bit = MODIFIER_BITS[key] ?? 0;
    modifiers = down ? modifiers | bit : modifiers & ~bit;
    const shortcut = (modifiers & ~8) !== 0;
    const typed = down && text && !shortcut ? { text, unmodifiedText: text } : undefined;
    const command = down && (modifiers === 2 || modifiers === 4) ? COMMANDS[key] : undefined;
    const type = down ? (typed ? "keyDown" : "rawKeyDown") : "keyUp";
    return tab.send("Input.dispatchKeyEvent", {
      type,
      key,
      code,
      windowsVirtualKeyCode: keyCode,
      modifiers,
      ...typed,
      ...(command && { commands: [command] }),
    });
  };
  const pressed = keys.map((key) => send(key, true));
  return Promise.all([...pressed, ...meanwhile(modifiers), ...keys.toReversed().map((key) => send(key, false))]);
}

export const pressKeys = (tab: Tab, keys: Key[]): Promise<unknown> => whileHolding(tab, keys, () => []);

export const selectAll = (tab: Tab): Promise<unknown> => pressKeys(tab, [keyFor(SHORTCUT_KEY), keyFor("a")]);

export const pressKey = (tab: Tab, name: string): Promise<unknown> => pressKeys(tab, [keyFor(name)]);

export const insertText = (tab: Tab, text: string): Promise<unknown> => tab.send("Input.insertText", { text });

export function typeCharacter(tab: Tab, character: string): Promise<unknown> {
  return character.length > MAX_KEY_TEXT ? insertText(tab, character) : pressKey(tab, character);
}
