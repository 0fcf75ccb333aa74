// ARIA as a page states it: in attributes, or for a custom element in its ElementInternals, which only the hook sees.
import { roleState, STATES } from "../hook/channel.ts";
import { askInternals } from "./hook-link.ts";

/** A selector for the elements that have one of some roles. */
export const withRole = (...roles: string[]): string =>
  roles.map((role) => `[role=${role}],:state(${roleState(role)})`).join(",");

/** `name` is an attribute's: `role`, `aria-checked`. */
export function ariaOf(element: Element, name: string): string | null {
  const given = element.getAttribute(name);
  const mayHaveInternals = given === null && element.localName.includes("-");
  return mayHaveInternals && element.matches(`:state(${STATES.internals})`) ? askInternals(element, name) : given;
}
