import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Client } from "@libsql/client";
import { messageOf } from "../base/errors.ts";

const MIGRATIONS = join(import.meta.dir, "../../migrations");
const FIRST_MIGRATION = "0001_core.sql";
/** The tables that SQLite, libSQL and replication tools keep for themselves. */
const SYSTEM_TABLE = /^(sqlite_|libsql_|_litestream_)/;

/** Each statement starts at the left margin, and its other lines are indented, but for a closing `)` or `END`. */
function statementsOf(script: string): string[] {
  const statements = script.replace(/^\s*--.*$/gm, "").split(/;\s*\n(?=(?!END\b)\S)/);
  return statements.map((statement) => statement.trim()).filter(Boolean);
}

async function appliedNames(client: Client): Promise<Set<unknown>> {
  const { rows } = await client.execute("SELECT name FROM migrations");
  return new Set(rows.map((row) => row.name));
}

/** Throws if the database holds tables and Legwork did not make it. It only reads. */
export async function refuseForeign(client: Client): Promise<void> {
  const { rows } = await client.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')");
  const tables = rows.filter(({ name }) => !SYSTEM_TABLE.test(String(name)));
  // Many programs have a table of this name.
  const hasRecords = tables.some(({ name }) => name === "migrations");
  const columns = hasRecords ? (await client.execute("SELECT * FROM migrations LIMIT 0")).columns : [];
  const applied = columns.join() === "name,applied_at" ? await appliedNames(client) : undefined;
  const isUnbegun = tables.length === 0 || (tables.length === 1 && applied?.size === 0);
  if (isUnbegun || applied?.has(FIRST_MIGRATION)) return;
  const names = tables.slice(0, 3).map(({ name }) => name);
  throw new Error(
    `it holds another program's tables (${names.join(", ")}), so it was left untouched. Give Legwork an empty one.`,
  );
}

/** Applies each `NNNN_name.sql` that is still missing, in order, whole or not at all. */
export async function migrate(client: Client, folder = MIGRATIONS): Promise<void> {
  await client.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY, applied_at INTEGER NOT NULL)");
  const applied = await appliedNames(client);
  const names = (await readdir(folder)).filter((name) => /^\d{4}_.+\.sql$/.test(name) && !applied.has(name));
  for (const name of names.sort()) {
    // The record goes first: of two processes that start at once, the second fails on it and changes nothing.
    const record = { sql: "INSERT INTO migrations VALUES (?, ?)", args: [name, Date.now()] };
    const statements = statementsOf(await Bun.file(join(folder, name)).text());
    await client.batch([record, ...statements]).catch(async (error: unknown) => {
      if ((await appliedNames(client)).has(name)) return;
      throw new Error(`Migration ${name} failed: ${messageOf(error)}`, { cause: error });
    });
  }
}
