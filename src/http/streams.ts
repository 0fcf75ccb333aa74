import { z } from "zod";
import { breathe } from "../base/breathe.ts";
import { unlessAborted, within } from "../base/deadline.ts";
import { invalid, LegworkError } from "../base/errors.ts";
import type { LiveFrame } from "../contract/live.ts";
import type { StreamEvent } from "../runs/events/bus.ts";
import type { EventSource } from "../runs/events/follow.ts";
import { explain } from "../runs/failures.ts";
import type { Screen } from "../runs/sessions/screen.ts";
import { isOperator } from "../runs/tenants/access.ts";
import type { Principal } from "../runs/tenants/principal.ts";
import type { Services } from "../services/services.ts";
import type { Exchange } from "./env.ts";
import type { Rebuildable } from "./outbox.ts";
import { tenantOf } from "./traffic.ts";

export const EVENT_STREAM = "text/event-stream";
/** Well within the idle limits of proxies. */
const HEARTBEAT_MS = 5000;
const HEARTBEAT = ": heartbeat\n\n";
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

/** A body that asks for its next chunk only when the client has taken the last, and lets go when the client leaves. */
export function pulledFrom(
  c: Exchange,
  chunks: AsyncGenerator<string | Uint8Array>,
  held: Disposable,
): ReadableStream<Uint8Array> {
  async function end(): Promise<void> {
    held[Symbol.dispose]();
    await chunks.return(undefined);
  }
  // Hono answers HEAD by dropping the body.
  if (c.req.method === "HEAD" || c.req.raw.signal.aborted) void end();
  c.req.raw.signal.addEventListener("abort", end);
  return new ReadableStream(
    {
      async pull(controller) {
        await breathe();
        const { done, value } = await chunks.next().catch(async (error: unknown) => {
          await end();
          throw error;
        });
        if (!done) return controller.enqueue(typeof value === "string" ? Buffer.from(value) : value);
        await end();
        controller.close();
      },
      cancel: end,
    },
    { highWaterMark: 0 },
  );
}

type Messages = (signal: AbortSignal) => AsyncGenerator<string | Rebuildable>;

async function* chunksOf(
  c: Exchange,
  { context }: Services,
  messages: ReturnType<Messages>,
): AsyncGenerator<string | Uint8Array> {
  try {
    // Headers go out with the first bytes.
    yield HEARTBEAT;
    for (let next = messages.next(); ; ) {
      const message = await within(HEARTBEAT_MS, next, () => undefined);
      if (message?.done) return;
      if (!message) {
        yield HEARTBEAT;
        continue;
      }
      if (typeof message.value === "string") yield message.value;
      else yield* c.var.traffic.outbox.chunks(tenantOf(c), message.value);
      next = messages.next();
    }
  } catch (error) {
    explain(error, context.log);
  } finally {
    await messages.return(undefined);
  }
}

async function openStream(c: Exchange, services: Services, messages: Messages): Promise<Response> {
  const { streams } = c.var.traffic;
  const tenantId = tenantOf(c);
  const most = isOperator({ tenantId }) ? Number.POSITIVE_INFINITY : services.context.settings.TENANT_MAX_STREAMS;
  // A POST has made its run by now, and a client that was refused would make another.
  if (c.req.method !== "POST" && streams.taken(tenantId) >= most) {
    throw new LegworkError("too_busy", `This key has ${most} event streams open. Close some first.`);
  }
  const held = new DisposableStack();
  held.use(await streams.take(tenantId, Number.POSITIVE_INFINITY));
  const waiting = held.use(patience(c, services));
  held.defer(() => waiting.abort());
  const headers = { "Content-Type": EVENT_STREAM, "Cache-Control": "no-cache", "X-Accel-Buffering": "no" };
  return c.body(pulledFrom(c, chunksOf(c, services, messages(waiting.signal)), held), 200, headers);
}

/** `data` is JSON, which has no line breaks. */
const messageText = ({ id, event, data }: StreamEvent): string =>
  `event: ${event}\ndata: ${data}\n${id === undefined ? "" : `id: ${id}\n`}\n`;

/** Answers with the events, or 204 if there will be none, which tells an EventSource not to reconnect. */
export async function streamEvents(
  { c, principal }: { c: Exchange; principal: Principal },
  services: Services,
  { streamId, source }: { streamId: string; source: EventSource | undefined },
  present: (event: StreamEvent) => string,
): Promise<Response> {
  if (!source) return c.body(null, 204);
  const textOf = (event: StreamEvent): string => messageText({ ...event, data: present(event) });
  return openStream(c, services, async function* (signal) {
    for await (const event of source(signal)) {
      // Links are signed for whoever reads, so only readers with one credential share a text.
      const key = `${principal.sessionId} ${streamId} ${event.id} ${event.event}`;
      yield "load" in event ? { key, build: () => event.load().then(textOf) } : textOf(event);
    }
  });
}

/** A slow client skips frames: it is always sent the newest. */
export function streamFrames(
  c: Exchange,
  services: Services,
  screen: Screen,
  until?: Promise<unknown>,
): Promise<Response> {
  const over = new AbortController();
  until?.then(
    () => over.abort(),
    () => over.abort(),
  );
  return openStream(c, services, async function* (left) {
    const signal = AbortSignal.any([left, screen.closed, over.signal]);
    let next = Promise.withResolvers<void>();
    let newest: LiveFrame | undefined;
    using _watching = screen.watch((frame) => {
      newest = frame;
      next.resolve();
    });
    for (;;) {
      await unlessAborted(next.promise, signal).catch(() => {});
      if (signal.aborted) return;
      next = Promise.withResolvers();
      yield messageText({ event: "frame", data: JSON.stringify(newest) });
    }
  });
}
