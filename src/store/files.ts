import { and, desc, eq, gt, inArray, lt, type SQL } from "drizzle-orm";
import { newId } from "../base/ids.ts";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { BlobStore } from "./blobs.ts";
import type { Database, Write } from "./database.ts";
import { pageOf } from "./paging.ts";
import { files, uploads } from "./tables/files.ts";

export type FileRow = typeof files.$inferSelect;
/** Stored bytes, which any number of owners may then list. */
export type StoredFile = Omit<FileRow, "ownerId">;
export type UploadRow = typeof uploads.$inferSelect;
export type Upload = UploadRow & { file: FileRow };

export interface FileStore {
  blobs: BlobStore;
  /** Stores the bytes. `name` must be safe as a file's name. */
  keep(name: string, content: Blob, type: string): Promise<StoredFile>;
  /** Lists the file under an owner, in place of any of that name. */
  link(ownerId: string, file: StoredFile): Write;
  unlink(ownerId: string, name: string): Write;
  get(ownerId: string, name: string): Promise<FileRow | undefined>;
  list(ownerId: string, query: PageQuery): Promise<Page<FileRow>>;
  /** Deletes the bytes of those files that no owner lists any more. */
  discardUnlisted(candidates: StoredFile[]): Promise<void>;
  /** Removes all files of these owners. */
  remove(ownerIds: string[]): Promise<void>;
}

export function createFileStore(db: Database, blobs: BlobStore): FileStore {
  async function discardUnlisted(candidates: StoredFile[]): Promise<void> {
    for (const { blob } of candidates) {
      if ((await db.$count(files, eq(files.blob, blob))) === 0) await blobs.remove(blob);
    }
  }

  return {
    blobs,
    async keep(name, content, type) {
      const blob = `${newId("blob")}/${name}`;
      await blobs.put(blob, content);
      return { name, blob, size: content.size, type };
    },
    link: (ownerId, { name, blob, size, type }) =>
      db
        .insert(files)
        .values({ ownerId, name, blob, size, type })
        .onConflictDoUpdate({ target: [files.ownerId, files.name], set: { blob, size, type } }),
    unlink: (ownerId, name) => db.delete(files).where(and(eq(files.ownerId, ownerId), eq(files.name, name))),
    get: (ownerId, name) =>
      db
        .select()
        .from(files)
        .where(and(eq(files.ownerId, ownerId), eq(files.name, name)))
        .get(),
    async list(ownerId, query) {
      const wanted = and(eq(files.ownerId, ownerId), gt(files.name, query.cursor ?? ""));
      const rows = await db
        .select()
        .from(files)
        .where(wanted)
        .orderBy(files.name)
        .limit(query.limit + 1);
      return pageOf(rows, query, (row) => row.name);
    },
    discardUnlisted,
    async remove(ownerIds) {
      await discardUnlisted(await db.delete(files).where(inArray(files.ownerId, ownerIds)).returning());
    },
  };
}

export interface UploadStore {
  add(row: UploadRow): Write;
  get(id: string): Promise<Upload | undefined>;
  /** Newest first; with `sessionId`, only those that its token made. */
  list(owner: { tenantId: string; sessionId?: string }, query: PageQuery): Promise<Page<Upload>>;
  remove(id: string): Promise<void>;
  removeOfSession(sessionId: string): Promise<void>;
}

export function createUploadStore(db: Database, fileStore: FileStore): UploadStore {
  async function find(wanted: SQL | undefined, limit: number): Promise<Upload[]> {
    const joined = db.select().from(uploads).innerJoin(files, eq(files.ownerId, uploads.id));
    const rows = await joined.where(wanted).orderBy(desc(uploads.id)).limit(limit);
    return rows.map((row) => ({ ...row.uploads, file: row.files }));
  }

  async function removeWhere(wanted: SQL): Promise<void> {
    const removed = await db.delete(uploads).where(wanted).returning({ id: uploads.id });
    if (removed.length > 0) await fileStore.remove(removed.map((row) => row.id));
  }

  return {
    add: (row) => db.insert(uploads).values(row),
    get: async (id) => (await find(eq(uploads.id, id), 1))[0],
    async list({ tenantId, sessionId }, query) {
      const owned = sessionId ? eq(uploads.sessionId, sessionId) : eq(uploads.tenantId, tenantId);
      const rows = await find(and(owned, query.cursor ? lt(uploads.id, query.cursor) : undefined), query.limit + 1);
      return pageOf(rows, query, (row) => row.id);
    },
    remove: (id) => removeWhere(eq(uploads.id, id)),
    removeOfSession: (sessionId) => removeWhere(eq(uploads.sessionId, sessionId)),
  };
}
