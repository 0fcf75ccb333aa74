import { createAddressPolicy } from "../../src/net/policy.ts";

/** A loopback server that keeps what it was asked. */
export function startSite(answer, options = {}) {
  const seen = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    websocket: { message: (socket, text) => void socket.send(`echo ${text}`) },
    ...options,
    async fetch(request, server) {
      const { pathname: path, searchParams: query } = new URL(request.url);
      const entry = { method: request.method, path, query, headers: Object.fromEntries(request.headers), body: "" };
      seen.push(entry);
      if (request.headers.get("upgrade") && server.upgrade(request)) return;
      entry.body = await request.text();
      return answer(entry);
    },
  });
  return { seen, port: server.port, origin: `http://127.0.0.1:${server.port}`, stop: () => server.stop(true) };
}

/** `site.test` exists only in this resolver, so reaching it proves that the checked address was the one used. */
export function policyAllowing(...allowPrivateHosts) {
  return createAddressPolicy({
    allowPrivateHosts,
    lookup: async (host) => (host === "site.test" ? ["127.0.0.1"] : []),
  });
}

export function closedPort() {
  const listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  const { port } = listener;
  listener.stop(true);
  return port;
}
