import { LegworkError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import type { FileInfo } from "../../contract/actions.ts";
import type { Upload } from "../../contract/files.ts";
import { mapPage, type Page, type PageQuery } from "../../contract/lists.ts";
import type { Spooled, StoredFile, UploadRow } from "../../store/files.ts";
import type { Context } from "../context.ts";
import type { SaveAnswer } from "../tenants/idempotency.ts";
import { notFound, owned, type Principal } from "../tenants/principal.ts";
import { safeFileName } from "./file-names.ts";
import { describeFile, type Folder, keepFile } from "./folder.ts";

export type OpenedFile = Omit<FileInfo, "url"> & { content: Blob | ReadableStream<Uint8Array> };

/** Methods that take an `ownerId` or a folder leave it to the caller to check whose that is. */
export interface Files {
  upload(principal: Principal, name: string, content: Spooled, saveAnswer?: SaveAnswer<Upload>): Promise<Upload>;
  getUpload(principal: Principal, id: string): Promise<Upload>;
  /** Where an upload lies on this machine. Undefined if there is no such upload. */
  pathOfUpload(principal: Principal, id: string): Promise<string | undefined>;
  listUploads(principal: Principal, query: PageQuery): Promise<Page<Upload>>;
  removeUpload(principal: Principal, id: string): Promise<void>;
  put(folder: Folder, name: string, content: Spooled): Promise<FileInfo>;
  open(ownerId: string, name: string): Promise<OpenedFile>;
  list(ownerId: string, query: PageQuery): Promise<Page<FileInfo>>;
}

function describeUpload({ id, createdAt, file }: UploadRow & { file: StoredFile }): Upload {
  return { id, ...describeFile(id, file), createdAt: new Date(createdAt).toISOString() };
}

export function createFiles({ store }: Context): Files {
  async function getUpload(principal: Principal, id: string): Promise<Upload> {
    return describeUpload(owned(principal, await store.uploads.get(id), "file", id));
  }

  return {
    async upload({ tenantId, sessionId }, name, content, saveAnswer) {
      const file = await keepFile(store, tenantId, safeFileName(name), content);
      const row = { id: newId("file"), tenantId, sessionId: sessionId ?? null, createdAt: Date.now() };
      const upload = describeUpload({ ...row, file });
      try {
        await store.commit([store.uploads.add(row), store.files.link(row.id, file), ...(saveAnswer?.(upload) ?? [])]);
        return upload;
      } catch (error) {
        await store.files.discardUnlisted([file]);
        throw error;
      }
    },
    getUpload,
    async pathOfUpload(principal, id) {
      const upload = await store.uploads.get(id);
      return upload && store.files.blobs.localPath(owned(principal, upload, "file", id).file.blob);
    },
    listUploads: async (principal, query) => mapPage(await store.uploads.list(principal, query), describeUpload),
    async removeUpload(principal, id) {
      await getUpload(principal, id);
      await store.disk.makeRoomToDelete();
      await store.uploads.remove(id);
    },
    async put(folder, name, content) {
      const safe = safeFileName(name);
      if (safe !== name) {
        throw new LegworkError("invalid_request", `name: Give a plain file name, such as "${safe}".`, {
          field: "name",
        });
      }
      const file = await keepFile(store, folder.tenantId, name, content);
      await folder.put(file);
      return describeFile(folder.ownerId, file);
    },
    async open(ownerId, name) {
      const file = await store.files.get(ownerId, name);
      const content = file && (await store.files.blobs.read(file.blob));
      if (!file || !content) throw notFound("file", name);
      return { name, size: file.size, type: file.type, content };
    },
    list: async (ownerId, query) =>
      mapPage(await store.files.list(ownerId, query), (file) => describeFile(ownerId, file)),
  };
}
