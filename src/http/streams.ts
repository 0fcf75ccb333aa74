import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import { z } from "zod";
import { invalid } from "../base/errors.ts";
import type { LiveFrame } from "../contract/live.ts";
import type { StreamEvent } from "../runs/events/bus.ts";
import { explain } from "../runs/failures.ts";
import type { Screen } from "../runs/sessions/screen.ts";
import type { Services } from "../services/services.ts";
import type { Exchange } from "./env.ts";

export const EVENT_STREAM = "text/event-stream";
/** Well within the idle limits of proxies. */
const HEARTBEAT_MS = 5000;
const MAX_WAIT_MS = 3_600_000;

export const waitQuerySchema = z.object({
  wait: z.enum(["true", "false"]).optional().describe("Answer once it has ended, or after `timeoutMs`."),
  timeoutMs: z.coerce.number().int().min(0).max(MAX_WAIT_MS).default(MAX_WAIT_MS).describe("How long to wait."),
});

export const wantsEvents = (c: Exchange): boolean => c.req.header("accept")?.includes(EVENT_STREAM) ?? false;

export function lastEventId(c: Exchange): number {
  const id = c.req.header("last-event-id") || "0";
  if (!/^\d{1,15}$/.test(id)) throw invalid("Last-Event-ID", "Give the id of the last event that you received.");
  return Number(id);
}

/** Aborts when the client leaves, the server has stopped, or `ms` have passed. Dispose of it to free all three. */
export function patience(c: Exchange, { stopped }: Services, ms?: number): AbortController & Disposable {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const sources = [c.req.raw.signal, stopped];
  const timer = ms === undefined ? undefined : setTimeout(abort, ms);
  for (const source of sources) source.addEventListener("abort", abort);
  if (sources.some((source) => source.aborted)) abort();
  return Object.assign(controller, {
    [Symbol.dispose](): void {
      clearTimeout(timer);
      for (const source of sources) source.removeEventListener("abort", abort);
    },
  });
}

function openStream(
  c: Exchange,
  services: Services,
  send: (stream: SSEStreamingApi, signal: AbortSignal) => Promise<void>,
): Response {
  // Hono answers HEAD by dropping the body, which would leave the stream running for nobody.
  if (c.req.method === "HEAD") return c.body(null, 200, { "Content-Type": EVENT_STREAM });
  c.header("X-Accel-Buffering", "no");
  return streamSSE(c, async (stream) => {
    using waiting = patience(c, services);
    stream.onAbort(() => waiting.abort());
    const beat = (): void => void stream.write(": heartbeat\n\n");
    const heartbeat = setInterval(beat, HEARTBEAT_MS);
    // Headers go out with the first bytes.
    beat();
    await send(stream, waiting.signal).catch((error: unknown) => explain(error, services.context.log));
    clearInterval(heartbeat);
  });
}

/** Answers with the events, or 204 if there will be none, which tells an EventSource not to reconnect. */
export function streamEvents(
  c: Exchange,
  services: Services,
  source: ((signal: AbortSignal) => AsyncIterable<StreamEvent>) | undefined,
  present: (event: StreamEvent) => string = (event) => event.data,
): Response {
  if (!source) return c.body(null, 204);
  return openStream(c, services, async (stream, signal) => {
    for await (const event of source(signal)) {
      await stream.writeSSE({ id: event.id?.toString(), event: event.event, data: present(event) });
    }
  });
}

/** A slow client skips frames: it is always sent the newest. */
export function streamFrames(c: Exchange, services: Services, screen: Screen, until?: Promise<unknown>): Response {
  return openStream(c, services, async (stream, signal) => {
    let next = Promise.withResolvers<void>();
    let newest: LiveFrame | undefined;
    let isOver = false;
    const end = (): void => {
      isOver = true;
      next.resolve();
    };
    until?.then(end, end);
    for (const source of [signal, screen.closed]) source.addEventListener("abort", end);
    using _watching = screen.watch((frame) => {
      newest = frame;
      next.resolve();
    });
    while (!isOver && !signal.aborted && !screen.closed.aborted) {
      await next.promise;
      next = Promise.withResolvers();
      if (newest && !isOver) await stream.writeSSE({ event: "frame", data: JSON.stringify(newest) });
    }
    screen.closed.removeEventListener("abort", end);
  });
}
