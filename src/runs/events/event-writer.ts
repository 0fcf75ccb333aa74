import { noteGarbage } from "../../base/garbage.ts";
import { LARGE_BYTES } from "../../base/pace.ts";
import { createTurns } from "../../base/turns.ts";
import type { Write } from "../../store/database.ts";
import type { Context } from "../context.ts";
import type { StreamEvent } from "./bus.ts";

/**
 * The one writer of a run's or job's events. It numbers them, stores them with the writes that belong to them,
 * and only then publishes. What could not be stored is kept for the next `flush`, so that ids have no gaps.
 */
export class EventWriter {
  readonly #takeTurn = createTurns();
  readonly #pending: { writes: Write[]; event?: StreamEvent }[] = [];
  /** How many of them were in a commit that failed. A database server may have stored it and not said so. */
  #inDoubt = 0;

  constructor(
    private readonly context: Pick<Context, "store" | "bus">,
    private readonly streamId: string,
    private lastId: number,
  ) {}

  append(name: string, data: unknown, writes: Write[] = []): this {
    const event = { id: ++this.lastId, event: name, data: JSON.stringify(data) };
    this.#pending.push({ writes: [this.context.store.events.add(this.streamId, event), ...writes], event });
    return this;
  }

  /** An event that keeps its place in the order and is not stored. */
  announce(name: string, data: unknown): this {
    this.#pending.push({ writes: [], event: { event: name, data: JSON.stringify(data) } });
    return this;
  }

  write(writes: Write[]): this {
    this.#pending.push({ writes });
    return this;
  }

  /** Resolves once all that was added before is stored and published. */
  flush(): Promise<void> {
    return this.#takeTurn(async () => {
      if (this.#inDoubt > 0 && (await this.#wereStored(this.#inDoubt))) this.#publish(this.#inDoubt);
      const count = this.#pending.length;
      this.#inDoubt = count;
      const writes = this.#pending.flatMap((entry) => entry.writes);
      if (writes.length > 0) await this.context.store.commit(writes);
      this.#publish(count);
    });
  }

  async #wereStored(count: number): Promise<boolean> {
    const last = this.#pending.slice(0, count).findLast(({ event }) => event?.id)?.event;
    if (!last?.id) return false;
    const [stored] = await this.context.store.events.after(this.streamId, last.id - 1, 1);
    return stored?.id === last.id && stored.data === last.data;
  }

  #publish(count: number): void {
    this.#inDoubt = 0;
    for (const { event } of this.#pending.splice(0, count)) {
      if (!event) continue;
      noteGarbage(3 * event.data.length);
      const isLarge = event.id !== undefined && event.data.length > LARGE_BYTES;
      this.context.bus.events.publish(this.streamId, isLarge ? { ...event, data: "", isLarge } : event);
    }
  }
}
