import { existsSync } from "node:fs";
import { copyFile, cp, mkdir, readdir, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { drizzle } from "drizzle-orm/libsql";
import type { Settings } from "../base/settings.ts";
import { blobFolderIn } from "./blobs.ts";
import { connect } from "./connection.ts";
import { databaseFileIn } from "./database.ts";
import { previousSecretFileIn } from "./keyring.ts";
import { migrate } from "./migrate.ts";
import { pauseUnfinished } from "./restored.ts";
import { secretFileIn } from "./vault.ts";

function requireOwnDatabase({ DATABASE_URL }: Settings): void {
  if (DATABASE_URL) throw new Error("DATABASE_URL is set. Use that database's own tools to back it up and restore it.");
}

/** A file that is deleted meanwhile, as pruning does, is left out. */
async function copyFilesAndSecret(from: string, to: string): Promise<void> {
  for (const fileIn of [secretFileIn, previousSecretFileIn]) {
    if (existsSync(fileIn(from))) await copyFile(fileIn(from), fileIn(to));
  }
  for (const name of existsSync(blobFolderIn(from)) ? await readdir(blobFolderIn(from)) : []) {
    const source = join(blobFolderIn(from), name);
    await cp(source, join(blobFolderIn(to), name), { recursive: true }).catch((error: unknown) => {
      if (existsSync(source)) throw error;
    });
  }
}

/** Done to the backup too, so that it is safe to start a server on a copy of that folder. */
async function pauseWorkIn(file: string): Promise<void> {
  const client = connect(pathToFileURL(file).href);
  try {
    await migrate(client);
    await pauseUnfinished(drizzle(client));
    // All must be in the one file before it is renamed.
    await client.execute("PRAGMA wal_checkpoint(TRUNCATE)");
  } finally {
    client.close();
  }
}

/** Copies the database, the files and the kept secret into a new folder. The server may be running. */
export async function backUp(settings: Settings, folder: string): Promise<void> {
  requireOwnDatabase(settings);
  const { DATA_DIR } = settings;
  if (!existsSync(databaseFileIn(DATA_DIR))) throw new Error(`DATA_DIR (${DATA_DIR}) holds no database to back up.`);
  if (existsSync(folder) && (await readdir(folder)).length > 0)
    throw new Error(`${folder} is not empty. Name a new folder.`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // The database gets its name last, so that a backup that was cut short cannot be restored.
  const draft = resolve(folder, "unfinished.db");
  const client = connect(pathToFileURL(databaseFileIn(DATA_DIR)).href);
  await client.execute("VACUUM INTO ?", [draft]).finally(() => client.close());
  await pauseWorkIn(draft);
  await copyFilesAndSecret(DATA_DIR, folder);
  await rename(draft, databaseFileIn(folder));
}

/** Fills a DATA_DIR that has no database from a backup, with its unfinished work and schedules paused. */
export async function restore(settings: Settings, folder: string): Promise<void> {
  requireOwnDatabase(settings);
  const { DATA_DIR } = settings;
  if (!existsSync(databaseFileIn(folder))) throw new Error(`${folder} holds no finished backup.`);
  if (existsSync(databaseFileIn(DATA_DIR))) {
    throw new Error(`DATA_DIR (${DATA_DIR}) has a database. Stop the server and move that folder away first.`);
  }
  await mkdir(DATA_DIR, { recursive: true, mode: 0o700 });
  await copyFilesAndSecret(folder, DATA_DIR);
  // A log left by an earlier database would be applied to this one.
  await rm(`${databaseFileIn(DATA_DIR)}-wal`, { force: true });
  const draft = join(DATA_DIR, "unfinished.db");
  await copyFile(databaseFileIn(folder), draft);
  await pauseWorkIn(draft);
  await rename(draft, databaseFileIn(DATA_DIR));
}
