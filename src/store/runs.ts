import { and, desc, eq, getTableColumns, isNull, type SQL, sql } from "drizzle-orm";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { RunFilter } from "../contract/runs.ts";
import type { Database, Write } from "./database.ts";
import type { PaceLoad } from "./paging.ts";
import { bytesOf, idsBefore, pageBySize } from "./paging.ts";
import { runs } from "./tables/runs.ts";

export type RunRow = typeof runs.$inferSelect;
export type OpenRun = Pick<RunRow, "id" | "tenantId" | "sessionId" | "jobId" | "machine" | "status">;
/** Whose a run is and how far it has come, and how much `get` would load. */
export type RunHead = OpenRun & { bytes: number };
/** Without its request. */
export type ListedRun = Omit<RunRow, "request">;

export interface RunStore {
  add(row: RunRow): Write;
  update(id: string, fields: Partial<RunRow>): Write;
  get(id: string): Promise<RunRow | undefined>;
  head(id: string): Promise<RunHead | undefined>;
  /** Newest first. Jobs' items are listed only by their `jobId`. */
  list(tenantId: string, query: PageQuery & RunFilter, pace?: PaceLoad): Promise<Page<ListedRun>>;
  /** All that have not ended, oldest first. */
  open(): Promise<OpenRun[]>;
  /** Moves the run from `paused` to `queued`. Only one caller gets true. */
  resume(id: string, machine: string | null): Promise<boolean>;
  countQueued(tenantId: string): Promise<number>;
  /** Moves the run from `waiting` back to `running`. Only one answer to a question gets true. */
  takeAnswer(id: string, waitingId: string): Promise<boolean>;
}

const { request, ...listed } = getTableColumns(runs);
const bytes = bytesOf(runs.task, runs.settings, runs.result, runs.evidence, runs.error, runs.writes, runs.files);

/** Newest first. */
export function pageOfRuns(
  db: Database,
  filter: SQL | undefined,
  query: PageQuery,
  pace?: PaceLoad,
): Promise<Page<ListedRun>> {
  const wanted = and(filter, idsBefore(runs.id, "run", query));
  return pageBySize(query, {
    sizes: (limit) => db.select({ bytes }).from(runs).where(wanted).orderBy(desc(runs.id)).limit(limit),
    load: (limit) => db.select(listed).from(runs).where(wanted).orderBy(desc(runs.id)).limit(limit),
    cursorOf: (row) => row.id,
    pace,
  });
}

export function createRunStore(db: Database): RunStore {
  const { id, tenantId, sessionId, jobId, scheduleId, machine, status } = runs;
  return {
    add: (row) => db.insert(runs).values(row),
    update: (wanted, fields) => db.update(runs).set(fields).where(eq(id, wanted)),
    get: (wanted) => db.select().from(runs).where(eq(id, wanted)).get(),
    head(wanted) {
      // These are stored ahead of the result. To reach a later column, SQLite would walk through all of it.
      const columns = { id, tenantId, sessionId, jobId, machine, status };
      return db
        .select({ ...columns, bytes: sql<number>`${bytes} + ${bytesOf(request)}` })
        .from(runs)
        .where(eq(id, wanted))
        .get();
    },
    async list(tenant, query, pace) {
      const narrowed = query.sessionId ?? query.jobId ?? query.scheduleId;
      // Few runs wait, and they have an index of their own.
      const withItems = query.withItems === "true" && query.status === "waiting";
      const wanted = and(
        // The plus keeps SQLite off the tenant's index where a narrower one applies.
        narrowed ? sql`+${tenantId} = ${tenant}` : eq(tenantId, tenant),
        query.jobId ? eq(jobId, query.jobId) : withItems ? sql`${status} = 'waiting'` : isNull(jobId),
        query.sessionId ? eq(sessionId, query.sessionId) : undefined,
        query.scheduleId ? eq(scheduleId, query.scheduleId) : undefined,
        query.status ? eq(status, query.status) : undefined,
      );
      return pageOfRuns(db, wanted, query, pace);
    },
    async open() {
      const columns = { id, tenantId, sessionId, jobId, machine, status };
      const rows = await db.select(columns).from(runs).where(isNull(runs.endedAt));
      return rows.sort((a, b) => (a.id < b.id ? -1 : 1));
    },
    async resume(wanted, home) {
      const isPaused = and(eq(id, wanted), eq(status, "paused"));
      return (await db.update(runs).set({ status: "queued", machine: home }).where(isPaused)).rowsAffected > 0;
    },
    countQueued: (tenant) => db.$count(runs, and(eq(tenantId, tenant), eq(status, "queued"), isNull(jobId))),
    async takeAnswer(wanted, waitingId) {
      const asking = and(eq(id, wanted), sql`${runs.waiting} ->> 'id' = ${waitingId}`);
      return (await db.update(runs).set({ status: "running", waiting: null }).where(asking)).rowsAffected > 0;
    },
  };
}
