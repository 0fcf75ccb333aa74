import { and, desc, eq, isNull, lt, ne } from "drizzle-orm";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { Database, Write } from "./database.ts";
import { pageOf } from "./paging.ts";
import { receipts, tenants } from "./tables/tenants.ts";

export const OPERATOR = "operator";

export type TenantRow = typeof tenants.$inferSelect;
export type ReceiptRow = typeof receipts.$inferSelect;

/** Revoked tenants are never returned. */
export interface TenantStore {
  /** Does nothing if the id is taken. */
  add(row: TenantRow): Write;
  get(id: string): Promise<TenantRow | undefined>;
  withKey(keyHash: string): Promise<TenantRow | undefined>;
  /** Newest first, without the operator. */
  list(query: PageQuery): Promise<Page<TenantRow>>;
  /** False if it has a key already. */
  setFirstKey(id: string, keyHash: string): Promise<boolean>;
  revoke(id: string): Write;
}

export function createTenantStore(db: Database): TenantStore {
  const live = isNull(tenants.revokedAt);
  return {
    add: (row) => db.insert(tenants).values(row).onConflictDoNothing(),
    get: (id) =>
      db
        .select()
        .from(tenants)
        .where(and(eq(tenants.id, id), live))
        .get(),
    withKey: (keyHash) =>
      db
        .select()
        .from(tenants)
        .where(and(eq(tenants.keyHash, keyHash), live))
        .get(),
    async list(query) {
      const wanted = and(live, ne(tenants.id, OPERATOR), query.cursor ? lt(tenants.id, query.cursor) : undefined);
      const rows = await db
        .select()
        .from(tenants)
        .where(wanted)
        .orderBy(desc(tenants.id))
        .limit(query.limit + 1);
      return pageOf(rows, query, (row) => row.id);
    },
    async setFirstKey(id, keyHash) {
      const keyless = and(eq(tenants.id, id), isNull(tenants.keyHash));
      return (await db.update(tenants).set({ keyHash }).where(keyless)).rowsAffected > 0;
    },
    revoke: (id) => db.update(tenants).set({ revokedAt: Date.now() }).where(eq(tenants.id, id)),
  };
}

export interface ReceiptStore {
  /** Fails as a duplicate if the id is taken, and with it the writes that it is committed with. */
  add(row: ReceiptRow): Write;
  get(id: string): Promise<ReceiptRow | undefined>;
  removeBefore(time: number): Write;
}

export function createReceiptStore(db: Database): ReceiptStore {
  return {
    add: (row) => db.insert(receipts).values(row),
    get: (id) => db.select().from(receipts).where(eq(receipts.id, id)).get(),
    removeBefore: (time) => db.delete(receipts).where(lt(receipts.createdAt, time)),
  };
}
