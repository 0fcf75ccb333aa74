import { and, desc, eq, isNull, lt, ne } from "drizzle-orm";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { Database, Write } from "./database.ts";
import { idsBefore, pageOf } from "./paging.ts";
import { idempotencyKeys, tenants } from "./tables/tenants.ts";

export const OPERATOR = "operator";

export type TenantRow = typeof tenants.$inferSelect;
export type IdempotencyRow = typeof idempotencyKeys.$inferSelect;

/** Revoked tenants are returned only where it says so. */
export interface TenantStore {
  /** Does nothing if the id is taken. */
  add(row: TenantRow): Write;
  get(id: string): Promise<TenantRow | undefined>;
  withKey(keyHash: string): Promise<TenantRow | undefined>;
  /** Also a revoked one. */
  find(id: string): Promise<TenantRow | undefined>;
  /** The operator and the revoked too, oldest first. */
  all(): Promise<TenantRow[]>;
  /** Newest first, without the operator. */
  list(query: PageQuery & { withRevoked: boolean }): Promise<Page<TenantRow>>;
  update(id: string, fields: Partial<Pick<TenantRow, "name" | "limits" | "keyHash">>): Write;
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
    find: (id) => db.select().from(tenants).where(eq(tenants.id, id)).get(),
    all: () => db.select().from(tenants).orderBy(tenants.createdAt),
    update: (id, fields) => db.update(tenants).set(fields).where(eq(tenants.id, id)),
    async list(query) {
      const wanted = and(
        query.withRevoked ? undefined : live,
        ne(tenants.id, OPERATOR),
        idsBefore(tenants.id, "key", query),
      );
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

export interface IdempotencyStore {
  /** Fails as a duplicate if the id is taken, and with it the writes that it is committed with. */
  add(row: IdempotencyRow): Write;
  get(id: string): Promise<IdempotencyRow | undefined>;
  removeBefore(time: number): Write;
}

export function createIdempotencyStore(db: Database): IdempotencyStore {
  return {
    add: (row) => db.insert(idempotencyKeys).values(row),
    get: (id) => db.select().from(idempotencyKeys).where(eq(idempotencyKeys.id, id)).get(),
    removeBefore: (time) => db.delete(idempotencyKeys).where(lt(idempotencyKeys.createdAt, time)),
  };
}
