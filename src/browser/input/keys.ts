import { LegworkError } from "../../base/errors.ts";

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
}

export const MODIFIER_BITS: Record<string, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };

export const SHORTCUT_KEY = process.platform === "darwin" ? "Meta" : "Control";

const KEY_CODES: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, CapsLock: 20, Escape: 27, Meta: 91 },
  ...{ PageUp: 33, PageDown: 34, End: 35, Home: 36, Insert: 45, Delete: 46, ContextMenu: 93 },
  ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

const NAMES = new Map([
  ...Object.keys(KEY_CODES).map((name): [string, string] => [name.toLowerCase(), name]),
  ...Object.entries({ return: "Enter", esc: "Escape", del: "Delete", space: " ", spacebar: " ", plus: "+" }),
  ...Object.entries({ ctrl: "Control", cmd: "Meta", command: "Meta", option: "Alt", controlormeta: "Control" }),
  ...Object.entries({ up: "ArrowUp", down: "ArrowDown", left: "ArrowLeft", right: "ArrowRight" }),
]);

/** On a US keyboard: the key's characters without and with Shift, its name and its code. */
const PUNCTUATION: [string, string, number][] = [
  [" ", "Space", 32],
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
];
const CONTROL_CHARACTERS = new Map(Object.entries({ "\n": "Enter", "\t": "Tab" }));
const SHIFTED_DIGITS = ")!@#$%^&*(";

export function keyFor(name: string): Key {
  const key = CONTROL_CHARACTERS.get(name) ?? name;
  if (Object.hasOwn(KEY_CODES, key)) {
    return {
      key,
      code: key in MODIFIER_BITS ? `${key}Left` : key,
      keyCode: KEY_CODES[key] ?? 0,
      ...(key === "Enter" && { text: "\r" }),
    };
  }
  const digit = /^\d$/.test(key) ? Number(key) : SHIFTED_DIGITS.indexOf(key);
  if (digit >= 0) return { key, code: `Digit${digit}`, keyCode: 48 + digit, text: key };
  if (/^[a-z]$/i.test(key))
    return { key, code: `Key${key.toUpperCase()}`, keyCode: key.toUpperCase().charCodeAt(0), text: key };
  const [, code = "", keyCode = 0] = PUNCTUATION.find(([characters]) => characters.includes(key)) ?? [];
  return { key, code, keyCode, text: key };
}

/** `Control+Shift+a` as its keys, in the order in which they go down. */
export function parseChord(chord: string): Key[] {
  const names = chord.length === 1 ? [chord] : chord.trim().split(/\s*\+\s*(?=.)/);
  return names.map((given, index) => {
    const name = NAMES.get(given.toLowerCase().replace(/[ _-](?=.)/g, "")) ?? given.replace(/^(Key|Digit)(?=.$)/, "");
    const known =
      index < names.length - 1
        ? Object.hasOwn(MODIFIER_BITS, name)
        : Object.hasOwn(KEY_CODES, name) || [...name].length === 1;
    if (!known)
      throw new LegworkError(
        "value_rejected",
        `"${given}" is not a key. Use a name such as Enter, Tab, ArrowDown or Control+A, or \`type\` for text.`,
      );
    if (names.length === 1 || name.length > 1) return keyFor(name);
    return keyFor(/shift/i.test(chord) ? name.toUpperCase() : name.toLowerCase());
  });
}
