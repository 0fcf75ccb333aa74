import { ARIA_PROPERTIES, CHANNEL, roleState, STATES, signal, WIDGET_ROLES } from "./channel.ts";
import { wrap } from "./wrap.ts";

/**
 * Tells what custom elements state through ElementInternals. A role is shown as a custom state, so that selectors find
 * it with no change to the DOM; the rest is answered when the page script asks the element.
 */
export function reportInternals(line: Text): void {
  const listen = EventTarget.prototype.addEventListener;
  const { apply } = Reflect;

  wrap(HTMLElement.prototype, "attachInternals", (call, _, host) => {
    const internals = call();
    if (!(internals instanceof ElementInternals)) return internals;
    const answer = (question: Event): void => {
      const property = question instanceof CustomEvent ? ARIA_PROPERTIES[question.detail] : undefined;
      const value = property && internals[property];
      if (typeof value === "string") signal(line, CHANNEL.aria, value);
    };
    apply(listen, host, [CHANNEL.aria, answer]);
    return internals;
  });

  wrap(ElementInternals.prototype, "role", (call, [role], internals) => {
    if (!(internals instanceof ElementInternals)) return call();
    const { states } = internals;
    states.delete(roleState(`${internals.role}`));
    states.add(STATES.internals);
    states.add(roleState(`${role}`));
    if (WIDGET_ROLES.includes(`${role}`)) states.add(STATES.control);
    else states.delete(STATES.control);
    return call();
  });
}
