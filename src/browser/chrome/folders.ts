import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { join, resolve } from "node:path";

const foldersIn = (dataDir: string): string => resolve(dataDir, "browsers");

export async function makeFolder(dataDir: string): Promise<string> {
  await mkdir(foldersIn(dataDir), { recursive: true });
  return mkdtemp(join(foldersIn(dataDir), `${process.pid}-`));
}

/** Retries, since a Chrome that was just killed may still be writing. */
export const removeFolder = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true, maxRetries: 5 });

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Removes what a killed server left. Our own id counts as dead: in a container each start has the same one. */
export async function sweepFolders(dataDir: string): Promise<void> {
  for (const name of await readdir(foldersIn(dataDir)).catch(() => [])) {
    const owner = Number.parseInt(name, 10);
    if (owner === process.pid || !isRunning(owner)) await removeFolder(join(foldersIn(dataDir), name));
  }
}
