import { and, desc, eq, inArray, isNotNull, isNull, lt, type SQL } from "drizzle-orm";
import { sleep } from "../base/deadline.ts";
import type { Store } from "./store.ts";
import { jobs } from "./tables/jobs.ts";
import { events, runs } from "./tables/runs.ts";

/** Queries block the event loop, so no more than this many runs go in one. */
const BATCH = 100;

export interface Retention {
  endedBefore?: number;
  /** How many of the newest to keep. */
  most?: number;
}

/** Deletes what has ended. A row goes last, so that what a crash leaves of it is found again. */
export interface History {
  /** Removes some of the runs and jobs that are past keeping, and says whether there were any. */
  prune(retention: Retention): Promise<boolean>;
  /** With its items and their runs. False if it has not ended. */
  removeJob(id: string): Promise<boolean>;
}

export function createHistory({ db, files, commit }: Pick<Store, "db" | "files" | "commit">): History {
  async function removeRuns(ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    await files.remove(ids);
    await commit([
      db.delete(events).where(inArray(events.streamId, ids)),
      db.delete(runs).where(inArray(runs.id, ids)),
    ]);
    await sleep(0);
  }

  async function removeJob(id: string): Promise<boolean> {
    // Without its request it can no longer be retried.
    const closed = await db
      .update(jobs)
      .set({ request: null })
      .where(and(eq(jobs.id, id), isNotNull(jobs.endedAt)));
    if (closed.rowsAffected === 0) return false;
    for (;;) {
      const batch = await db.select({ id: runs.id }).from(runs).where(eq(runs.jobId, id)).limit(BATCH);
      if (batch.length === 0) break;
      await removeRuns(batch.map((run) => run.id));
    }
    await commit([db.delete(events).where(eq(events.streamId, id)), db.delete(jobs).where(eq(jobs.id, id))]);
    return true;
  }

  async function pastKeeping(table: typeof runs | typeof jobs, retention: Retention, only?: SQL): Promise<string[]> {
    const { endedBefore, most } = retention;
    const find = (wanted: SQL, skipped: number): Promise<{ id: string }[]> =>
      db
        .select({ id: table.id })
        .from(table)
        .where(and(wanted, only))
        .orderBy(desc(table.endedAt))
        .limit(BATCH)
        .offset(skipped);
    const old = endedBefore === undefined ? [] : await find(lt(table.endedAt, endedBefore), 0);
    const surplus = most === undefined || old.length > 0 ? [] : await find(isNotNull(table.endedAt), most);
    return [...old, ...surplus].map((row) => row.id);
  }

  return {
    async prune(retention) {
      const runIds = await pastKeeping(runs, retention, isNull(runs.jobId));
      await removeRuns(runIds);
      const jobIds = await pastKeeping(jobs, retention);
      for (const id of jobIds) await removeJob(id);
      return runIds.length + jobIds.length > 0;
    },
    removeJob,
  };
}
