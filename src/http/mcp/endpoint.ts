import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { sha256 } from "../../base/ids.ts";
import { MB } from "../../base/units.ts";
import { type ClientOptions, Legwork } from "../../client/index.ts";
import { OtherMachineError } from "../../runs/cluster/machines.ts";
import type { Services } from "../../services/services.ts";
import { BrowserSlot } from "./browser-slot.ts";
import { createMcpServer } from "./server.ts";

/** Beyond this the least recently used connection is closed, with its browser. */
const MAX_CONNECTIONS_PER_KEY = 50;
const BODY_LIMIT = { maxRequestBodySize: 10 * MB };

/** One client's browser, and what serves its requests. */
interface Connection {
  handle(request: Request): Promise<Response>;
  close(): Promise<void>;
}

/** One key's connections, the least recently used first. */
type Connections = Map<string, Connection>;

export type McpEndpoint = (request: Request, key: string) => Promise<Response>;

const unknownConnection = (): Response =>
  Response.json(
    { jsonrpc: "2.0", id: null, error: { code: -32_001, message: "Session not found: initialise again." } },
    { status: 404 },
  );

function use(connections: Connections, name: string, connection: Connection): Connection {
  connections.delete(name);
  connections.set(name, connection);
  const [oldest] = connections;
  if (oldest && connections.size > MAX_CONNECTIONS_PER_KEY) {
    connections.delete(oldest[0]);
    // A session that cannot be closed now expires by itself.
    oldest[1].close().catch(() => {});
  }
  return connection;
}

/** The revisions of 2025 open a connection. Its id names this machine, so that any other can send the client here. */
async function initialise(legwork: Legwork, connections: Connections, machine: string): Promise<Connection> {
  const slot = new BrowserSlot(legwork);
  const transport = new WebStandardStreamableHTTPServerTransport({
    ...BODY_LIMIT,
    sessionIdGenerator: () => `${crypto.randomUUID()}@${machine}`,
    onsessioninitialized: (id) => void use(connections, id, connection),
    onsessionclosed(id) {
      connections.delete(id);
      return slot.close();
    },
  });
  const connection: Connection = {
    handle: (request) => transport.handleRequest(request),
    close: () => transport.close().then(() => slot.close()),
  };
  await createMcpServer(legwork, slot).connect(transport);
  return connection;
}

/** From 2026-07-28 on, each request stands alone, and only the browser lasts. */
function withoutHandshake(legwork: Legwork): Connection {
  const slot = new BrowserSlot(legwork);
  const handler = createMcpHandler(() => createMcpServer(legwork, slot), { ...BODY_LIMIT, legacy: "reject" });
  return { handle: handler.fetch, close: () => handler.close().then(() => slot.close()) };
}

/** MCP over HTTP, for keys that have been checked. A connection answers only to the key that opened it. */
export function createMcpEndpoint(fetch: ClientOptions["fetch"], { context, cluster }: Services): McpEndpoint {
  const { machine } = context;
  const byKey = new Map<string, Connections>();

  async function serveLegacy(request: Request, legwork: Legwork, connections: Connections): Promise<Response> {
    const id = request.headers.get("mcp-session-id");
    if (id === null) return (await initialise(legwork, connections, machine)).handle(request);
    const [, home = ""] = id.split("@");
    const connection = home === machine ? connections.get(id) : undefined;
    if (connection) return use(connections, id, connection).handle(request);
    if (home !== machine && (await cluster?.isConnected(home))) throw new OtherMachineError(home);
    return unknownConnection();
  }

  return async (request, key) => {
    const owner = sha256(key);
    const connections: Connections = byKey.get(owner) ?? new Map();
    byKey.set(owner, connections);
    const legwork = new Legwork({ apiKey: key, fetch, retries: 0 });
    if (await isLegacyRequest(request, undefined, BODY_LIMIT)) return serveLegacy(request, legwork, connections);

    const name = sha256(`${owner} ${new URL(request.url).searchParams.get("browser") ?? ""}`);
    const needsBrowser = request.headers.get("mcp-method") === "tools/call";
    const home = needsBrowser && (await cluster?.homeOf(`mcp:${name}`));
    if (home && home !== machine) throw new OtherMachineError(home);
    return use(connections, name, connections.get(name) ?? withoutHandshake(legwork)).handle(request);
  };
}
