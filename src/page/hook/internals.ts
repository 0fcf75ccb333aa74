import { ARIA_PROPERTIES, CHANNEL, roleState, STATES, signal, WIDGET_ROLES } from "./channel.ts";
import { hardened, wrap } from "./wrap.ts";

const SOUGHT = "legwork-sought";

/** For internals that were attached before the hook came. They do not name their element, but can mark it. */
function hostOf({ states, shadowRoot }: ElementInternals): Element | null {
  states.add(SOUGHT);
  const host = shadowRoot?.host ?? document.querySelector(`:state(${SOUGHT})`);
  states.delete(SOUGHT);
  return host;
}

/**
 * Tells what custom elements state through ElementInternals. A role is shown as a custom state, so that selectors find
 * it with no change to the DOM; the rest is answered when the page script asks the element.
 */
export function reportInternals(channelNode: Text): void {
  const listen = EventTarget.prototype.addEventListener;
  const { apply } = Reflect;

  const known = hardened(new WeakSet<ElementInternals>());

  function answerFor(internals: ElementInternals, host: unknown): void {
    known.add(internals);
    const answer = (question: Event): void => {
      const property = question instanceof CustomEvent ? ARIA_PROPERTIES[question.detail] : undefined;
      const value = property && internals[property];
      if (typeof value === "string") signal(channelNode, CHANNEL.aria, value);
    };
    if (host) apply(listen, host, [CHANNEL.aria, answer]);
  }

  wrap(HTMLElement.prototype, "attachInternals", (call, _, host) => {
    const internals = call();
    if (internals instanceof ElementInternals) answerFor(internals, host);
    return internals;
  });

  wrap(ElementInternals.prototype, "role", (call, [role], internals) => {
    if (!(internals instanceof ElementInternals)) return call();
    const { states } = internals;
    if (!known.has(internals)) answerFor(internals, hostOf(internals));
    states.delete(roleState(`${internals.role}`));
    states.add(STATES.internals);
    states.add(roleState(`${role}`));
    if (WIDGET_ROLES.includes(`${role}`)) states.add(STATES.control);
    else states.delete(STATES.control);
    return call();
  });
}
