import { randomBytes } from "node:crypto";
import { existsSync, statfsSync, statSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Settings } from "../base/settings.ts";
import { MB } from "../base/units.ts";
import type { Health } from "../contract/health.ts";

const USUAL_RESERVE = 512 * MB;
/** Enough for the database's log to record a deletion. */
const BALLAST_BYTES = 4 * MB;
const ABANDONED_MS = 600_000;

export interface DiskSpace {
  free: number;
  total: number;
  /** Uploads leave this much free, so that the database and the browsers can go on. */
  reserve: number;
}

/** The volume that DATA_DIR is on. */
export interface Disk {
  space(): DiskSpace;
  state(): Health["disk"];
  /** Deleting is a write too. Call this first: on a full disk it gives up a file that is kept for the purpose. */
  makeRoomToDelete(): Promise<void>;
  /** Makes that file, if it is missing and there is room. */
  keepBallast(): Promise<void>;
  /** Where an upload is written while it arrives. */
  newSpoolPath(): Promise<string>;
  /** Removes the uploads that a killed server left half written. */
  sweepSpool(): Promise<void>;
}

export function openDisk({ DATA_DIR, DISK_RESERVE_MB }: Settings): Disk {
  const ballast = join(DATA_DIR, "ballast");
  const spool = join(DATA_DIR, "arriving");

  function space(): DiskSpace {
    const { bavail, blocks, bsize } = statfsSync(DATA_DIR);
    const total = blocks * bsize;
    const reserve = DISK_RESERVE_MB === undefined ? Math.min(USUAL_RESERVE, total / 8) : DISK_RESERVE_MB * MB;
    return { free: bavail * bsize, total, reserve };
  }

  return {
    space,
    state() {
      const { free, reserve } = space();
      if (free < BALLAST_BYTES / 4) return "full";
      return free < 2 * reserve ? "low" : "ok";
    },
    async makeRoomToDelete() {
      if (space().free < BALLAST_BYTES) await rm(ballast, { force: true });
    },
    async newSpoolPath() {
      await mkdir(spool, { recursive: true });
      return join(spool, crypto.randomUUID());
    },
    async sweepSpool() {
      // Another process may be using the same folder, so only what nobody writes to any more goes.
      for (const name of await readdir(spool).catch(() => [])) {
        const writtenAt = statSync(join(spool, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
        if (writtenAt < Date.now() - ABANDONED_MS) await rm(join(spool, name), { force: true });
      }
    },
    async keepBallast() {
      // Random, since some file systems compress.
      if (!existsSync(ballast) && space().free > 4 * BALLAST_BYTES)
        await writeFile(ballast, randomBytes(BALLAST_BYTES));
    },
  };
}
