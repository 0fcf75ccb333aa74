import { type Client, LibsqlError } from "@libsql/client";
import { breathe } from "../base/breathe.ts";
import { sleep } from "../base/deadline.ts";
import { createTurns, type TakeTurn } from "../base/turns.ts";

/** SQLite waits for a lock with the event loop blocked, so it waits briefly and the rest is waited out here. */
export const BLOCKING_WAIT_MS = 25;
const LOCK_PATIENCE_MS = 15_000;
const PRAGMAS = "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;";

const isBusy = (error: unknown): boolean => error instanceof LibsqlError && error.code.startsWith("SQLITE_BUSY");

/**
 * Calls to a database file take turns on one connection. After one SQLITE_BUSY, @libsql/client goes on acknowledging
 * writes that it never commits, so a connection that has failed is never used again.
 */
export function localCalls(client: Client): { read: TakeTurn; write: TakeTurn } {
  const takeTurn = createTurns();
  let needsPragmas = true;

  async function attempt<T>(call: () => Promise<T>): Promise<T> {
    try {
      if (needsPragmas) await client.executeMultiple(PRAGMAS);
      needsPragmas = false;
      return await call();
    } catch (error) {
      if (!client.closed) {
        client.reconnect();
        needsPragmas = true;
      }
      throw error;
    }
  }

  const inTurn: TakeTurn = (call) =>
    takeTurn(async () => {
      await breathe();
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

  return { read: inTurn, write: inTurn };
}
