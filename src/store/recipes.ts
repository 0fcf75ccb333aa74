import { and, desc, eq, notLike, type SQL } from "drizzle-orm";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { Database } from "./database.ts";
import { bytesOf, idsBefore, pageBySize } from "./paging.ts";
import { recipes, recipeVersions } from "./tables/recipes.ts";

export type RecipeRow = typeof recipes.$inferSelect;
type Revision = Pick<RecipeRow, "key" | "taskKey" | "origin" | "definition"> & { curated?: true };

export interface RecipeStore {
  add(row: RecipeRow): Promise<void>;
  /** Makes the next version. Undefined if `version` is no longer the latest. */
  revise(tenantId: string, id: string, version: number, revision: Revision): Promise<RecipeRow | undefined>;
  /** Changes a version in place. Undefined if it is no longer the latest. */
  amend(
    tenantId: string,
    id: string,
    version: number,
    definition: RecipeRow["definition"],
  ): Promise<RecipeRow | undefined>;
  get(tenantId: string, id: string): Promise<RecipeRow | undefined>;
  /** Most recently changed first. */
  withKey(tenantId: string, key: string): Promise<RecipeRow[]>;
  withTaskKey(tenantId: string, taskKey: string): Promise<RecipeRow[]>;
  /** Those whose key is of an earlier form. */
  withOtherKeys(tenantId: string, prefix: string): Promise<RecipeRow[]>;
  rekey(id: string, key: string): Promise<void>;
  list(tenantId: string, query: PageQuery): Promise<Page<RecipeRow>>;
  /** Newest first. */
  earlierVersions(row: RecipeRow): Promise<RecipeRow[]>;
  hasSigner(tenantId: string, signer: string): Promise<boolean>;
  remove(tenantId: string, id: string): Promise<boolean>;
}

export function createRecipeStore(db: Database): RecipeStore {
  const own = (tenantId: string, condition: SQL | undefined): SQL | undefined =>
    and(eq(recipes.tenantId, tenantId), condition);
  const select = (tenantId: string, condition: SQL | undefined) =>
    db.select().from(recipes).where(own(tenantId, condition));
  return {
    async add(row) {
      await db.insert(recipes).values(row);
    },
    async revise(tenantId, id, version, revision) {
      const [row] = await db
        .update(recipes)
        .set({ ...revision, version: version + 1, updatedAt: Date.now() })
        .where(own(tenantId, and(eq(recipes.id, id), eq(recipes.version, version))))
        .returning();
      return row;
    },
    async amend(tenantId, id, version, definition) {
      const isLatest = own(tenantId, and(eq(recipes.id, id), eq(recipes.version, version)));
      const [row] = await db.update(recipes).set({ definition }).where(isLatest).returning();
      return row;
    },
    get: (tenantId, id) => select(tenantId, eq(recipes.id, id)).get(),
    withKey: (tenantId, key) => select(tenantId, eq(recipes.key, key)).orderBy(desc(recipes.updatedAt)),
    withTaskKey: (tenantId, key) => select(tenantId, eq(recipes.taskKey, key)).orderBy(desc(recipes.updatedAt)),
    withOtherKeys: (tenantId, prefix) => select(tenantId, notLike(recipes.key, `${prefix}%`)),
    async rekey(id, key) {
      await db.update(recipes).set({ key }).where(eq(recipes.id, id));
    },
    async list(tenantId, query) {
      const after = idsBefore(recipes.id, "rcp", query);
      const sizes = db
        .select({ bytes: bytesOf(recipes.definition) })
        .from(recipes)
        .where(own(tenantId, after));
      return pageBySize(query, {
        sizes: (limit) => sizes.orderBy(desc(recipes.id)).limit(limit),
        load: (limit) => select(tenantId, after).orderBy(desc(recipes.id)).limit(limit),
        cursorOf: (row) => row.id,
      });
    },
    async earlierVersions(row) {
      const versions = await db
        .select()
        .from(recipeVersions)
        .where(eq(recipeVersions.recipeId, row.id))
        .orderBy(desc(recipeVersions.version));
      return versions.map(({ recipeId: _, ...version }) => ({ ...row, ...version }));
    },
    hasSigner: async (tenantId, signer) => (await select(tenantId, eq(recipes.signer, signer)).limit(1)).length > 0,
    remove: async (tenantId, id) =>
      (await db.delete(recipes).where(own(tenantId, eq(recipes.id, id)))).rowsAffected > 0,
  };
}
