const { apply } = Reflect;

export type Around = (call: () => unknown, args: unknown[], self: unknown) => unknown;

/** Runs `around` in place of a built-in method or setter. A proxy keeps the built-in's name, length and looks. */
export function wrap(owner: object, name: string, around: Around): void {
  const descriptor = Object.getOwnPropertyDescriptor(owner, name);
  const slot = descriptor?.set ? "set" : "value";
  const original: unknown = descriptor?.[slot];
  if (typeof original !== "function") return;
  const proxy = new Proxy(original, {
    apply: (_, self, args) => around(() => apply(original, self, args), args, self),
  });
  Object.defineProperty(owner, name, { ...descriptor, [slot]: proxy });
}

/** Gives a collection its own copy of its methods, so that a page that replaces the shared ones cannot break it. */
export function hardened<Collection extends object>(collection: Collection): Collection {
  return Object.defineProperties(collection, Object.getOwnPropertyDescriptors(Object.getPrototypeOf(collection)));
}
