import { type Client, createClient, type InArgs, type InStatement, LibsqlError } from "@libsql/client";
import { sleep } from "../base/deadline.ts";
import { createTurns } from "../base/turns.ts";

/** SQLite waits for a lock with the event loop blocked, so it waits briefly and the rest is waited out here. */
const BLOCKING_WAIT_MS = 25;
const LOCK_PATIENCE_MS = 15_000;
const PRAGMAS = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;";

const isBusy = (error: unknown): boolean => error instanceof LibsqlError && error.code.startsWith("SQLITE_BUSY");

/**
 * A client whose calls take turns on one connection. After one SQLITE_BUSY, @libsql/client goes on acknowledging
 * writes that it never commits, so a connection that has failed is never used again.
 */
export function connect(url: string, authToken?: string): Client {
  const client = createClient({ url, authToken, concurrency: 1, timeout: BLOCKING_WAIT_MS });
  const isLocal = client.protocol === "file";
  const takeTurn = createTurns();
  let needsPragmas = isLocal;

  async function attempt<T>(call: () => Promise<T>): Promise<T> {
    try {
      if (needsPragmas) await client.executeMultiple(PRAGMAS);
      needsPragmas = false;
      return await call();
    } catch (error) {
      if (isLocal && !client.closed) {
        client.reconnect();
        needsPragmas = true;
      }
      throw error;
    }
  }

  const guarded = <T>(call: () => Promise<T>): Promise<T> =>
    takeTurn(async () => {
      const deadline = Date.now() + LOCK_PATIENCE_MS;
      for (;;) {
        try {
          return await attempt(call);
        } catch (error) {
          if (!isBusy(error) || Date.now() > deadline) throw error;
          await sleep(Math.random() * BLOCKING_WAIT_MS);
        }
      }
    });

  return {
    protocol: client.protocol,
    get closed() {
      return client.closed;
    },
    execute: (statement: InStatement, args?: InArgs) =>
      guarded(() => (typeof statement === "string" ? client.execute(statement, args) : client.execute(statement))),
    batch: (statements, mode = "write") => guarded(() => client.batch(statements, mode)),
    migrate: (statements) => guarded(() => client.migrate(statements)),
    executeMultiple: (sql) => guarded(() => client.executeMultiple(sql)),
    transaction: () => Promise.reject(new Error("Use batch(): an open transaction would hold the only connection.")),
    sync: () => guarded(() => client.sync()),
    reconnect: () => client.reconnect(),
    close: () => client.close(),
  };
}
