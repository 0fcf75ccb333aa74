import { CHANNEL, HEARS, signal } from "../hook/channel.ts";
import { addRoot, parentOf } from "./tree.ts";

const INLINE_HANDLERS: Record<keyof typeof HEARS, string> = {
  click: "[onclick],[onmousedown],[onmouseup],[ondblclick],[onpointerdown]",
  hover: "[onmouseover],[onmouseenter]",
  keys: "[onkeydown],[onkeyup],[onkeypress],[onbeforeinput]",
  characters: "[onkeypress]",
  leaving: "[onchange],[onblur]",
  wheel: "[onwheel]",
  drop: "[ondrop]",
  ending: "[ontransitionend],[onanimationend]",
};

const listeners = new WeakMap<EventTarget, number>();
let line: EventTarget | undefined;
let backgroundUrls: string[] = [];

function noteListener(event: Event): void {
  if (!(event instanceof MouseEvent)) return;
  const target = event.relatedTarget ?? event.target;
  if (target) listeners.set(target, (listeners.get(target) ?? 0) | event.detail);
}

/** Must run before the hook does. What the hook says is only ever a hint: the page can tamper with it. */
export function linkToHook(): void {
  const connect = (hello: Event): void => {
    const node = hello instanceof MouseEvent ? hello.relatedTarget : null;
    if (!(node instanceof Node)) return;
    line = node;
    node.addEventListener(CHANNEL.listener, noteListener);
    node.addEventListener(CHANNEL.background, (event) => {
      if (event instanceof CustomEvent && backgroundUrls.length < 200) backgroundUrls.push(String(event.detail));
    });
    node.addEventListener(CHANNEL.root, () => {
      const root = node.getRootNode();
      if (root instanceof ShadowRoot) adoptRoot(root);
    });
  };
  addEventListener(CHANNEL.hello, connect, { once: true });
}

export function adoptRoot(root: ShadowRoot): void {
  addRoot(root);
  root.addEventListener(CHANNEL.listener, noteListener, true);
}

export function hears(element: Element, kind: keyof typeof HEARS): boolean {
  if ((listeners.get(element) ?? 0) & HEARS[kind]) return true;
  return element.hasAttributes() && element.matches(INLINE_HANDLERS[kind]);
}

/** Whether a listener on the element or anywhere above it would get the event. */
export function isHeard(element: Element, kind: keyof typeof HEARS): boolean {
  for (let at: Element | null = element; at; at = parentOf(at)) if (hears(at, kind)) return true;
  return [element.getRootNode(), document, window].some((top) => (listeners.get(top) ?? 0) & HEARS[kind]);
}

export function beginAction(): void {
  backgroundUrls = [];
  if (line) signal(line, CHANNEL.begin);
}

export function activity(): { pending: number; pulses: number } {
  let answer = "0 0";
  const hear = (event: Event): void => {
    if (event instanceof CustomEvent) answer = String(event.detail);
  };
  line?.addEventListener(CHANNEL.state, hear, { once: true });
  if (line) signal(line, CHANNEL.ask);
  const [pending = 0, pulses = 0] = answer.split(" ").map(Number);
  return { pending, pulses };
}

/** Resolves when the last followed job ends, or after `ms`. */
export function idle(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      line?.removeEventListener(CHANNEL.idle, done);
      resolve();
    };
    const timer = setTimeout(done, ms);
    line?.addEventListener(CHANNEL.idle, done);
  });
}

/** The requests since the action began that it did not cause. */
export function backgroundRequests(): string[] {
  return backgroundUrls.flatMap((url) => URL.parse(url, document.baseURI)?.href ?? []);
}
