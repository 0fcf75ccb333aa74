import { once } from "node:events";
import { request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { connect as connectTls } from "node:tls";
import { matchesDomain } from "../base/domains.ts";
import { LegworkError, messageOf } from "../base/errors.ts";
import { withoutBrackets } from "./policy.ts";
import type { AddressPolicy, EgressRules } from "./types.ts";

const CONNECT_TIMEOUT_MS = 10_000;
const MAX_ADDRESSES_TRIED = 3;

/** The only way out: every socket it gives is connected to an address that the policy has just passed. */
export interface Route {
  /** A stream of bytes to the URL's host and port, through the upstream proxy if there is one. */
  tunnel(url: URL, signal?: AbortSignal): Promise<Socket>;
  /** A socket on which to send an HTTP request for this URL, addressed as `envelope` says. */
  open(url: URL, signal?: AbortSignal): Promise<Socket>;
  /** An upstream proxy takes a plain-http request with the whole URL as its path, and with its own credentials. */
  envelope(url: URL, path: string): { path: string; headers: Record<string, string> };
}

export const portOf = (url: URL): number => Number(url.port || (/^(https|wss):$/.test(url.protocol) ? 443 : 80));
export const endpointOf = (url: URL): string => `${url.hostname}:${portOf(url)}`;

/** Words a socket's error for users; a failure that is already worded passes through. */
export function connectionFailure(url: URL, error: unknown): LegworkError {
  if (error instanceof LegworkError) return error;
  return new LegworkError("navigation_failed", `The connection to ${url.host} failed: ${messageOf(error)}.`);
}

export function basicAuthorization({ username, password }: URL): string {
  const decode = (text: string): string =>
    new URLSearchParams(`v=${text.replace(/[+&]/g, encodeURIComponent)}`).get("v") ?? "";
  return `Basic ${Buffer.from(`${decode(username)}:${decode(password)}`).toString("base64")}`;
}

/** Waits for the event that makes a socket usable, and destroys the socket if that does not come. */
async function ready(socket: Socket, event: string, signal: AbortSignal | undefined): Promise<Socket> {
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

function secure(socket: Socket, url: URL, signal: AbortSignal | undefined): Promise<Socket> {
  const host = withoutBrackets(url.hostname);
  const servername = isIP(host) ? undefined : host;
  return ready(connectTls({ socket, host, servername, ALPNProtocols: ["http/1.1"] }), "secureConnect", signal);
}

export function createRoute(policy: AddressPolicy, { blockedDomains = [], upstream }: EgressRules): Route {
  const proxy = upstream === undefined ? undefined : URL.parse(upstream);
  const proxyHeaders: Record<string, string> =
    proxy?.username || proxy?.password ? { "proxy-authorization": basicAuthorization(proxy) } : {};

  async function dial(url: URL, signal: AbortSignal | undefined): Promise<Socket> {
    const port = portOf(url);
    const errors: unknown[] = [];
    for (const host of (await policy.resolve(url.hostname, port)).slice(0, MAX_ADDRESSES_TRIED)) {
      signal?.throwIfAborted();
      try {
        return await ready(connect({ host, port, noDelay: true }), "connect", signal);
      } catch (error) {
        errors.push(error);
      }
    }
    throw connectionFailure(url, errors[0]);
  }

  /** Connects to the destination, or to the upstream proxy in its place. */
  async function firstHop(url: URL, signal: AbortSignal | undefined): Promise<Socket> {
    if (matchesDomain(url.hostname, blockedDomains)) {
      throw new LegworkError("blocked_url", `${url.hostname} is in this session's blockedDomains.`);
    }
    if (proxy === undefined) return dial(url, signal);
    if (!proxy || !/^https?:$/.test(proxy.protocol)) {
      throw new LegworkError("blocked_url", "The session's proxy must be an http or https URL.");
    }
    // The upstream proxy may know names that this machine does not, so only a refusal counts.
    await policy.resolve(url.hostname, portOf(url)).catch((error: unknown) => {
      if (!(error instanceof LegworkError && error.code === "navigation_failed")) throw error;
    });
    try {
      const socket = await dial(proxy, signal);
      return proxy.protocol === "https:" ? await secure(socket, proxy, signal) : socket;
    } catch (error) {
      const { code, message } = connectionFailure(proxy, error);
      throw new LegworkError(code, `The session's proxy cannot be used. ${message}`);
    }
  }

  async function tunnel(url: URL, signal?: AbortSignal): Promise<Socket> {
    const socket = await firstHop(url, signal);
    if (!proxy) return socket;
    const path = endpointOf(url);
    const headers = { host: path, ...proxyHeaders };
    const asking = request({ method: "CONNECT", path, headers, createConnection: () => socket }).end();
    asking.once("connect", ({ statusCode }, _, early) => {
      if (statusCode !== 200) return void socket.destroy(new Error(`the session's proxy answered ${statusCode}`));
      if (early.length > 0) socket.unshift(early);
      socket.emit("tunnel");
    });
    asking.on("error", (error) => socket.emit("error", error));
    return ready(socket, "tunnel", signal);
  }

  return {
    tunnel,
    open: async (url, signal) =>
      url.protocol === "https:" ? secure(await tunnel(url, signal), url, signal) : firstHop(url, signal),
    envelope: (url, path) =>
      proxy && url.protocol === "http:" ? { path: url.origin + path, headers: proxyHeaders } : { path, headers: {} },
  };
}
