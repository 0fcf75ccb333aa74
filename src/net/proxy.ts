import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { connectionFailure } from "./failures.ts";
import { createForwarder, FAILURE_HEADER, MAX_HEADER_BYTES } from "./forward.ts";
import { createPrivateTls, type TunnelEnds } from "./private-tls.ts";
import { createRoute, PLAIN_NETWORK } from "./route.ts";
import { endpointOf } from "./sockets.ts";
import type { AddressPolicy, EgressFailure, EgressProxy } from "./types.ts";

const MAX_FAILURES_KEPT = 500;
const STATUS = { blocked_url: 403, navigation_failed: 502 };

export async function startEgressProxy(policy: AddressPolicy, network = PLAIN_NETWORK): Promise<EgressProxy> {
  const failures = new Map<string, EgressFailure>();
  const tunnels = new Set<Duplex>();
  let route = createRoute(policy, {}, network);
  let privateTls = createPrivateTls(route, network.authorities);
  let forwarder = createForwarder(route);

  function record(url: URL, error: unknown): EgressFailure {
    const { code, message } = connectionFailure(url, error);
    const failure: EgressFailure = { code: code === "blocked_url" ? code : "navigation_failed", message };
    failures.delete(endpointOf(url));
    failures.set(endpointOf(url), failure);
    const [oldest] = failures.keys();
    if (oldest && failures.size > MAX_FAILURES_KEPT) failures.delete(oldest);
    return failure;
  }

  async function onRequest(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const url = URL.parse(incoming.url ?? "");
    if (url?.protocol !== "http:") return void outgoing.writeHead(400).end();
    try {
      await forwarder.forward(url, incoming, outgoing);
      failures.delete(endpointOf(url));
    } catch (error) {
      if (outgoing.destroyed) return;
      // Always an answer: Chrome sends a request again, even a POST, if a kept connection closes without one.
      const { code, message } = record(url, error);
      const headers = { [FAILURE_HEADER]: code, "content-type": "text/plain; charset=utf-8" };
      incoming.resume();
      outgoing.writeHead(STATUS[code], { ...headers, "cache-control": "no-store" }).end(message);
    }
  }

  /**
   * Pipes a tunnel's ends together. Chrome has had its 200, so a failure can only close the tunnel.
   */
  async function join(ends: TunnelEnds, url: URL, closed: AbortSignal): Promise<void> {
    closed.addEventListener("abort", () => ends.site.destroy());
    try {
      const { client, site } = await privateTls(ends, url, closed);
      if (closed.aborted) return void site.destroy();
      closed.addEventListener("abort", () => site.destroy());
      // In TLS 1.3, a site refuses a client certificate only after the handshake.
      if (client !== ends.client) site.on("error", (error) => record(url, error));
      site.on("close", () => client.end());
      client.pipe(site).pipe(client);
    } catch (error) {
      if (!closed.aborted) record(url, error);
      ends.client.destroy();
    }
  }

  async function onConnect(incoming: IncomingMessage, client: Duplex, early: Buffer): Promise<void> {
    const closed = new AbortController();
    tunnels.add(client);
    client.on("error", () => client.destroy());
    client.on("close", () => {
      tunnels.delete(client);
      closed.abort();
    });
    const url = URL.parse(`http://${incoming.url}`);
    if (!url) return void client.end("HTTP/1.1 400 Bad Request\r\n\r\n");
    try {
      const site = await route.tunnel(url, closed.signal);
      if (closed.signal.aborted) return void site.destroy();
      failures.delete(endpointOf(url));
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      if (early.length > 0) client.unshift(early);
      void join({ client, site }, url, closed.signal);
    } catch (error) {
      if (closed.signal.aborted) return;
      const { code } = record(url, error);
      client.end(`HTTP/1.1 ${STATUS[code]} Refused\r\n${FAILURE_HEADER}: ${code}\r\ncontent-length: 0\r\n\r\n`);
    }
  }

  function cutConnections(): void {
    forwarder.close();
    for (const tunnel of tunnels) tunnel.destroy();
  }

  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES, requestTimeout: 0, keepAliveTimeout: 0 }, onRequest);
  await once(server.on("connect", onConnect).listen(0, "127.0.0.1"), "listening");
  const address = server.address();
  if (!address || typeof address === "string") throw new Error("The egress proxy has no port.");

  return {
    port: address.port,
    setRules(rules) {
      cutConnections();
      failures.clear();
      route = createRoute(policy, rules, network);
      privateTls = createPrivateTls(route, network.authorities);
      forwarder = createForwarder(route);
    },
    failureOf: (url) => failures.get(endpointOf(url)),
    async close() {
      cutConnections();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
