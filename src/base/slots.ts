import { unlessAborted } from "./deadline.ts";

interface Line {
  taken: number;
  waiting: Set<{ most: number; admit(): void }>;
}

/** Lets so many at once work under each key, such as a tenant's id. The others wait in order. */
export class Slots {
  readonly #lines = new Map<string, Line>();

  /** Waits until fewer than `most` hold a slot of this key. Throws the signal's reason. */
  async take(key: string, most: number, signal?: AbortSignal): Promise<Disposable> {
    signal?.throwIfAborted();
    const line = this.#lines.get(key) ?? { taken: 0, waiting: new Set() };
    this.#lines.set(key, line);
    const turn = Promise.withResolvers<void>();
    const waiter = { most, admit: turn.resolve };
    const slot = new DisposableStack();
    slot.defer(() => {
      if (!line.waiting.delete(waiter)) line.taken--;
      this.#advance(key, line);
    });
    line.waiting.add(waiter);
    this.#advance(key, line);
    try {
      await unlessAborted(turn.promise, signal);
      return slot;
    } catch (error) {
      slot.dispose();
      throw error;
    }
  }

  taken(key: string): number {
    return this.#lines.get(key)?.taken ?? 0;
  }

  waiting(key: string): number {
    return this.#lines.get(key)?.waiting.size ?? 0;
  }

  #advance(key: string, line: Line): void {
    for (const waiter of line.waiting) {
      if (line.taken >= waiter.most) return;
      line.waiting.delete(waiter);
      line.taken++;
      waiter.admit();
    }
    if (line.taken === 0) this.#lines.delete(key);
  }
}
