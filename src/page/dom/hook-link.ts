import { CHANNEL, HEARS, signal } from "../hook/channel.ts";
import type { Activity } from "../protocol.ts";
import { report } from "./report.ts";
import { addRoot, lineage, parentOf } from "./tree.ts";

const INLINE_HANDLERS: Record<keyof typeof HEARS, string> = {
  click: "[onclick],[onmousedown],[onmouseup],[ondblclick],[onpointerdown]",
  doubleClick: "[ondblclick]",
  hover: "[onmouseover],[onmouseenter]",
  keys: "[onkeydown],[onkeyup],[onkeypress],[onbeforeinput]",
  characters: "[onkeypress]",
  leaving: "[onchange],[onblur]",
  wheel: "[onwheel]",
  drop: "[ondrop]",
  ending: "[ontransitionend],[onanimationend]",
};

const listeners = new WeakMap<EventTarget, number>();
let channelNode: EventTarget | undefined;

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
    channelNode = node;
    node.addEventListener(CHANNEL.listener, noteListener);
    node.addEventListener(CHANNEL.background, (event) => {
      const url = event instanceof CustomEvent ? URL.parse(String(event.detail), document.baseURI) : null;
      if (url) report({ background: url.href.replace(/#.*/, "") });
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

/** Frameworks listen for everything at their root, which says nothing of one element. */
const isFrameworkRoot = (element: Element): boolean => hears(element, "wheel") && hears(element, "ending");

export const hearsItself = (element: Element, kind: keyof typeof HEARS): boolean =>
  hears(element, kind) && !isFrameworkRoot(element) && !element.matches("html,body");

/** Whether a listener on the element or anywhere above it would get the event. */
export function isHeard(element: Element, kind: keyof typeof HEARS): boolean {
  for (let at: Element | null = element; at; at = parentOf(at)) if (hears(at, kind)) return true;
  return [element.getRootNode(), document, window].some((top) => (listeners.get(top) ?? 0) & HEARS[kind]);
}

/** As `isHeard`, but by a listener that is there for this kind of event. */
export function isListenedFor(element: Element, kind: keyof typeof HEARS): boolean {
  const bits = listeners.get(document) ?? 0;
  const isDocumentListening = (bits & HEARS[kind]) !== 0 && (bits & HEARS.ending) === 0;
  return isDocumentListening || lineage(element).some((at) => hearsItself(at, kind));
}

export function beginAction(): void {
  if (channelNode) signal(channelNode, CHANNEL.begin);
}

/** The hook answers at once, or not at all. */
function answerTo(ask: () => void, channel: string): string | null {
  let answer: string | null = null;
  const hear = (event: Event): void => {
    if (event instanceof CustomEvent) answer = String(event.detail);
  };
  channelNode?.addEventListener(channel, hear);
  ask();
  channelNode?.removeEventListener(channel, hear);
  return answer;
}

export const askInternals = (element: Element, attribute: string): string | null =>
  answerTo(() => signal(element, CHANNEL.aria, attribute), CHANNEL.aria);

export function activity(): Activity & { pending: number; selfMessages: number } {
  const answer = answerTo(() => channelNode && signal(channelNode, CHANNEL.ask), CHANNEL.state) ?? "";
  const [pending = 0, selfMessages = 0, owed = 0, polling = 0, ticking = 0, toWorkers = 0] = answer
    .split(" ")
    .map(Number);
  return { pending, selfMessages, owed, polling, ticking, toWorkers };
}

/** Resolves when the last followed job ends, or after `ms`. */
export function idle(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      channelNode?.removeEventListener(CHANNEL.idle, done);
      resolve();
    };
    const timer = setTimeout(done, ms);
    channelNode?.addEventListener(CHANNEL.idle, done);
  });
}
