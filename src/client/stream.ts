import { createParser, type EventSourceMessage } from "eventsource-parser";
import { ConnectionError } from "./errors.ts";
import { backoffMs, type CallOptions, pause, type Transport } from "./transport.ts";

/** The server sends a heartbeat well within this, so a longer silence is a dead connection. */
const SILENCE_MS = 60_000;

export interface StreamOptions extends CallOptions {
  /** Starts after the event with this id. */
  after?: number;
}

/** Yields what each chunk holds, which for a heartbeat is nothing. Ends when the connection does, however it does. */
async function* batchesOf(body: ReadableStream<Uint8Array>): AsyncGenerator<EventSourceMessage[]> {
  const reader = body.getReader();
  const hangUp = (): Promise<void> => reader.cancel().catch(() => {});
  const decoder = new TextDecoder();
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  try {
    for (;;) {
      const silence = setTimeout(hangUp, SILENCE_MS);
      const chunk = await reader.read().catch(() => undefined);
      clearTimeout(silence);
      if (!chunk?.value) return;
      parser.feed(decoder.decode(chunk.value, { stream: true }));
      yield messages.splice(0);
    }
  } finally {
    await hangUp();
  }
}

/** Server-sent events with no gap or repeat: it connects again from the last id until `lastEvent` comes. */
export async function* streamEvents<Event>(
  transport: Transport,
  path: string,
  lastEvent: string | undefined,
  { after, signal }: StreamOptions = {},
): AsyncGenerator<Event, void> {
  let lastId = after;
  for (let emptyConnections = 0; ; emptyConnections++) {
    const headers = { accept: "text/event-stream", ...(lastId && { "last-event-id": String(lastId) }) };
    const { body, status } = await transport.send("GET", path, { headers, signal });
    if (status === 204 || !body) return;
    for await (const messages of batchesOf(body)) {
      emptyConnections = 0;
      for (const { id, event, data } of messages) {
        if (id) lastId = Number(id);
        yield { id: id ? lastId : undefined, event, data: JSON.parse(data) } as Event;
        if (event === lastEvent) return;
      }
    }
    signal?.throwIfAborted();
    if (emptyConnections > transport.retries) throw new ConnectionError(transport.url, "The stream keeps closing.");
    await pause(backoffMs(emptyConnections), signal);
  }
}
