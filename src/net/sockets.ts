import { once } from "node:events";
import { request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { connect as connectTls, type SecureContextOptions } from "node:tls";
import { percentDecoded } from "../base/address-passwords.ts";
import { withoutBrackets } from "../base/host-patterns.ts";

const CONNECT_TIMEOUT_MS = 10_000;

type Signal = AbortSignal | undefined;

export const portOf = (url: URL): number => Number(url.port || (/^(https|wss):$/.test(url.protocol) ? 443 : 80));
export const endpointOf = (url: URL): string => `${url.hostname}:${portOf(url)}`;

export function basicAuthorization({ username, password }: URL): string {
  return `Basic ${Buffer.from(`${percentDecoded(username)}:${percentDecoded(password)}`).toString("base64")}`;
}

export const proxyHeaders = (proxy: URL): Record<string, string> =>
  proxy.username || proxy.password ? { "proxy-authorization": basicAuthorization(proxy) } : {};

/** Waits for the event that makes a socket usable, and destroys the socket if that does not come. */
async function ready(socket: Socket, event: string, signal: Signal): Promise<Socket> {
  const timer = setTimeout(() => socket.destroy(new Error("no answer in 10 seconds")), CONNECT_TIMEOUT_MS);
  // Whoever takes the socket hears of later errors by its closing.
  socket.on("error", () => {});
  try {
    await once(socket, event, { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export const dial = (host: string, port: number, signal: Signal): Promise<Socket> =>
  ready(connect({ host, port, noDelay: true }), "connect", signal);

/** Starts TLS on a socket, and checks the certificate against the URL's host. */
export function secure(socket: Socket, url: URL, keys: SecureContextOptions, signal: Signal): Promise<Socket> {
  const host = withoutBrackets(url.hostname);
  const servername = isIP(host) ? undefined : host;
  return ready(connectTls({ ...keys, socket, host, servername, ALPNProtocols: ["http/1.1"] }), "secureConnect", signal);
}

/** Asks the proxy at the other end of a socket for a tunnel to the URL's host and port. */
export function askForTunnel(
  socket: Socket,
  proxy: { url: URL; name: string },
  url: URL,
  signal: Signal,
): Promise<Socket> {
  const path = endpointOf(url);
  const headers = { host: path, ...proxyHeaders(proxy.url) };
  const asking = request({ method: "CONNECT", path, headers, createConnection: () => socket }).end();
  asking.once("connect", ({ statusCode }, _, early) => {
    const answer = statusCode === 407 ? "wants other credentials (407)" : `answered ${statusCode}`;
    if (statusCode !== 200) return void socket.destroy(new Error(`${proxy.name} ${answer}`));
    if (early.length > 0) socket.unshift(early);
    socket.emit("tunnel");
  });
  asking.on("error", (error) => socket.emit("error", error));
  return ready(socket, "tunnel", signal);
}
