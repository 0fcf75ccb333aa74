import { CHANNEL, EVENTS, HEARS, send, signal } from "./channel.ts";
import { hardened, wrap } from "./wrap.ts";

/** Reports what an isolated world cannot see: listeners and shadow roots. */
export function reportStructure(channelNode: Text): void {
  const Notice = MouseEvent;
  const bits = hardened(new Map<unknown, number>());
  for (const kind of Object.keys(HEARS) as (keyof typeof HEARS)[]) {
    for (const type of EVENTS[kind]) bits.set(type, (bits.get(type) ?? 0) | HEARS[kind]);
  }
  let reported = hardened(new WeakMap<EventTarget, number>());
  addEventListener(CHANNEL.again, () => {
    reported = hardened(new WeakMap());
  });

  const report = (target: unknown, type: unknown): void => {
    const detail = bits.get(type);
    if (!detail || !(target instanceof Node || target instanceof Window)) return;
    const known = reported.get(target) ?? 0;
    if ((known & detail) === detail) return;
    reported.set(target, known | detail);
    // Seen from outside, a node in a shadow tree becomes its host, so there the event is sent on the node itself.
    const inShadow = target instanceof Node && target.getRootNode() instanceof ShadowRoot;
    if (inShadow) send(target, new Notice(CHANNEL.listener, { detail }));
    else send(channelNode, new Notice(CHANNEL.listener, { detail, relatedTarget: target }));
  };

  wrap(EventTarget.prototype, "addEventListener", (call, args, self) => {
    report(self ?? window, args[0]);
    return call();
  });
  for (const type of bits.keys()) {
    for (const owner of [HTMLElement.prototype, SVGElement.prototype, Document.prototype, window]) {
      wrap(owner, `on${type}`, (call, args, self) => {
        if (args[0]) report(self, type);
        return call();
      });
    }
  }
  wrap(Element.prototype, "attachShadow", (call) => {
    const root = call();
    if (root instanceof ShadowRoot) {
      root.appendChild(channelNode);
      signal(channelNode, CHANNEL.root);
      root.removeChild(channelNode);
    }
    return root;
  });
}
