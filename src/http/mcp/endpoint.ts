import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { sha256 } from "../../base/ids.ts";
import { type ClientOptions, Legwork } from "../../client/index.ts";
import { BrowserSlot } from "./browser-slot.ts";
import { createMcpServer } from "./server.ts";

/** Beyond this the least recently used connection is closed; its client must initialise again. */
const MAX_CONNECTIONS_PER_KEY = 50;

type Connections = Map<string, WebStandardStreamableHTTPServerTransport>;
export type McpEndpoint = (request: Request, key: string) => Promise<Response>;

const unknownConnection = (): Response =>
  Response.json(
    { jsonrpc: "2.0", id: null, error: { code: -32_001, message: "Session not found: initialise again." } },
    { status: 404 },
  );

async function connect(legwork: Legwork, connections: Connections): Promise<WebStandardStreamableHTTPServerTransport> {
  const slot = new BrowserSlot(legwork);
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: () => crypto.randomUUID(),
    async onsessioninitialized(id) {
      connections.set(id, transport);
      if (connections.size > MAX_CONNECTIONS_PER_KEY) await connections.values().next().value?.close();
    },
    onsessionclosed: () => slot.close(),
  });
  const server = createMcpServer(legwork, slot);
  server.onclose = () => {
    connections.delete(transport.sessionId ?? "");
    // A session that cannot be closed now expires by itself.
    slot.close().catch(() => {});
  };
  await server.connect(transport);
  return transport;
}

/** MCP over HTTP, for keys that have been checked. A connection answers only to the key that opened it. */
export function createMcpEndpoint(fetch: ClientOptions["fetch"]): McpEndpoint {
  const byKey = new Map<string, Connections>();
  return async (request, key) => {
    const owner = sha256(key);
    const connections: Connections = byKey.get(owner) ?? new Map();
    byKey.set(owner, connections);
    const id = request.headers.get("mcp-session-id");
    if (id === null)
      return (await connect(new Legwork({ apiKey: key, fetch, retries: 0 }), connections)).handleRequest(request);
    const transport = connections.get(id);
    if (!transport) return unknownConnection();
    connections.delete(id);
    connections.set(id, transport);
    return transport.handleRequest(request);
  };
}
