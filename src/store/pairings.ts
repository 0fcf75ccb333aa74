import { and, desc, eq, gt, inArray, isNotNull, isNull, lte, notInArray, sql } from "drizzle-orm";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { Database, Write } from "./database.ts";
import { idsBefore, type PaceLoad, pageOf } from "./paging.ts";
import { type ListedRun, pageOfRuns } from "./runs.ts";
import { pairedSessions, pairings } from "./tables/pairings.ts";
import { runs } from "./tables/runs.ts";
import { sessions } from "./tables/sessions.ts";

export type PairingRow = typeof pairings.$inferSelect;

/** A browser's history goes back this many sessions. */
const SESSIONS_KEPT = 500;

export interface PairingStore {
  add(row: PairingRow): Write;
  get(id: string): Promise<PairingRow | undefined>;
  withCredential(hash: string): Promise<PairingRow | undefined>;
  /** Trades a code that was made after `since` for a credential. Only one call gets the row. `name` is for one that has none. */
  redeem(codeHash: string, since: number, name: string, fields: Partial<PairingRow>): Promise<PairingRow | undefined>;
  removeCodesBefore(time: number): Write;
  /** Those that are paired, newest first. */
  list(tenantId: string, query: PageQuery): Promise<Page<PairingRow>>;
  count(tenantId: string): Promise<number>;
  /** Also lets its sessions expire. */
  remove(id: string): Write[];
  addSession(pairingId: string, sessionId: string): Write[];
  ofSession(sessionId: string): Promise<PairingRow | undefined>;
  /** The runs of its sessions, newest first, without jobs' items. */
  runs(pairingId: string, query: PageQuery, pace: PaceLoad): Promise<Page<ListedRun>>;
}

export function createPairingStore(db: Database): PairingStore {
  const { id, tenantId, codeHash, credentialHash, createdAt } = pairings;
  const { sessionId, pairingId } = pairedSessions;
  const sessionsOf = (wanted: string) => db.select({ sessionId }).from(pairedSessions).where(eq(pairingId, wanted));
  return {
    add: (row) => db.insert(pairings).values(row),
    get: (wanted) => db.select().from(pairings).where(eq(id, wanted)).get(),
    withCredential: (hash) => db.select().from(pairings).where(eq(credentialHash, hash)).get(),
    async redeem(hash, since, name, fields) {
      const isFresh = and(eq(codeHash, hash), gt(createdAt, since));
      const changed = { ...fields, codeHash: null, name: sql`coalesce(nullif(${pairings.name}, ''), ${name})` };
      return (await db.update(pairings).set(changed).where(isFresh).returning())[0];
    },
    removeCodesBefore: (time) => db.delete(pairings).where(and(isNotNull(codeHash), lte(createdAt, time))),
    async list(tenant, query) {
      const wanted = and(eq(tenantId, tenant), isNull(codeHash), idsBefore(id, "pair", query));
      const rows = await db
        .select()
        .from(pairings)
        .where(wanted)
        .orderBy(desc(id))
        .limit(query.limit + 1);
      return pageOf(rows, query, (row) => row.id);
    },
    count: (tenant) => db.$count(pairings, eq(tenantId, tenant)),
    remove: (wanted) => [
      db
        .update(sessions)
        .set({ expiresAt: Date.now() })
        .where(inArray(sessions.id, sessionsOf(wanted))),
      db.delete(pairings).where(eq(id, wanted)),
    ],
    addSession(pairing, session) {
      const latest = sessionsOf(pairing).orderBy(desc(sessionId)).limit(SESSIONS_KEPT);
      const living = db.select({ id: sessions.id }).from(sessions);
      const isOld = and(eq(pairingId, pairing), notInArray(sessionId, latest), notInArray(sessionId, living));
      return [
        db.insert(pairedSessions).values({ pairingId: pairing, sessionId: session }),
        db.delete(pairedSessions).where(isOld),
      ];
    },
    async ofSession(wanted) {
      const joined = db.select().from(pairedSessions).innerJoin(pairings, eq(id, pairingId));
      return (await joined.where(eq(sessionId, wanted)).get())?.pairings;
    },
    runs(pairing, query, pace) {
      const isOwn = and(inArray(runs.sessionId, sessionsOf(pairing)), isNull(runs.jobId));
      return pageOfRuns(db, isOwn, query, pace);
    },
  };
}
