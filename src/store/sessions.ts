import { and, desc, eq, gt, lte } from "drizzle-orm";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { Database, Write } from "./database.ts";
import type { PaceLoad } from "./paging.ts";
import { bytesOf, fitting, idsBefore, numberIn, PAGE_BYTES, pageBySize, pageOf } from "./paging.ts";
import { messages, sessions } from "./tables/sessions.ts";

export type SessionRow = typeof sessions.$inferSelect;
export type MessageRow = typeof messages.$inferSelect;

const MOST_EXPIRED_AT_ONCE = 100;

/** Expired sessions are returned by `expired` alone. */
export interface SessionStore {
  add(row: SessionRow): Write;
  get(id: string): Promise<SessionRow | undefined>;
  withToken(tokenHash: string): Promise<SessionRow | undefined>;
  list(tenantId: string, query: PageQuery): Promise<Page<SessionRow>>;
  count(tenantId: string): Promise<number>;
  expired(): Promise<SessionRow[]>;
  save(id: string, saved: string): Write;
  expireAll(tenantId: string): Write;
  remove(id: string): Write;
}

export function createSessionStore(db: Database): SessionStore {
  const { id, tenantId, tokenHash, expiresAt } = sessions;
  return {
    add: (row) => db.insert(sessions).values(row),
    get: (wanted) =>
      db
        .select()
        .from(sessions)
        .where(and(eq(id, wanted), gt(expiresAt, Date.now())))
        .get(),
    withToken: (hash) =>
      db
        .select()
        .from(sessions)
        .where(and(eq(tokenHash, hash), gt(expiresAt, Date.now())))
        .get(),
    async list(tenant, query) {
      const wanted = and(eq(tenantId, tenant), gt(expiresAt, Date.now()), idsBefore(id, "ses", query));
      const rows = await db
        .select()
        .from(sessions)
        .where(wanted)
        .orderBy(desc(id))
        .limit(query.limit + 1);
      return pageOf(rows, query, (row) => row.id);
    },
    count: (tenant) => db.$count(sessions, and(eq(tenantId, tenant), gt(expiresAt, Date.now()))),
    expired: () => db.select().from(sessions).where(lte(expiresAt, Date.now())).limit(MOST_EXPIRED_AT_ONCE),
    save: (wanted, saved) => db.update(sessions).set({ saved }).where(eq(id, wanted)),
    expireAll: (tenant) => db.update(sessions).set({ expiresAt: Date.now() }).where(eq(tenantId, tenant)),
    remove: (wanted) => db.delete(sessions).where(eq(id, wanted)),
  };
}

export interface MessageStore {
  add(message: Omit<MessageRow, "id" | "createdAt">): Write;
  /** Oldest first. */
  list(sessionId: string, query: PageQuery, pace?: PaceLoad): Promise<Page<MessageRow>>;
  /** The last `count`, or as many of them as fit a page, oldest first. */
  latest(sessionId: string, count: number): Promise<MessageRow[]>;
  clear(sessionId: string): Write;
}

export function createMessageStore(db: Database): MessageStore {
  const { id, sessionId } = messages;
  return {
    add: (message) => db.insert(messages).values({ ...message, createdAt: Date.now() }),
    async list(session, query, pace) {
      const wanted = and(eq(sessionId, session), gt(id, numberIn(query)));
      return pageBySize(query, {
        sizes: (limit) =>
          db
            .select({ bytes: bytesOf(messages.content) })
            .from(messages)
            .where(wanted)
            .orderBy(id)
            .limit(limit),
        load: (limit) => db.select().from(messages).where(wanted).orderBy(id).limit(limit),
        cursorOf: (row) => row.id,
        pace,
      });
    },
    async latest(session, count) {
      const ofSession = eq(sessionId, session);
      const sizes = await db
        .select({ bytes: bytesOf(messages.content) })
        .from(messages)
        .where(ofSession)
        .orderBy(desc(id))
        .limit(count);
      const newest = await db
        .select()
        .from(messages)
        .where(ofSession)
        .orderBy(desc(id))
        .limit(fitting(sizes, PAGE_BYTES).count);
      return newest.reverse();
    },
    clear: (session) => db.delete(messages).where(eq(sessionId, session)),
  };
}
