import type { SQL } from "drizzle-orm";
import { and, desc, eq, inArray, isNotNull, isNull, lt, sql } from "drizzle-orm";
import { sleep } from "../base/deadline.ts";
import { fitting, PAGE_BYTES } from "./paging.ts";
import type { Store } from "./store.ts";
import { jobs } from "./tables/jobs.ts";
import { memories } from "./tables/memories.ts";
import { pairings } from "./tables/pairings.ts";
import { recipes } from "./tables/recipes.ts";
import { events, runs } from "./tables/runs.ts";
import { schedules } from "./tables/schedules.ts";
import { messages, profiles } from "./tables/sessions.ts";
import { webhooks } from "./tables/webhooks.ts";

/** Queries block the event loop, so no more than this many runs go in one, and fewer if they are large. */
const BATCH = 100;

export interface Retention {
  endedBefore?: number;
  /** How many of the newest to keep. */
  most?: number;
}

/** Deletes what has ended. A row goes last, so that what a crash leaves of it is found again. */
export interface History {
  /** Removes some of a tenant's runs and jobs that are past keeping, and says whether there were any. */
  prune(tenantId: string, retention: Retention): Promise<boolean>;
  /** With its events, files and turns of a conversation. */
  removeRun(id: string, sessionId: string | null): Promise<void>;
  /** With its items and their runs. False if it has not ended. */
  removeJob(id: string): Promise<boolean>;
  /** Removes all that is a tenant's, but for its sessions, usage and audit trail. Its work must have ended. */
  erase(tenantId: string): Promise<void>;
}

export function createHistory(store: Pick<Store, "db" | "disk" | "files" | "uploads" | "commit">): History {
  const { db, disk, files, commit } = store;

  async function removeRuns(ids: string[]): Promise<void> {
    const bytes = sql<number>`(SELECT total(octet_length(data)) FROM ${events} WHERE stream_id = runs.id)`;
    const left = await db.select({ id: runs.id, bytes }).from(runs).where(inArray(runs.id, ids));
    while (left.length > 0) {
      const batch = left.splice(0, fitting(left, PAGE_BYTES).count).map((run) => run.id);
      await disk.makeRoomToDelete();
      await files.remove(batch);
      await commit([
        db.delete(events).where(inArray(events.streamId, batch)),
        db.delete(runs).where(inArray(runs.id, batch)),
      ]);
      await sleep(0);
    }
  }

  async function removeJob(id: string): Promise<boolean> {
    await disk.makeRoomToDelete();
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

  async function prune(tenantId: string, retention: Retention): Promise<boolean> {
    const runIds = await pastKeeping(runs, retention, and(eq(runs.tenantId, tenantId), isNull(runs.jobId)));
    if (runIds.length > 0) await removeRuns(runIds);
    const jobIds = await pastKeeping(jobs, retention, eq(jobs.tenantId, tenantId));
    for (const id of jobIds) await removeJob(id);
    return runIds.length + jobIds.length > 0;
  }

  return {
    prune,
    removeJob,
    async removeRun(id, sessionId) {
      await disk.makeRoomToDelete();
      if (sessionId)
        await commit([db.delete(messages).where(and(eq(messages.sessionId, sessionId), eq(messages.runId, id)))]);
      await removeRuns([id]);
    },
    async erase(tenantId) {
      await disk.makeRoomToDelete();
      await store.uploads.removeOfTenant(tenantId);
      while (await prune(tenantId, { most: 0 }));
      const tables = [recipes, profiles, schedules, webhooks, memories, pairings];
      await commit(tables.map((table) => db.delete(table).where(eq(table.tenantId, tenantId))));
    },
  };
}
