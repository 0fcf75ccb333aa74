import { and, desc, eq, gt, inArray, type SQL, sql } from "drizzle-orm";
import { newId } from "../base/ids.ts";
import type { Page, PageQuery } from "../contract/lists.ts";
import type { BlobStore } from "./blobs.ts";
import type { Database, Write } from "./database.ts";
import { idsBefore, nameCursor, nameIn, pageOf } from "./paging.ts";
import { files, uploads } from "./tables/files.ts";

export type FileRow = typeof files.$inferSelect;
/** Stored bytes, which any number of owners may then list. */
export type StoredFile = Omit<FileRow, "ownerId">;
export type UploadRow = typeof uploads.$inferSelect;
export type Upload = UploadRow & { file: FileRow };

/** A request's body that has been written to a file in DATA_DIR. */
export interface Spooled {
  path: string;
  size: number;
  type: string;
}

export interface FileStore {
  blobs: BlobStore;
  /** Stores the bytes. `name` must be safe as a file's name. */
  keep(file: Pick<FileRow, "tenantId" | "name" | "type">, content: Blob | Spooled): Promise<StoredFile>;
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

  const get: FileStore["get"] = (ownerId, name) =>
    db
      .select()
      .from(files)
      .where(and(eq(files.ownerId, ownerId), eq(files.name, name)))
      .get();

  return {
    blobs,
    async keep(file, content) {
      const blob = `${newId("blob")}/${file.name}`;
      await (content instanceof Blob ? blobs.put(blob, content) : blobs.take(blob, content.path));
      return { ...file, blob, size: content.size };
    },
    link: (ownerId, { tenantId, name, blob, size, type }) =>
      db
        .insert(files)
        .values({ ownerId, tenantId, name, blob, size, type })
        .onConflictDoUpdate({ target: [files.ownerId, files.name], set: { blob, size, type } }),
    unlink: (ownerId, name) => db.delete(files).where(and(eq(files.ownerId, ownerId), eq(files.name, name))),
    get,
    async list(ownerId, query) {
      const after = await nameIn(query, (name) => get(ownerId, name));
      const wanted = and(eq(files.ownerId, ownerId), gt(files.name, after));
      const rows = await db
        .select()
        .from(files)
        .where(wanted)
        .orderBy(files.name)
        .limit(query.limit + 1);
      return pageOf(rows, query, nameCursor);
    },
    discardUnlisted,
    async remove(ownerIds) {
      // Bytes that nobody else lists go first: on a full disk, that makes room for the write.
      const listedElsewhere = sql`EXISTS (SELECT 1 FROM files other WHERE other.blob = files.blob AND other.owner_id NOT IN ${ownerIds})`;
      const own = await db
        .select({ blob: files.blob })
        .from(files)
        .where(and(inArray(files.ownerId, ownerIds), sql`NOT ${listedElsewhere}`));
      for (const { blob } of own) await blobs.remove(blob);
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
  removeOfTenant(tenantId: string): Promise<void>;
}

export function createUploadStore(db: Database, fileStore: FileStore): UploadStore {
  async function find(wanted: SQL | undefined, limit: number): Promise<Upload[]> {
    const joined = db.select().from(uploads).innerJoin(files, eq(files.ownerId, uploads.id));
    const rows = await joined.where(wanted).orderBy(desc(uploads.id)).limit(limit);
    return rows.map((row) => ({ ...row.uploads, file: row.files }));
  }

  async function removeWhere(wanted: SQL): Promise<void> {
    for (const { id } of await db.select({ id: uploads.id }).from(uploads).where(wanted)) {
      await fileStore.remove([id]);
      await db.delete(uploads).where(eq(uploads.id, id));
    }
  }

  return {
    add: (row) => db.insert(uploads).values(row),
    get: async (id) => (await find(eq(uploads.id, id), 1))[0],
    async list({ tenantId, sessionId }, query) {
      const owned = sessionId ? eq(uploads.sessionId, sessionId) : eq(uploads.tenantId, tenantId);
      const rows = await find(and(owned, idsBefore(uploads.id, "file", query)), query.limit + 1);
      return pageOf(rows, query, (row) => row.id);
    },
    remove: (id) => removeWhere(eq(uploads.id, id)),
    removeOfTenant: (tenantId) => removeWhere(eq(uploads.tenantId, tenantId)),
    removeOfSession: (sessionId) => removeWhere(eq(uploads.sessionId, sessionId)),
  };
}
