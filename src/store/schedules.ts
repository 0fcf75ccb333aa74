import { and, desc, eq, getTableColumns, lte } from "drizzle-orm";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { Database, Write } from "./database.ts";
import { idsBefore, pageOf } from "./paging.ts";
import { schedules } from "./tables/schedules.ts";

export type ScheduleRow = typeof schedules.$inferSelect;
export type Tick = Pick<ScheduleRow, "id" | "machine" | "nextAt" | "heldUntil">;

export interface ScheduleStore {
  /** Replaces one of the same id. */
  put(row: ScheduleRow): Write;
  update(id: string, fields: Partial<ScheduleRow>): Write;
  get(id: string): Promise<ScheduleRow | undefined>;
  /** Newest first. */
  list(tenantId: string, query: PageQuery): Promise<Page<Omit<ScheduleRow, "work">>>;
  count(tenantId: string): Promise<number>;
  dueBy(time: number): Promise<Tick[]>;
  /** Takes the tick that is due, until `heldUntil`. Undefined if none is, or another machine has it. */
  claim(id: string, heldUntil: number): Promise<ScheduleRow | undefined>;
  /** Moves past a claimed tick. A schedule that was paused meanwhile stays so. */
  advance(id: string, nextAt: number | null, fields: Partial<ScheduleRow>): Write[];
  remove(id: string): Write;
  removeAll(tenantId: string): Write;
  pauseAll(tenantId: string): Promise<number>;
}

export function createScheduleStore(db: Database): ScheduleStore {
  const { id, tenantId, machine, nextAt, heldUntil } = schedules;
  // The work may hold megabytes of items.
  const { work: _, ...listed } = getTableColumns(schedules);
  const update: ScheduleStore["update"] = (wanted, fields) => db.update(schedules).set(fields).where(eq(id, wanted));
  return {
    put: (row) => db.insert(schedules).values(row).onConflictDoUpdate({ target: id, set: row }),
    update,
    get: (wanted) => db.select().from(schedules).where(eq(id, wanted)).get(),
    async list(tenant, query) {
      const wanted = and(eq(tenantId, tenant), idsBefore(id, "sch", query));
      const rows = await db
        .select(listed)
        .from(schedules)
        .where(wanted)
        .orderBy(desc(id))
        .limit(query.limit + 1);
      return pageOf(rows, query, (row) => row.id);
    },
    count: (tenant) => db.$count(schedules, eq(tenantId, tenant)),
    dueBy: (time) => db.select({ id, machine, nextAt, heldUntil }).from(schedules).where(lte(nextAt, time)),
    async claim(wanted, until) {
      const isFree = and(eq(id, wanted), lte(nextAt, Date.now()), lte(heldUntil, Date.now()));
      return (await db.update(schedules).set({ heldUntil: until }).where(isFree).returning())[0];
    },
    advance: (wanted, next, fields) => [
      update(wanted, { ...fields, heldUntil: 0 }),
      db
        .update(schedules)
        .set({ nextAt: next })
        .where(and(eq(id, wanted), eq(schedules.paused, false))),
    ],
    remove: (wanted) => db.delete(schedules).where(eq(id, wanted)),
    async pauseAll(tenant) {
      const active = and(eq(tenantId, tenant), eq(schedules.paused, false));
      return (await db.update(schedules).set({ paused: true, nextAt: null }).where(active)).rowsAffected;
    },
    removeAll: (tenant) => db.delete(schedules).where(eq(tenantId, tenant)),
  };
}
