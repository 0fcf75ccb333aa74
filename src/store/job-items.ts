import { and, eq, gte, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { maskPasswords } from "../base/address-passwords.ts";
import { mapStrings } from "../base/templates.ts";
import type { JobItem, JobStatus } from "../contract/jobs.ts";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { Vars } from "../contract/runs.ts";
import type { Database, Write } from "./database.ts";
import { numberIn, pageOf } from "./paging.ts";
import { jobItems, jobs } from "./tables/jobs.ts";
import { runs } from "./tables/runs.ts";

export type ItemRow = typeof jobItems.$inferSelect;
export type Allowance = Pick<ItemRow, "retries" | "restarts" | "confirms">;

export interface ItemStore {
  addAll(jobId: string, items: Vars[], allowance: Allowance): Write;
  /** Takes the first queued item of a job that is not halted. No two callers get the same. */
  claim(jobId: string, machine: string, heldUntil: number): Promise<ItemRow | undefined>;
  /** Gives a claimed item its run, along with the writes that store that. False if the claim has lapsed. */
  attach(item: ItemRow, runId: string, writes: Write[]): Promise<boolean>;
  /** Puts back a claimed item that has no run yet. */
  release(item: ItemRow): Write;
  renew(jobId: string, runIds: string[], heldUntil: number): Write;
  running(jobId: string): Promise<ItemRow[]>;
  stopQueued(jobId: string): Write;
  countRetriable(jobId: string, force: boolean): Promise<{ failed: number; stopped: number }>;
  requeue(jobId: string, force: boolean, allowance: Allowance): Write;
  /** In input order, each with the outcome of its latest run. */
  list(jobId: string, query: PageQuery & { status?: JobStatus }): Promise<Page<JobItem>>;
}

export function createItemStore(db: Database): ItemStore {
  const { position, status } = jobItems;
  const having = (jobId: string, wanted: JobStatus): SQL | undefined =>
    and(eq(jobItems.jobId, jobId), eq(status, wanted));
  const stillClaimed = (item: ItemRow): SQL | undefined =>
    and(
      having(item.jobId, "running"),
      eq(position, item.position),
      eq(jobItems.heldUntil, item.heldUntil ?? 0),
      isNull(jobItems.runId),
    );
  const retriable = (jobId: string, force: boolean): SQL | undefined =>
    and(
      eq(jobItems.jobId, jobId),
      inArray(status, ["failed", "stopped"]),
      force ? undefined : eq(jobItems.committed, false),
    );

  return {
    addAll: (jobId, items, { retries, restarts, confirms }) =>
      db.insert(jobItems).select(sql`
        SELECT ${jobId}, key, value, 'queued', 0, ${retries}, ${restarts}, NULL, NULL, NULL, ${confirms}, 0
        FROM json_each(${JSON.stringify(items)})`),
    async claim(jobId, machine, heldUntil) {
      const first = sql`(
        SELECT min(position) FROM ${jobItems} WHERE job_id = ${jobId} AND status = 'queued'
        AND EXISTS (SELECT 1 FROM ${jobs} WHERE id = ${jobId} AND halt IS NULL))`;
      const [item] = await db
        .update(jobItems)
        .set({ status: "running", runId: null, machine, heldUntil })
        .where(and(eq(jobItems.jobId, jobId), eq(position, first)))
        .returning();
      return item;
    },
    async attach(item, runId, writes) {
      const [attached] = await db.batch([db.update(jobItems).set({ runId }).where(stillClaimed(item)), ...writes]);
      return attached.rowsAffected > 0;
    },
    release: (item) => db.update(jobItems).set({ status: "queued" }).where(stillClaimed(item)),
    renew: (jobId, runIds, heldUntil) =>
      db
        .update(jobItems)
        .set({ heldUntil })
        .where(and(having(jobId, "running"), inArray(jobItems.runId, runIds))),
    running: (jobId) => db.select().from(jobItems).where(having(jobId, "running")),
    stopQueued: (jobId) => db.update(jobItems).set({ status: "stopped" }).where(having(jobId, "queued")),
    async countRetriable(jobId, force) {
      const count = (wanted: JobStatus): Promise<number> =>
        db.$count(jobItems, and(retriable(jobId, force), eq(status, wanted)));
      return { failed: await count("failed"), stopped: await count("stopped") };
    },
    requeue: (jobId, force, allowance) =>
      db
        .update(jobItems)
        .set({ status: "queued", onlyConfirms: false, ...allowance })
        .where(retriable(jobId, force)),
    async list(jobId, query) {
      const { vars, runId, committed } = jobItems;
      const run = { committed: runs.committed, result: runs.result, error: runs.error, files: runs.files };
      const ofJob = query.status ? having(jobId, query.status) : eq(jobItems.jobId, jobId);
      const rows = await db
        .select({ item: { index: position, vars, runId, status, committed }, run })
        .from(jobItems)
        .leftJoin(runs, eq(runs.id, runId))
        .where(and(ofJob, gte(position, numberIn(query))))
        .orderBy(position)
        .limit(query.limit + 1);
      const items = rows.map(({ item, run }) => ({
        ...item,
        vars: mapStrings(item.vars, maskPasswords),
        committed: item.committed || (run?.committed ?? false),
        result: run?.result ?? null,
        error: item.status === "failed" ? (run?.error ?? null) : null,
        files: run?.files ?? [],
      }));
      return pageOf(items, query, (item) => item.index + 1);
    },
  };
}
