/** Spellings are in lower case, without spaces. */
const spellings = (table: Record<string, string>): Map<string, string> =>
  new Map(Object.entries(table).flatMap(([key, list]) => list.split(" ").map((spelling) => [spelling, key])));

const MODIFIERS = spellings({ Control: "control ctrl", Shift: "shift", Alt: "alt option", Meta: "meta cmd command" });

const CERTAIN_KEYS = spellings({
  Enter: "enter return 回车",
  Tab: "tab 制表",
  Escape: "escape esc",
  Space: "space spacebar 空格",
  Backspace: "backspace 退格",
  PageUp: "pageup",
  PageDown: "pagedown",
  ArrowUp: "arrowup uparrow 上箭头 上方向",
  ArrowDown: "arrowdown downarrow 下箭头 下方向",
  ArrowLeft: "arrowleft leftarrow 左箭头 左方向",
  ArrowRight: "arrowright rightarrow 右箭头 右方向",
});

/** Buttons have these names too. */
const KEYS_OR_BUTTONS = spellings({
  Delete: "delete del 删除",
  Home: "home",
  End: "end",
  Insert: "insert",
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
});

/** The key that some words name, and whether they could name nothing else. */
export function readKey(text: string): { key: string; isCertain: boolean } | undefined {
  const parts = text.replaceAll(" ", "").split(/[+-](?=.)/);
  const last = parts.pop() ?? "";
  const modifiers = parts.map((part) => MODIFIERS.get(part.toLowerCase()));
  const certain = CERTAIN_KEYS.get(last.toLowerCase()) ?? last.toUpperCase().match(/^F(?:[1-9]|1[0-2])$/)?.[0];
  const key = certain ?? KEYS_OR_BUTTONS.get(last.toLowerCase()) ?? last.match(/^[!-~]$/)?.[0];
  if (!key || modifiers.includes(undefined)) return undefined;
  return { key: [...modifiers, key].join("+"), isCertain: certain !== undefined || modifiers.length > 0 };
}
