import { breathe } from "../base/breathe.ts";
import { LegworkError } from "../base/errors.ts";
import { MB } from "../base/units.ts";

const CHUNK_BYTES = 64 * 1024;
/** The large answers and events that one tenant's slow readers may keep in memory. */
const MOST_BYTES = 64 * MB;
const STALLED_MS = 5000;

/** Text that can be made again, byte for byte. Readers that name the same key share one copy. */
export interface Rebuildable {
  key: string;
  build(): Promise<string>;
}

interface Held {
  tenantId: string;
  /** Undefined once it has been dropped. */
  bytes?: Buffer;
  readAt: number;
  isRebuildable: boolean;
}

interface Shared extends Held {
  readers: number;
  building?: Promise<Buffer>;
}

/** Sends large texts a chunk at a time, as fast as each reader takes them, within a bound on each tenant's memory. */
export class Outbox {
  readonly #held = new Set<Held>();
  readonly #shared = new Map<string, Shared>();

  /**
   * An answer that cannot be made again. If the tenant's other readers leave no room, it is refused where `mayRefuse`.
   * Its own reader is cut off if it stalls while others need the room.
   */
  answer(
    tenantId: string,
    text: string,
    { mayRefuse, left }: { mayRefuse: boolean; left: AbortSignal },
  ): ReadableStream<Uint8Array> {
    const bytes = Buffer.from(text);
    if (!this.#makeRoom(tenantId, bytes.length) && mayRefuse) {
      const message = `This key has ${MOST_BYTES / MB} MB of answers that are still being read. Read those, then try again.`;
      throw new LegworkError("too_busy", message, { retryAfterMs: STALLED_MS });
    }
    return this.#streamOf({ tenantId, bytes, readAt: Date.now(), isRebuildable: false }, left);
  }

  /** A reader that stalls holds only its place in the text, which is made again when it reads on. */
  async *chunks(tenantId: string, { key, build }: Rebuildable): AsyncGenerator<Uint8Array> {
    const shared = this.#shared.get(key) ?? { tenantId, readAt: Date.now(), isRebuildable: true, readers: 0 };
    this.#shared.set(key, shared);
    shared.readers++;
    try {
      for (let offset = 0; ; offset += CHUNK_BYTES) {
        const chunk = await this.#sharedChunk(shared, offset, build);
        if (chunk.length > 0) yield chunk;
        if (chunk.length < CHUNK_BYTES) return;
      }
    } finally {
      if (--shared.readers === 0) {
        this.#shared.delete(key);
        this.#drop(shared);
      }
    }
  }

  async #sharedChunk(shared: Shared, offset: number, build: Rebuildable["build"]): Promise<Uint8Array> {
    const rebuild = async (): Promise<Buffer> => {
      const bytes = Buffer.from(await build());
      this.#makeRoom(shared.tenantId, bytes.length);
      shared.bytes = bytes;
      this.#held.add(shared);
      return bytes;
    };
    let { bytes } = shared;
    if (!bytes) {
      shared.building ??= rebuild().finally(() => {
        shared.building = undefined;
      });
      bytes = await shared.building;
    }
    return chunkOf(shared, bytes, offset);
  }

  #streamOf(held: Held, left: AbortSignal): ReadableStream<Uint8Array> {
    let offset = 0;
    this.#held.add(held);
    const drop = (): void => this.#drop(held);
    left.addEventListener("abort", drop);
    return new ReadableStream({
      async pull(controller) {
        await breathe();
        if (!held.bytes) return controller.error(new Error("The reader stalled, and its answer was dropped."));
        controller.enqueue(chunkOf(held, held.bytes, offset));
        offset += CHUNK_BYTES;
        if (offset < held.bytes.length) return;
        controller.close();
        drop();
      },
      cancel: drop,
    });
  }

  /** Drops what can be made again or has stalled, the longest unread first. Says whether that was enough. */
  #makeRoom(tenantId: string, needed: number): boolean {
    const own = [...this.#held].filter((held) => held.tenantId === tenantId).sort((a, b) => a.readAt - b.readAt);
    let used = own.reduce((sum, held) => sum + (held.bytes?.length ?? 0), 0);
    const hasRoom = (): boolean => used === 0 || used + needed <= MOST_BYTES;
    for (const held of own) {
      if (hasRoom()) break;
      if (!held.isRebuildable && held.readAt > Date.now() - STALLED_MS) continue;
      used -= held.bytes?.length ?? 0;
      this.#drop(held);
    }
    return hasRoom();
  }

  #drop(held: Held): void {
    held.bytes = undefined;
    this.#held.delete(held);
  }
}

/** A copy, since a view would keep the whole in memory. */
function chunkOf(held: Held, bytes: Buffer, offset: number): Uint8Array {
  held.readAt = Date.now();
  return new Uint8Array(bytes.subarray(offset, offset + CHUNK_BYTES));
}
