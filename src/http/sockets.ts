import { invalid } from "../base/errors.ts";
import { noteGarbage } from "../base/garbage.ts";
import { LARGE_BYTES } from "../base/pace.ts";
import { MB } from "../base/units.ts";
import type { Exchange, SocketData } from "./env.ts";
import { tenantOf } from "./traffic.ts";

/** Playwright sends a file of up to 50 MB as one message, in Base64. */
const MAX_MESSAGE_BYTES = 70 * MB;
const IDLE_SECONDS = 60;
/** A socket cannot be paused, so one whose tenant sends more than this in large messages is closed. */
const LARGE_BYTES_PER_MINUTE = 600 * MB;
/** Parsing costs by the number of values. A real message that is large holds one long text. */
const MOST_VALUES = 2_000_000;
const CLOSE = { tooBig: 1009, tryLater: 1013 };

/** Bun has one set of handlers for all of a server's WebSockets. Each socket brings its own listener. */
export const socketHandlers: Bun.WebSocketHandler<SocketData> = {
  maxPayloadLength: MAX_MESSAGE_BYTES,
  backpressureLimit: MAX_MESSAGE_BYTES,
  closeOnBackpressureLimit: true,
  // Bun pings before it gives up, so this ends only the connections whose other end has gone.
  idleTimeout: IDLE_SECONDS,
  open(socket) {
    socket.data.listener = socket.data.open(socket);
  },
  message: (socket, message) => socket.data.listener?.message(message.toString()),
  close: (socket) => socket.data.listener?.closed(),
};

export function checkUpgrade(c: Exchange): void {
  if (c.req.header("upgrade")?.toLowerCase() !== "websocket") throw invalid("Upgrade", "Connect with a WebSocket.");
}

function hasTooManyValues(json: string): boolean {
  const separator = /[,[{]/g;
  let values = 0;
  while (values <= MOST_VALUES && separator.test(json)) values++;
  return values > MOST_VALUES;
}

/** Closes the socket in place of parsing a message that would hold up other tenants. */
function withLimits(c: Exchange, open: SocketData["open"]): SocketData["open"] {
  const { takeSocketBytes } = c.var.traffic;
  const tenantId = tenantOf(c);
  return (wire) => {
    const listener = open(wire);
    return {
      closed: () => listener.closed(),
      message(text) {
        if (text.length < LARGE_BYTES) return listener.message(text);
        noteGarbage(3 * text.length);
        if (takeSocketBytes(tenantId, LARGE_BYTES_PER_MINUTE, text.length) > 0)
          return wire.close(CLOSE.tryLater, `This key may send ${LARGE_BYTES_PER_MINUTE / MB} MB a minute.`);
        if (hasTooManyValues(text)) return wire.close(CLOSE.tooBig, "A message may hold 2,000,000 values.");
        listener.message(text);
      },
    };
  };
}

/** Turns the request into a WebSocket. */
export function upgrade(c: Exchange, open: SocketData["open"]): Response {
  const data = { open: withLimits(c, open) };
  if (!c.env.upgrade(c.req.raw, { data })) throw invalid("Upgrade", "Connect with a WebSocket.");
  return new Response(null);
}

/** A path's WebSocket address, under the name by which the client knows this server. */
export function socketUrl(c: Exchange, path: string): string {
  const firstOf = (header: string): string | undefined => c.req.header(header)?.split(",")[0]?.trim();
  const url = new URL(c.req.url);
  const isSecure = (firstOf("x-forwarded-proto") ?? url.protocol).startsWith("https");
  return `${isSecure ? "wss" : "ws"}://${firstOf("x-forwarded-host") ?? url.host}${path}`;
}
