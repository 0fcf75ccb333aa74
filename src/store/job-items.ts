import { and, eq, gte, inArray, isNull, or, type SQL, sql } from "drizzle-orm";
import { maskPasswords } from "../base/address-passwords.ts";
import { mapStrings } from "../base/templates.ts";
import type { ItemStatus, JobItem } from "../contract/jobs.ts";
import type { Page, PageQuery } from "../contract/lists.ts";
import { mapPage } from "../contract/lists.ts";
import type { Vars } from "../contract/runs.ts";
import type { Database, Write } from "./database.ts";
import type { PaceLoad } from "./paging.ts";
import { bytesOf, numberIn, pageBySize } from "./paging.ts";
import { jobItems, jobs } from "./tables/jobs.ts";
import { runs } from "./tables/runs.ts";

export type ItemRow = typeof jobItems.$inferSelect;
export type RetryBudget = Pick<ItemRow, "retries" | "restarts" | "confirms">;

/** The items that a retry takes: `only` these if given, and of those that may have arrived only the `forced`. */
export interface RetrySelection {
  only?: number[];
  forced: number[] | true;
}

export type NewItem = Pick<ItemRow, "vars"> & Partial<Pick<ItemRow, "row" | "dates">>;

function arrivalOf({
  status,
  committed,
  refused,
}: Pick<JobItem, "status" | "committed" | "refused">): JobItem["arrived"] {
  if (status === "succeeded") return "yes";
  return committed && !refused ? "maybe" : "no";
}

export interface ItemStore {
  addAll(jobId: string, items: NewItem[], allowance: RetryBudget): Write;
  /** Takes the first queued item of a job that may start one now, and lets the next wait `gapMs`. No two callers get the same. */
  claim(jobId: string, terms: { machine: string; heldUntil: number; gapMs: number }): Promise<ItemRow | undefined>;
  /** Gives a claimed item its run, along with the writes that store that. False if the claim has lapsed. */
  attach(item: ItemRow, runId: string, writes: Write[]): Promise<boolean>;
  /** Puts back a claimed item that has no run yet. */
  release(item: ItemRow): Write;
  renew(jobId: string, runIds: string[], heldUntil: number): Write;
  running(jobId: string): Promise<ItemRow[]>;
  stopQueued(jobId: string): Write;
  at(jobId: string, positions: number[]): Promise<ItemRow[]>;
  ofRun(jobId: string, runId: string): Promise<ItemRow | undefined>;
  /** Notes that it may have arrived. */
  commit(jobId: string, position: number): Write;
  setVars(jobId: string, position: number, vars: Vars): Write;
  /** Takes a person's word on an item that may have arrived. */
  mark(jobId: string, position: number, arrived: boolean): Write;
  countRetriable(jobId: string, choice: RetrySelection): Promise<{ failed: number; stopped: number }>;
  requeue(jobId: string, choice: RetrySelection, allowance: RetryBudget): Write;
  /** In input order, each with the outcome of its latest run. */
  list(jobId: string, query: PageQuery & { status?: ItemStatus }, pace?: PaceLoad): Promise<Page<JobItem>>;
}

export function createItemStore(db: Database): ItemStore {
  const { position, status } = jobItems;
  const having = (jobId: string, wanted: ItemStatus): SQL | undefined =>
    and(eq(jobItems.jobId, jobId), eq(status, wanted));
  const stillClaimed = (item: ItemRow): SQL | undefined =>
    and(
      having(item.jobId, "running"),
      eq(position, item.position),
      eq(jobItems.heldUntil, item.heldUntil ?? 0),
      isNull(jobItems.runId),
    );
  const isAt = (positions: number[]): SQL =>
    sql`${position} IN (SELECT value FROM json_each(${JSON.stringify(positions)}))`;
  const retriable = (jobId: string, { only, forced }: RetrySelection): SQL | undefined =>
    and(
      eq(jobItems.jobId, jobId),
      inArray(status, ["failed", "stopped"]),
      only && isAt(only),
      forced === true ? undefined : or(eq(jobItems.committed, false), eq(jobItems.refused, true), isAt(forced)),
    );

  return {
    addAll: (jobId, items, { retries, restarts, confirms }) =>
      db.insert(jobItems).select(sql`
        SELECT ${jobId}, key, value -> 'vars', 'queued', 0, ${retries}, ${restarts}, NULL, NULL, NULL, ${confirms},
          0, 0, NULL, 0, value ->> 'row', value -> 'dates', 0
        FROM json_each(${JSON.stringify(items.map(({ vars, row, dates }) => ({ vars, row, dates })))})`),
    async claim(jobId, { machine, heldUntil, gapMs }) {
      const now = Date.now();
      const mayStart = sql`id = ${jobId} AND halt IS NULL AND status <> 'paused' AND next_start_at <= ${now}`;
      const first = sql`(
        SELECT position FROM ${jobItems} WHERE job_id = ${jobId} AND status = 'queued'
        AND EXISTS (SELECT 1 FROM ${jobs} WHERE ${mayStart}) ORDER BY turn, position LIMIT 1)`;
      const take = db
        .update(jobItems)
        .set({ status: "running", runId: null, machine, heldUntil })
        .where(and(eq(jobItems.jobId, jobId), eq(position, first)))
        .returning();
      if (gapMs === 0) return (await take)[0];
      const pace = db
        .update(jobs)
        .set({ nextStartAt: now + gapMs })
        .where(and(eq(jobs.id, jobId), sql`changes() > 0`));
      return (await db.batch([take, pace]))[0][0];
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
    at: (jobId, positions) =>
      db
        .select()
        .from(jobItems)
        .where(and(eq(jobItems.jobId, jobId), isAt(positions))),
    ofRun: (jobId, runId) =>
      db
        .select()
        .from(jobItems)
        .where(and(having(jobId, "failed"), eq(jobItems.runId, runId)))
        .get(),
    commit: (jobId, at) =>
      db
        .update(jobItems)
        .set({ committed: true, refused: false })
        .where(and(eq(jobItems.jobId, jobId), eq(position, at))),
    setVars: (jobId, at, vars) =>
      db
        .update(jobItems)
        .set({ vars })
        .where(and(eq(jobItems.jobId, jobId), eq(position, at))),
    mark: (jobId, at, arrived) =>
      db
        .update(jobItems)
        .set({ marked: true, refused: !arrived, ...(arrived && { status: "succeeded" }) })
        .where(and(eq(jobItems.jobId, jobId), eq(position, at))),
    async countRetriable(jobId, choice) {
      const count = (wanted: ItemStatus): Promise<number> =>
        db.$count(jobItems, and(retriable(jobId, choice), eq(status, wanted)));
      return { failed: await count("failed"), stopped: await count("stopped") };
    },
    requeue: (jobId, choice, allowance) =>
      db
        .update(jobItems)
        .set({ status: "queued", onlyConfirms: false, readBack: null, turn: 0, marked: false, ...allowance })
        .where(retriable(jobId, choice)),
    async list(jobId, query, pace) {
      const { row, vars, runId, committed, refused, marked } = jobItems;
      const { result, error, files, verified, waiting } = runs;
      const run = { committed: runs.committed, result, error, files, verified, waiting };
      const ofJob = query.status ? having(jobId, query.status) : eq(jobItems.jobId, jobId);
      const wanted = and(ofJob, gte(position, numberIn(query)));
      const item = { index: position, row, vars, runId, status, committed, refused, marked };
      const bytes = bytesOf(vars, runs.result, runs.error, runs.files);
      const page = await pageBySize(query, {
        sizes: (limit) =>
          db
            .select({ bytes })
            .from(jobItems)
            .leftJoin(runs, eq(runs.id, runId))
            .where(wanted)
            .orderBy(position)
            .limit(limit),
        load: (limit) =>
          db
            .select({ item, run })
            .from(jobItems)
            .leftJoin(runs, eq(runs.id, runId))
            .where(wanted)
            .orderBy(position)
            .limit(limit),
        cursorOf: (row) => row.item.index + 1,
        pace,
      });
      return mapPage(
        page,
        ({ item, run }): JobItem => ({
          ...item,
          vars: mapStrings(item.vars, maskPasswords),
          committed: item.committed || (item.status === "running" && run?.committed === true),
          arrived: run?.verified === "dry_run" ? "no" : item.status === "running" ? "maybe" : arrivalOf(item),
          waiting: run?.waiting ?? null,
          result: run?.result ?? null,
          error: item.status === "failed" ? (run?.error ?? null) : null,
          files: run?.files ?? [],
        }),
      );
    },
  };
}
