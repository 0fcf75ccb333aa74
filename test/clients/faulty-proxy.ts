import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

/** `lose-answer` lets the server do the work; `cut-stream` hangs up in the middle of the third event. */
export type Fault = "lose-answer" | "cut-stream" | "busy" | "bad-gateway";

function relay(answer: IncomingMessage, outgoing: ServerResponse, fault: Fault | undefined) {
  if (fault === "lose-answer") return outgoing.destroy();
  outgoing.writeHead(answer.statusCode!, answer.headers);
  if (fault !== "cut-stream") return answer.pipe(outgoing);
  let seen = "";
  answer.setEncoding("utf8").on("data", (chunk) => {
    seen += chunk;
    const start = /^(?:[\s\S]*?data:.*?\n(?:.+\n)*\n){2}[\s\S]*?data:.{5}/.exec(seen)?.[0];
    if (!start) return;
    answer.destroy();
    outgoing.write(start, () => outgoing.destroy());
  });
}

/** Stands before a server on loopback, and spoils one request for each of `faults`. */
export async function startFaultyProxy(origin: string, faults: Fault[]) {
  const requests: IncomingMessage[] = [];
  const server = createServer((incoming, outgoing) => {
    const fault = faults[requests.push(incoming) - 1];
    if (fault === "busy") return outgoing.writeHead(429, { "retry-after": "1" }).end();
    if (fault === "bad-gateway") return outgoing.writeHead(502).end("<h1>Bad gateway</h1>");
    const { method, headers } = incoming;
    const onward = request(origin + incoming.url, { method, headers }, (answer) => relay(answer, outgoing, fault));
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
