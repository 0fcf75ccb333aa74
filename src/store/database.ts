import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Client } from "@libsql/client";
import type { BatchItem } from "drizzle-orm/batch";
import { drizzle, type LibSQLDatabase } from "drizzle-orm/libsql";
import { messageOf } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { connect } from "./connection.ts";
import { migrate, refuseForeign } from "./migrate.ts";

/** Use `batch` for writes that belong together; `transaction` is refused. Close it with `$client.close()`. */
export type Database = LibSQLDatabase & { $client: Client };

/** A Drizzle statement that has been built and not awaited. */
export type Write = BatchItem<"sqlite">;

type DatabaseSettings = Pick<Settings, "DATA_DIR"> &
  Partial<Pick<Settings, "DATABASE_URL" | "DATABASE_AUTH_TOKEN" | "DATABASE_TIMEOUT_MS">>;

export const databaseFileIn = (dataDir: string): string => join(dataDir, "legwork.db");

/** Connects, and brings the tables up to date. */
export async function openDatabase(settings: DatabaseSettings): Promise<Database> {
  try {
    await mkdir(settings.DATA_DIR, { recursive: true, mode: 0o700 });
    const url = settings.DATABASE_URL ?? pathToFileURL(databaseFileIn(settings.DATA_DIR)).href;
    const client = connect(url, settings.DATABASE_AUTH_TOKEN, settings.DATABASE_TIMEOUT_MS);
    await refuseForeign(client);
    // This is kept in the file, so it too must wait until the file is known to be ours.
    if (client.protocol === "file") await client.executeMultiple("PRAGMA journal_mode = WAL");
    await migrate(client);
    return drizzle(client);
  } catch (error) {
    const place = settings.DATABASE_URL ? "at DATABASE_URL" : `in DATA_DIR (${settings.DATA_DIR})`;
    throw new Error(`The database ${place} cannot be opened: ${messageOf(error)}`, { cause: error });
  }
}

/** Commits the writes together, or none of them. */
export async function writeAll(db: Database, writes: Write[]): Promise<void> {
  const [first, ...rest] = writes;
  if (first) await db.batch([first, ...rest]);
}
