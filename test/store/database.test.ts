import { afterAll, expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@libsql/client";
import { is, sql } from "drizzle-orm";
import { getTableConfig, SQLiteTable } from "drizzle-orm/sqlite-core";
import { connect } from "../../src/store/connection.ts";
import { databaseFileIn, openDatabase } from "../../src/store/database.ts";
import { storageFailure } from "../../src/store/failures.ts";
import { createGroupCommit } from "../../src/store/group-commit.ts";
import { migrate } from "../../src/store/migrate.ts";
import { createVault } from "../../src/store/vault.ts";

const root = mkdtempSync(join(tmpdir(), "legwork-store-"));
const source = join(import.meta.dir, "../../src/store");
const newFolder = () => mkdtempSync(join(root, "data-"));
afterAll(() => rmSync(root, { recursive: true }));

test("writes that meet another process's lock are committed, and so are those after them", async () => {
  const url = `file:${newFolder()}/db`;
  const client = connect(url);
  await client.execute("CREATE TABLE t (n INTEGER)");
  const other = createClient({ url });
  const lock = await other.transaction("write");
  const blocked = [client.batch(["INSERT INTO t VALUES (1)"]), client.execute("INSERT INTO t VALUES (2)")];
  await Bun.sleep(150);
  await lock.commit();
  await Promise.all(blocked);
  await client.execute("INSERT INTO t VALUES (3)");
  expect((await other.execute("SELECT n FROM t")).rows.map((row) => row.n)).toEqual([1, 2, 3]);
  expect((await client.execute("PRAGMA foreign_keys")).rows[0]![0]).toBe(1);
});

test("one caller's bad write undoes its own writes and nobody else's", async () => {
  const db = await openDatabase({ DATA_DIR: newFolder() });
  await db.run(sql`CREATE TABLE t (n INTEGER UNIQUE)`);
  const commit = createGroupCommit(db);
  const insert = (...numbers: number[]) => commit(numbers.map((n) => db.run(sql`INSERT INTO t VALUES (${n})`)));
  const outcomes = await Promise.allSettled([insert(1), insert(2, 1), insert(3)]);
  expect(outcomes.map((outcome) => outcome.status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(await db.all(sql`SELECT n FROM t ORDER BY n`)).toEqual([{ n: 1 }, { n: 3 }]);
});

test("a full database is explained without the query's values", async () => {
  const db = await openDatabase({ DATA_DIR: newFolder() });
  await db.run(sql`PRAGMA max_page_count = 1`);
  const error = await db.run(sql`INSERT INTO receipts VALUES ('a', 'b', ${"private".repeat(9999)}, 0)`).catch((e) => e);
  expect(storageFailure(error)?.message).toBe("The server's disk is full. Free some space, then try again.");
});

test("a migration that fails leaves nothing behind", async () => {
  const folder = newFolder();
  mkdirSync(join(folder, "sql"));
  const trigger = "CREATE TRIGGER x AFTER INSERT ON a BEGIN\n  DELETE FROM a;\n  DELETE FROM a;\nEND;\n";
  writeFileSync(join(folder, "sql/0001_good.sql"), `-- First; a comment.\nCREATE TABLE a (n);\n${trigger}`);
  writeFileSync(join(folder, "sql/0002_bad.sql"), "CREATE TABLE b (n);\nNOT SQL;\n");
  const client = connect(`file:${folder}/db`);
  await expect(migrate(client, join(folder, "sql"))).rejects.toThrow("0002_bad.sql");
  const { rows } = await client.execute("SELECT name FROM sqlite_master WHERE length(name) = 1");
  expect(rows.map((row) => row.name)).toEqual(["a", "x"]);
});

test("processes that start at once migrate once and agree on the secret", async () => {
  const DATA_DIR = newFolder();
  const script = `const { openDatabase } = await import(${JSON.stringify(`${source}/database.ts`)});
    const { keptSecret } = await import(${JSON.stringify(`${source}/vault.ts`)});
    await openDatabase(${JSON.stringify({ DATA_DIR })});
    console.log(await keptSecret(${JSON.stringify(DATA_DIR)}));`;
  const secrets = await Promise.all([1, 2, 3].map(() => Bun.$`${process.execPath} -e ${script}`.text()));
  expect(new Set(secrets).size).toBe(1);
  const { rows } = await connect(`file:${databaseFileIn(DATA_DIR)}`).execute("SELECT name FROM migrations");
  expect(rows.map((row) => row.name)).toEqual(readdirSync(join(source, "../../migrations")).sort());
});

test("Drizzle's tables agree with the migrations", async () => {
  const db = await openDatabase({ DATA_DIR: newFolder() });
  const modules = await Promise.all(readdirSync(`${source}/tables`).map((name) => import(`${source}/tables/${name}`)));
  const tables = modules.flatMap(Object.values).filter((value) => is(value, SQLiteTable));
  expect(tables.length).toBeGreaterThan(10);
  for (const { name, columns } of tables.map(getTableConfig)) {
    const actual = await db.all<any>(sql`SELECT * FROM pragma_table_info(${name})`);
    const migrated = actual.map((column) => `${name}.${column.name} ${column.type} ${!!(column.notnull || column.pk)}`);
    const declared = columns.map((column) => `${name}.${column.name} ${column.getSQLType()} ${column.notNull}`);
    expect(migrated.map((line) => line.toLowerCase()).sort()).toEqual(
      declared.map((line) => line.toLowerCase()).sort(),
    );
  }
});

test("sealed data opens only unchanged, and only with its own secret", () => {
  const vault = createVault("one");
  const sealed = vault.seal({ password: "hunter2" });
  expect(vault.open(sealed)).toEqual({ password: "hunter2" });
  expect(Buffer.from(sealed, "base64").includes("hunter2")).toBe(false);
  expect(() => createVault("two").open(sealed)).toThrow("LEGWORK_SECRET");
  expect(() => vault.open(`AAAA${sealed.slice(4)}`)).toThrow("LEGWORK_SECRET");
});

test.each([
  "CREATE TABLE users (id)",
  "CREATE TABLE migrations (id, name)",
  "CREATE TABLE migrations (name, applied_at); INSERT INTO migrations VALUES ('001_users.sql', 1)",
  "CREATE TABLE migrations (name, applied_at); CREATE TABLE users (id)",
])("a database made by %s is refused, and not one byte of it changes", async (script) => {
  const path = join(newFolder(), "dev.db");
  const theirs = createClient({ url: `file:${path}` });
  await theirs.executeMultiple(script);
  theirs.close();
  const before = await Bun.file(path).bytes();
  await expect(openDatabase({ DATA_DIR: newFolder(), DATABASE_URL: `file:${path}` })).rejects.toThrow(
    "another program's",
  );
  expect(await Bun.file(path).bytes()).toEqual(before);
});
