import { invalid } from "../base/errors.ts";
import { MB } from "../base/units.ts";
import type { Exchange, SocketData } from "./env.ts";

/** Playwright sends a file of up to 50 MB as one message, in Base64. */
const MAX_MESSAGE_BYTES = 70 * MB;
const IDLE_SECONDS = 60;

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

/** Turns the request into a WebSocket. */
export function upgrade(c: Exchange, open: SocketData["open"]): Response {
  if (!c.env.upgrade(c.req.raw, { data: { open } })) throw invalid("Upgrade", "Connect with a WebSocket.");
  return new Response(null);
}

/** A path's WebSocket address, under the name by which the client knows this server. */
export function socketUrl(c: Exchange, path: string): string {
  const firstOf = (header: string): string | undefined => c.req.header(header)?.split(",")[0]?.trim();
  const url = new URL(c.req.url);
  const isSecure = (firstOf("x-forwarded-proto") ?? url.protocol).startsWith("https");
  return `${isSecure ? "wss" : "ws"}://${firstOf("x-forwarded-host") ?? url.host}${path}`;
}
