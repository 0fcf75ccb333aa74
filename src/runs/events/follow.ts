import { sleep, unlessAborted, within } from "../../base/deadline.ts";
import type { Context } from "../context.ts";
import type { StreamEvent } from "./bus.ts";

const PAGE = 200;
/** A reader that falls this far behind goes back to the store, so that it cannot fill the memory. */
const MOST_BUFFERED = 500;
/** How soon a message that the bus lost is made up for. */
const RECHECK_MS = 5000;

/** Yields a stream's events after `lastId`, stored and then live, with no gap or repeat, until `signal` aborts. */
async function* follow(
  { store, bus }: Pick<Context, "store" | "bus">,
  streamId: string,
  lastId: number,
  signal: AbortSignal,
): AsyncGenerator<StreamEvent> {
  const heard: StreamEvent[] = [];
  let arrival = Promise.withResolvers<boolean>();
  let seen = lastId;
  let isBehind = true;
  using _subscription = bus.events.subscribe(streamId, (event) => {
    if (heard.push(event) > MOST_BUFFERED) {
      heard.length = 0;
      isBehind = true;
    }
    arrival.resolve(false);
  });

  while (!signal.aborted) {
    if (isBehind) {
      isBehind = false;
      const stored = await store.events.after(streamId, seen, PAGE);
      yield* stored;
      seen = stored.at(-1)?.id ?? seen;
      if (stored.length < PAGE) continue;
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
    } else if (event.id === undefined || event.id === seen + 1) {
      seen = event.id ?? seen;
      yield event;
    } else if (event.id > seen) isBehind = true;
  }
}

export type EventSource = (signal: AbortSignal) => AsyncIterable<StreamEvent>;

/** The events after `lastId`, up to the final one. Undefined if the stream has ended and none is left. */
export async function eventsAfter(
  context: Pick<Context, "store" | "bus">,
  { streamId, finalEvent, hasEnded }: { streamId: string; finalEvent: string; hasEnded: boolean },
  lastId: number,
): Promise<EventSource | undefined> {
  const newest = await context.store.events.lastId(streamId);
  if (hasEnded && lastId >= newest) return undefined;
  return async function* (signal) {
    for await (const event of follow(context, streamId, Math.min(lastId, newest), signal)) {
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
