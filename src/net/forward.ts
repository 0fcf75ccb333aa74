import { Agent, type IncomingMessage, request, type ServerResponse } from "node:http";
import { pipeline } from "node:stream";
import { withoutBrackets } from "../base/host-patterns.ts";
import type { Route } from "./route.ts";
import { portOf } from "./sockets.ts";

/** Marks an answer that the proxy made up; its value is the failure's code. A site cannot set it. */
export const FAILURE_HEADER = "x-legwork-failure";
/** Added to such an answer if no connection was made, so that the site has seen nothing. */
export const UNSENT_HEADER = "x-legwork-unsent";
/** Chrome's own limit. */
export const MAX_HEADER_BYTES = 256 * 1024;

const NOT_RELAYED = new Set([
  "connection",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
  FAILURE_HEADER,
  UNSENT_HEADER,
]);

export interface Forwarder {
  /** Relays one plain-http request. Resolves when the site's answer begins; rejects with nothing written. */
  forward(url: URL, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void>;
  close(): void;
}

/** Names and values in turn, keeping their case, order and repeats. */
function relayed(rawHeaders: string[]): string[] {
  return rawHeaders.filter((_, index) => !NOT_RELAYED.has(rawHeaders[index - (index % 2)]?.toLowerCase() ?? ""));
}

function agentOn(route: Route, keepAlive: boolean): Agent {
  const agent = new Agent({ keepAlive, timeout: 30_000 });
  agent.createConnection = ({ host, port }, done) => {
    const url = new URL(`http://${host?.includes(":") ? `[${host}]` : host}:${port}`);
    route.open(url).then(
      (socket) => done?.(null, socket),
      (error: Error) => Reflect.apply(done ?? reportError, undefined, [error]),
    );
    return undefined;
  };
  return agent;
}

export function createForwarder(route: Route): Forwarder {
  // A kept connection may turn out to be closed, and then the request must be sent again.
  // So only reads share connections: a write gets a new one, and is sent once whatever happens.
  const shared = agentOn(route, true);
  const single = agentOn(route, false);

  function send(url: URL, incoming: IncomingMessage, outgoing: ServerResponse, agent: Agent): Promise<void> {
    const {
      path,
      headers,
      proxyName = "a proxy",
    } = route.envelope(url, incoming.url?.replace(/^http:\/\/[^/]*/i, "") || "/");
    const framing = incoming.headers["transfer-encoding"] ? ["Transfer-Encoding", "chunked"] : [];
    return new Promise((resolve, reject) => {
      const sent = request({
        agent,
        host: withoutBrackets(url.hostname),
        port: portOf(url),
        method: incoming.method,
        path,
        headers: [...relayed(incoming.rawHeaders), ...framing, ...Object.entries(headers).flat()],
        maxHeaderSize: MAX_HEADER_BYTES,
      });
      let answered = false;
      let hasConnected = false;
      sent.on("socket", () => {
        hasConnected = true;
      });
      sent.on("error", (error) => {
        if (!hasConnected) outgoing.setHeader(UNSENT_HEADER, "1");
        if (answered || outgoing.destroyed || !sent.reusedSocket) reject(error);
        else resolve(send(url, incoming, outgoing, single));
      });
      sent.on("response", (answer) => {
        answered = true;
        try {
          if (answer.statusCode === 407) throw new Error(`${proxyName} wants other credentials (407)`);
          outgoing.sendDate = false;
          outgoing.writeHead(answer.statusCode ?? 502, answer.statusMessage, relayed(answer.rawHeaders));
          // A stream's headers must not wait for its body, and Chrome repeats a write whose answer never began.
          if (agent === single || !answer.headers["content-length"]) outgoing.flushHeaders();
          pipeline(answer, outgoing, () => {});
          resolve();
        } catch (error) {
          sent.destroy();
          reject(error);
        }
      });
      outgoing.on("close", () => outgoing.writableFinished || sent.destroy());
      if (hasBody(incoming)) incoming.pipe(sent);
      else sent.end();
    });
  }

  return {
    forward(url, incoming, outgoing) {
      const isRead = (incoming.method === "GET" || incoming.method === "HEAD") && !hasBody(incoming);
      return send(url, incoming, outgoing, isRead ? shared : single);
    },
    close() {
      shared.destroy();
      single.destroy();
    },
  };
}

function hasBody({ headers }: IncomingMessage): boolean {
  return "transfer-encoding" in headers || Number(headers["content-length"]) > 0;
}
