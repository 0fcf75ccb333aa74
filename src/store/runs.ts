import { and, desc, eq, isNull, lt, sql } from "drizzle-orm";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { RunFilter } from "../contract/runs.ts";
import type { Database, Write } from "./database.ts";
import { pageOf } from "./paging.ts";
import { runs } from "./tables/runs.ts";

export type RunRow = typeof runs.$inferSelect;
export type OpenRun = Pick<RunRow, "id" | "tenantId" | "sessionId" | "jobId" | "machine" | "status">;

export interface RunStore {
  add(row: RunRow): Write;
  update(id: string, fields: Partial<RunRow>): Write;
  get(id: string): Promise<RunRow | undefined>;
  /** Newest first. Jobs' items are listed only by their `jobId`. */
  list(tenantId: string, query: PageQuery & RunFilter): Promise<Page<RunRow>>;
  /** All that have not ended, oldest first. */
  open(): Promise<OpenRun[]>;
  countQueued(tenantId: string): Promise<number>;
  /** Moves the run from `waiting` back to `running`. Only one answer to a question gets true. */
  takeAnswer(id: string, waitingId: string): Promise<boolean>;
}

export function createRunStore(db: Database): RunStore {
  const { id, tenantId, sessionId, jobId, scheduleId, machine, status } = runs;
  return {
    add: (row) => db.insert(runs).values(row),
    update: (wanted, fields) => db.update(runs).set(fields).where(eq(id, wanted)),
    get: (wanted) => db.select().from(runs).where(eq(id, wanted)).get(),
    async list(tenant, query) {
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
        query.cursor ? lt(id, query.cursor) : undefined,
      );
      const rows = await db
        .select()
        .from(runs)
        .where(wanted)
        .orderBy(desc(id))
        .limit(query.limit + 1);
      return pageOf(rows, query, (row) => row.id);
    },
    async open() {
      const columns = { id, tenantId, sessionId, jobId, machine, status };
      const rows = await db.select(columns).from(runs).where(isNull(runs.endedAt));
      return rows.sort((a, b) => (a.id < b.id ? -1 : 1));
    },
    countQueued: (tenant) => db.$count(runs, and(eq(tenantId, tenant), eq(status, "queued"), isNull(jobId))),
    async takeAnswer(wanted, waitingId) {
      const asking = and(eq(id, wanted), sql`${runs.waiting} ->> 'id' = ${waitingId}`);
      return (await db.update(runs).set({ status: "running", waiting: null }).where(asking)).rowsAffected > 0;
    },
  };
}
