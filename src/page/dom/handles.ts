import type { Handle } from "../protocol.ts";

/** Numbers for elements, held weakly so that they do not keep a removed element alive. */
class Numbering {
  readonly #numbers = new WeakMap<Element, number>();
  readonly #elements = new Map<number, WeakRef<Element>>();

  constructor(public next: number) {}

  numberOf(element: Element): number {
    let number = this.#numbers.get(element);
    if (number === undefined) {
      number = this.next++;
      this.#numbers.set(element, number);
      this.#elements.set(number, new WeakRef(element));
    }
    return number;
  }

  get(number: number): Element | undefined {
    const element = this.#elements.get(number)?.deref();
    return element?.isConnected ? element : undefined;
  }
}

/** The refs that snapshots show. The caller sets `next` on each call, so no two documents give out the same one. */
export const refs = new Numbering(1);

/** Private to the caller. They start at random, so that one from an earlier document finds nothing here. */
export const handles = new Numbering(Math.floor(Math.random() * 2 ** 45));

/** The frame that each iframe element holds. */
export const frameIds = new WeakMap<Element, string>();

export class GoneError extends Error {}

export function elementOf(handle: Handle): Element {
  const element = handles.get(handle);
  if (!element) throw new GoneError();
  return element;
}
