import { type Client, createClient, type InArgs, type InStatement } from "@libsql/client";
import { BLOCKING_WAIT_MS, localCalls } from "./local-calls.ts";
import { remoteCalls } from "./remote-calls.ts";

const MOST_REMOTE_CALLS = 100;

const isRead = (statement: InStatement): boolean =>
  /^\s*select\b/i.test(typeof statement === "string" ? statement : statement.sql);

/** A client of a database file or a libSQL server that steps round the traps of each. */
export function connect(url: string, authToken?: string, timeoutMs = 10_000): Client {
  const isLocal = url.startsWith("file:");
  const client = createClient({
    url,
    authToken,
    concurrency: isLocal ? 1 : MOST_REMOTE_CALLS,
    timeout: BLOCKING_WAIT_MS,
    // A request that is given up must also give up its place among the calls.
    fetch: (request: Request) => fetch(request, { signal: AbortSignal.timeout(timeoutMs) }),
  });
  const { read, write } = isLocal ? localCalls(client) : remoteCalls(client, timeoutMs);

  return {
    protocol: client.protocol,
    get closed() {
      return client.closed;
    },
    execute(statement: InStatement, args?: InArgs) {
      const send = isRead(statement) ? read : write;
      return send(() => (typeof statement === "string" ? client.execute(statement, args) : client.execute(statement)));
    },
    batch: (statements, mode = "write") => write(() => client.batch(statements, mode)),
    migrate: (statements) => write(() => client.migrate(statements)),
    executeMultiple: (sql) => write(() => client.executeMultiple(sql)),
    transaction: () => Promise.reject(new Error("Use batch(): an open transaction would hold the only connection.")),
    sync: () => write(() => client.sync()),
    reconnect: () => client.reconnect(),
    close: () => client.close(),
  };
}
