/**
 * The hook (in the page's world) and the page script (in an isolated one) share no objects, only DOM nodes. They talk
 * through events on one detached node, which the hook hands over before the page's own scripts run.
 */
export const CHANNEL = {
  hello: "legwork:hello",
  root: "legwork:root",
  listener: "legwork:listener",
  begin: "legwork:begin",
  ask: "legwork:ask",
  state: "legwork:state",
  background: "legwork:background",
  idle: "legwork:idle",
} as const;

/** Kinds of listener, as bits. */
export const HEARS = {
  click: 1,
  hover: 2,
  keys: 4,
  leaving: 8,
  wheel: 16,
  drop: 32,
  ending: 64,
  characters: 128,
} as const;

// Taken before the page can replace them.
const { apply } = Reflect;
const dispatch = EventTarget.prototype.dispatchEvent;
const Signal = CustomEvent;

export function send(target: EventTarget, event: Event): void {
  apply(dispatch, target, [event]);
}

export function signal(target: EventTarget, type: string, detail = ""): void {
  send(target, new Signal(type, { detail }));
}
