import { and, eq, gt, lt, or, type SQL } from "drizzle-orm";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { Database, Write } from "./database.ts";
import { nameCursor, nameIn, pageOf } from "./paging.ts";
import { profiles } from "./tables/sessions.ts";

export type ProfileRow = typeof profiles.$inferSelect;

export type ListedProfile = Pick<ProfileRow, "name" | "heldUntil" | "createdAt" | "savedAt">;

/** One holder's claim on a profile. */
export interface ProfileHold {
  tenantId: string;
  name: string;
  holder: string;
  machine: string;
}

export interface ProfileStore {
  /** Takes or renews the hold, making the profile if need be. Undefined while another has it. */
  hold(hold: ProfileHold, until: number): Promise<ProfileRow | undefined>;
  /** `save` and `release` do nothing once the hold has passed to another. */
  save(hold: ProfileHold, state: string): Write;
  release(hold: ProfileHold): Write;
  releaseAll(machine: string): Write;
  get(tenantId: string, name: string): Promise<ProfileRow | undefined>;
  list(tenantId: string, query: PageQuery): Promise<Page<ListedProfile>>;
  /** False if there is none, or it is held. */
  remove(tenantId: string, name: string): Promise<boolean>;
}

export function createProfileStore(db: Database): ProfileStore {
  const free = { holder: null, machine: null, heldUntil: 0 };
  const named = (tenantId: string, name: string): SQL | undefined =>
    and(eq(profiles.tenantId, tenantId), eq(profiles.name, name));
  const heldBy = (hold: ProfileHold): SQL | undefined =>
    and(named(hold.tenantId, hold.name), eq(profiles.holder, hold.holder));
  const get: ProfileStore["get"] = (tenantId, name) => db.select().from(profiles).where(named(tenantId, name)).get();
  return {
    async hold(hold, heldUntil) {
      const [row] = await db
        .insert(profiles)
        .values({ ...hold, heldUntil, createdAt: Date.now() })
        .onConflictDoUpdate({
          target: [profiles.tenantId, profiles.name],
          set: { holder: hold.holder, machine: hold.machine, heldUntil },
          setWhere: or(eq(profiles.holder, hold.holder), lt(profiles.heldUntil, Date.now())),
        })
        .returning();
      return row;
    },
    save: (hold, state) => db.update(profiles).set({ state, savedAt: Date.now() }).where(heldBy(hold)),
    release: (hold) => db.update(profiles).set(free).where(heldBy(hold)),
    releaseAll: (machine) => db.update(profiles).set(free).where(eq(profiles.machine, machine)),
    get,
    async list(tenantId, query) {
      const after = await nameIn(query, (name) => get(tenantId, name));
      const wanted = and(eq(profiles.tenantId, tenantId), gt(profiles.name, after));
      const { name, heldUntil, createdAt, savedAt } = profiles;
      const rows = await db
        .select({ name, heldUntil, createdAt, savedAt })
        .from(profiles)
        .where(wanted)
        .orderBy(profiles.name)
        .limit(query.limit + 1);
      return pageOf(rows, query, nameCursor);
    },
    async remove(tenantId, name) {
      const unheld = and(named(tenantId, name), lt(profiles.heldUntil, Date.now()));
      return (await db.delete(profiles).where(unheld)).rowsAffected > 0;
    },
  };
}
