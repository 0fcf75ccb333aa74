import { unlessAborted } from "./deadline.ts";

interface Queue {
  taken: number;
  waiting: Set<{ most: number; admit(): void }>;
}

/** A semaphore for each key, such as a tenant's id. Those who must wait are served in order. */
export class Slots {
  readonly #queues = new Map<string, Queue>();

  /** Waits until fewer than `most` hold a slot of this key. Throws the signal's reason. */
  async take(key: string, most: number, signal?: AbortSignal): Promise<Disposable> {
    signal?.throwIfAborted();
    const queue = this.#queues.get(key) ?? { taken: 0, waiting: new Set() };
    this.#queues.set(key, queue);
    const turn = Promise.withResolvers<void>();
    const waiter = { most, admit: turn.resolve };
    const slot = new DisposableStack();
    slot.defer(() => {
      if (!queue.waiting.delete(waiter)) queue.taken--;
      this.#advance(key, queue);
    });
    queue.waiting.add(waiter);
    this.#advance(key, queue);
    try {
      await unlessAborted(turn.promise, signal);
      return slot;
    } catch (error) {
      slot.dispose();
      throw error;
    }
  }

  taken(key: string): number {
    return this.#queues.get(key)?.taken ?? 0;
  }

  waiting(key: string): number {
    return this.#queues.get(key)?.waiting.size ?? 0;
  }

  #advance(key: string, queue: Queue): void {
    for (const waiter of queue.waiting) {
      if (queue.taken >= waiter.most) return;
      queue.waiting.delete(waiter);
      queue.taken++;
      waiter.admit();
    }
    if (queue.taken === 0) this.#queues.delete(key);
  }
}
