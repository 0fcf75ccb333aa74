import { and, desc, eq, getTableColumns, isNotNull, isNull, sql } from "drizzle-orm";
import type { JobEventData, JobFilter } from "../contract/jobs.ts";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { Database, Write } from "./database.ts";
import type { StoredEvent } from "./events.ts";
import { bytesOf, idsBefore, pageBySize } from "./paging.ts";
import { jobs } from "./tables/jobs.ts";
import { events } from "./tables/runs.ts";

export type JobRow = typeof jobs.$inferSelect;
/** Without its request and settings, which may be large. */
export type ListedJob = Omit<JobRow, "request" | "settings">;

export interface JobStore {
  add(row: JobRow): Write;
  /** The counts are not for this: they follow the items. */
  update(id: string, fields: Partial<JobRow>): Write;
  get(id: string): Promise<JobRow | undefined>;
  /** Newest first. */
  list(tenantId: string, query: PageQuery & JobFilter): Promise<Page<ListedJob>>;
  /** All that have not ended, oldest first. */
  open(): Promise<ListedJob[]>;
  /** The ids of those in a session that could still be run or retried. */
  unfinishedIn(sessionId: string): Promise<string[]>;
  countOpen(tenantId: string): Promise<number>;
  /** Does nothing to a job that has ended, or was halted before. */
  halt(id: string, fields: Pick<JobRow, "halt" | "error">): Write;
  addIgnored(id: string, names: string[]): Write;
  newestEvent(id: string): Promise<StoredEvent | undefined>;
  renameEvent(id: string, eventId: number, name: keyof JobEventData): Write;
}

export function createJobStore(db: Database): JobStore {
  const { id, tenantId, endedAt } = jobs;
  const { request: _request, settings: _settings, ...listed } = getTableColumns(jobs);
  const bytes = bytesOf(jobs.task, jobs.error, jobs.ignored, jobs.notes);
  return {
    add: (row) => db.insert(jobs).values(row),
    update: (wanted, fields) => db.update(jobs).set(fields).where(eq(id, wanted)),
    get: (wanted) => db.select().from(jobs).where(eq(id, wanted)).get(),
    async list(tenant, query) {
      const wanted = and(
        eq(tenantId, tenant),
        query.sessionId ? eq(jobs.sessionId, query.sessionId) : undefined,
        query.scheduleId ? eq(jobs.scheduleId, query.scheduleId) : undefined,
        query.status ? eq(jobs.status, query.status) : undefined,
        idsBefore(id, "job", query),
      );
      return pageBySize(query, {
        sizes: (limit) => db.select({ bytes }).from(jobs).where(wanted).orderBy(desc(id)).limit(limit),
        load: (limit) => db.select(listed).from(jobs).where(wanted).orderBy(desc(id)).limit(limit),
        cursorOf: (row) => row.id,
      });
    },
    async open() {
      return (await db.select(listed).from(jobs).where(isNull(endedAt))).sort((a, b) => (a.id < b.id ? -1 : 1));
    },
    async unfinishedIn(sessionId) {
      const rows = await db
        .select({ id })
        .from(jobs)
        .where(and(eq(jobs.sessionId, sessionId), isNotNull(jobs.request)));
      return rows.map((row) => row.id);
    },
    countOpen: (tenant) => db.$count(jobs, and(eq(tenantId, tenant), isNull(endedAt))),
    halt: (wanted, fields) =>
      db
        .update(jobs)
        .set(fields)
        .where(and(eq(id, wanted), isNull(endedAt), isNull(jobs.halt))),
    addIgnored(wanted, names) {
      const all = sql`SELECT value FROM json_each(ignored) UNION SELECT value FROM json_each(${JSON.stringify(names)})`;
      return db
        .update(jobs)
        .set({ ignored: sql`(SELECT json_group_array(value) FROM (${all}))` })
        .where(eq(id, wanted));
    },
    newestEvent: (streamId) =>
      db
        .select({ id: events.id, event: events.name, data: events.data })
        .from(events)
        .where(eq(events.streamId, streamId))
        .orderBy(desc(events.id))
        .limit(1)
        .get(),
    renameEvent: (streamId, eventId, name) =>
      db
        .update(events)
        .set({ name })
        .where(and(eq(events.streamId, streamId), eq(events.id, eventId))),
  };
}
