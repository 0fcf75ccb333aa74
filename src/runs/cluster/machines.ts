import { Database } from "bun:sqlite";
import { mkdirSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import type { Settings } from "../../base/settings.ts";

const ONE_SHOT = /^command-(\d+)$/;

/** Thrown for what only another machine can do; the HTTP layer sends the request there. */
export class OtherMachineError extends Error {
  constructor(readonly machine: string) {
    super(`This is on machine ${machine}.`);
  }
}

/** A name that a server keeps across restarts, so that it finds what it left unfinished. */
export function machineName(settings: Settings, oneShot: boolean): string {
  if (oneShot) return `command-${process.pid}`;
  if (!settings.REDIS_URL) return "local";
  return settings.FLY_MACHINE_ID ?? `${hostname()}-${settings.PORT}`;
}

export const isCommand = (machine: string | null): boolean => ONE_SHOT.test(machine ?? "");

/** Whether this names a command-line process that has exited. */
export function isEndedCommand(machine: string | null): boolean {
  const pid = machine?.match(ONE_SHOT)?.[1];
  if (!pid) return false;
  try {
    return !process.kill(Number(pid), 0);
  } catch {
    return true;
  }
}

/**
 * Refuses a second server of the same name on one data folder: it would take the first one's runs for crashed.
 * SQLite's file lock works on every platform, and the system releases it however the process ends.
 */
export function lockMachine(dataDir: string, machine: string): Disposable {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const lock = new Database(join(dataDir, `${machine}.lock`));
  try {
    lock.run("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    return lock;
  } catch (error) {
    lock.close();
    throw new Error(`Another server is using DATA_DIR (${dataDir}). Stop it, or set another folder.`, { cause: error });
  }
}
