import { and, desc, eq } from "drizzle-orm";
import { newId } from "../base/ids.ts";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { AuditFilter } from "../contract/operations.ts";
import type { Database, Write } from "./database.ts";
import { idsBefore, pageOf } from "./paging.ts";
import { audit } from "./tables/tenants.ts";

export type AuditRow = typeof audit.$inferSelect;

export interface AuditStore {
  add(entry: Omit<AuditRow, "id" | "createdAt">): Write;
  /** Newest first. */
  list(query: PageQuery & AuditFilter): Promise<Page<AuditRow>>;
}

export function createAuditStore(db: Database): AuditStore {
  return {
    add: (entry) => db.insert(audit).values({ ...entry, id: newId("aud"), createdAt: Date.now() }),
    async list(query) {
      const wanted = and(
        query.keyId ? eq(audit.tenantId, query.keyId) : undefined,
        query.action ? eq(audit.action, query.action) : undefined,
        idsBefore(audit.id, "aud", query),
      );
      const rows = await db
        .select()
        .from(audit)
        .where(wanted)
        .orderBy(desc(audit.id))
        .limit(query.limit + 1);
      return pageOf(rows, query, (row) => row.id);
    },
  };
}
