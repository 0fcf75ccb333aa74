import { useState } from "react";

const PREFIX = "legwork.kept.";

/** Holds what must not be written down, such as passwords and files, for as long as the page is open. */
const memory = new Map<string, unknown>();

export interface Keeping<Value> {
  /** What of the value may be written to the browser's storage. All of it, unless given. */
  storable?(value: Value): Value;
  /** It outlasts the tab. */
  lasting?: boolean;
}

const storageOf = ({ lasting }: { lasting?: boolean }): Storage => (lasting ? localStorage : sessionStorage);

export function keep<Value>(key: string, value: Value, keeping: Keeping<Value> = {}): void {
  memory.set(key, value);
  const text = JSON.stringify(keeping.storable ? keeping.storable(value) : value);
  if (text === undefined) storageOf(keeping).removeItem(PREFIX + key);
  else storageOf(keeping).setItem(PREFIX + key, text);
}

export function recall<Value>(key: string, keeping: Keeping<Value> = {}): Value | undefined {
  // Only `keep` writes these, and each key has one type.
  if (memory.has(key)) return memory.get(key) as Value;
  return JSON.parse(storageOf(keeping).getItem(PREFIX + key) ?? "null") ?? undefined;
}

export const forget = (key: string): void => keep(key, undefined);

export function forgetAll(): void {
  memory.clear();
  sessionStorage.clear();
}

export type Change<Value> = (next: Value | ((now: Value) => Value)) => void;

/** State that survives leaving the view, and a reload. A component keeps to one `key`. */
export function useKept<Value>(key: string, initial: Value, keeping?: Keeping<Value>): [Value, Change<Value>] {
  const [value, setValue] = useState(() => recall(key, keeping) ?? initial);
  const change: Change<Value> = (next) => {
    const changed = next instanceof Function ? next(recall(key, keeping) ?? initial) : next;
    keep(key, changed, keeping);
    setValue(changed);
  };
  return [value, change];
}
