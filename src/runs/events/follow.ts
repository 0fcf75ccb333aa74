import { sleep, unlessAborted, within } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import { LARGE_BYTES } from "../../base/pace.ts";
import { fitting } from "../../store/paging.ts";
import type { Context } from "../context.ts";
import type { StreamEvent } from "./bus.ts";

const PAGE = 200;
/** A reader that falls this far behind goes back to the store, so that it cannot fill the memory. */
const MOST_BUFFERED = { events: 500, bytes: 2 * LARGE_BYTES };
/** How soon a message that the bus lost is made up for. */
const RECHECK_MS = 5000;

/** An event that is not held in memory for a reader: it is loaded when the reader can take it. */
export interface LargeEvent {
  id: number;
  event: string;
  load(): Promise<StreamEvent>;
}

interface Stream {
  streamId: string;
  tenantId: string;
}

/** The next few stored events after `lastId`, or one large one. */
async function storedAfter(
  { store, limits }: Context,
  { streamId, tenantId }: Stream,
  lastId: number,
): Promise<(StreamEvent | LargeEvent)[]> {
  const sizes = await store.events.sizes(streamId, lastId, PAGE);
  const [first] = sizes;
  if (!first) return [];
  if (first.bytes <= LARGE_BYTES) return store.events.after(streamId, lastId, fitting(sizes, LARGE_BYTES).count);
  const { id, event, bytes } = first;
  async function load(): Promise<StreamEvent> {
    await limits.paceOf(tenantId)(bytes);
    const [stored] = await store.events.after(streamId, id - 1, 1);
    if (!stored) throw new LegworkError("not_found", "It was deleted while its events were being read.");
    return stored;
  }
  return [{ id, event, load }];
}

/** Yields a stream's events after `lastId`, stored and then live, with no gap or repeat, until `signal` aborts. */
async function* follow(
  context: Context,
  stream: Stream,
  lastId: number,
  signal: AbortSignal,
): AsyncGenerator<StreamEvent | LargeEvent> {
  const heard: StreamEvent[] = [];
  let arrival = Promise.withResolvers<boolean>();
  let seen = lastId;
  let isBehind = true;
  using _subscription = context.bus.events.subscribe(stream.streamId, (event) => {
    heard.push(event);
    const bytes = heard.reduce((sum, { data }) => sum + data.length, 0);
    if (heard.length > MOST_BUFFERED.events || bytes > MOST_BUFFERED.bytes) {
      heard.length = 0;
      isBehind = true;
    }
    arrival.resolve(false);
  });

  while (!signal.aborted) {
    if (isBehind) {
      isBehind = false;
      const stored = await storedAfter(context, stream, seen);
      yield* stored;
      seen = stored.at(-1)?.id ?? seen;
      if (stored.length === 0) continue;
      isBehind = true;
      // Reads resolve without leaving the microtask queue; a long history must not hold up other requests.
      await sleep(0);
      continue;
    }
    const event = heard.shift();
    if (!event) {
      arrival = Promise.withResolvers();
      const woken = unlessAborted(arrival.promise, signal).catch(() => false);
      if (await within(RECHECK_MS, woken, () => true)) isBehind = true;
      arrival.resolve(false);
    } else if (event.id === undefined || (event.id === seen + 1 && !event.isLarge)) {
      seen = event.id ?? seen;
      yield event;
    } else if (event.id > seen) isBehind = true;
  }
}

export type EventSource = (signal: AbortSignal) => AsyncIterable<StreamEvent | LargeEvent>;

/** The events after `lastId`, up to the final one. Undefined if the stream has ended and none is left. */
export async function eventsAfter(
  context: Context,
  { finalEvent, hasEnded, ...stream }: Stream & { finalEvent: string; hasEnded: boolean },
  lastId: number,
): Promise<EventSource | undefined> {
  const newest = await context.store.events.lastId(stream.streamId);
  if (hasEnded && lastId >= newest) return undefined;
  return async function* (signal) {
    for await (const event of follow(context, stream, Math.min(lastId, newest), signal)) {
      yield event;
      if (event.event === finalEvent) return;
    }
  };
}

/** Reads until `isDone` or the signal aborts, looking again at each `finalEvent`, or any event. Returns the last reading. */
export async function readUntil<State>(
  { bus }: Pick<Context, "bus">,
  watch: { streamId: string; finalEvent?: string; read(): Promise<State>; isDone(state: State): boolean },
  signal: AbortSignal,
): Promise<State> {
  let heard = Promise.withResolvers<void>();
  using _subscription = bus.events.subscribe(watch.streamId, ({ event }) => {
    if (event === (watch.finalEvent ?? event)) heard.resolve();
  });
  for (;;) {
    const state = await watch.read();
    if (watch.isDone(state) || signal.aborted) return state;
    await within(
      RECHECK_MS,
      unlessAborted(heard.promise, signal).catch(() => {}),
      () => {},
    );
    heard.resolve();
    heard = Promise.withResolvers();
  }
}
