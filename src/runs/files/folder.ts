import type { Redactor } from "../../base/redactor.ts";
import { createTurns } from "../../base/turns.ts";
import type { FileBox } from "../../browser/types.ts";
import type { FileInfo } from "../../contract/actions.ts";
import { filePath } from "../../contract/paths.ts";
import type { Write } from "../../store/database.ts";
import type { Spooled, StoredFile } from "../../store/files.ts";
import type { Store } from "../../store/store.ts";
import type { Context } from "../context.ts";
import { numberedName, safeFileName } from "./file-names.ts";

const MOST_NAMES = 1000;
const UNKNOWN_TYPE = "application/octet-stream";

/** The declared type if it says anything, else the one that the name suggests. */
function typeOf(name: string, content: Blob | Spooled): string {
  const declared = content.type.match(/^[\w.+-]+\/[\w.+-]+/)?.[0];
  // The second is what curl declares for any body.
  const isVague = !declared || [UNKNOWN_TYPE, "application/x-www-form-urlencoded"].includes(declared);
  return isVague ? Bun.file(name).type.replace(/;.*/, "") : declared;
}

export const keepFile = (store: Store, tenantId: string, name: string, content: Blob | Spooled): Promise<StoredFile> =>
  store.files.keep({ tenantId, name, type: typeOf(name, content) }, content);

export function describeFile(ownerId: string, { name, size, type }: Omit<FileInfo, "url">): FileInfo {
  return { name, size, type, url: filePath(ownerId, name) };
}

/** The files of one session, or of a run that has none. */
export class Folder implements FileBox {
  readonly #takeTurn = createTurns();

  readonly ownerId: string;
  readonly tenantId: string;
  private readonly store: Store;

  constructor(
    private readonly context: Context,
    owner: { id: string; tenantId: string },
    private readonly redactor: Redactor,
  ) {
    this.store = context.store;
    this.ownerId = owner.id;
    this.tenantId = owner.tenantId;
  }

  /** Stores what a page or a run has made, if the tenant and the disk have room. Nothing lists it yet. */
  async keep(name: string, content: Blob): Promise<StoredFile> {
    using room = await this.context.limits.reserve(this.tenantId, "saved");
    room.ensure(content.size, content.size);
    return await keepFile(this.store, this.tenantId, name, content);
  }

  async save(name: string, content: Blob): Promise<FileInfo> {
    return describeFile(this.ownerId, await this.add(name, content));
  }

  /** Stores the bytes under a safe name that is still free, and commits what `alongside` gives with them. */
  add(wanted: string, content: Blob, alongside?: (file: StoredFile) => Write[]): Promise<StoredFile> {
    return this.#takeTurn(async () => {
      const name = safeFileName(this.redactor.text(wanted));
      let number = 1;
      while (await this.store.files.get(this.ownerId, numberedName(name, number))) number++;
      const file = await this.keep(numberedName(name, number), content);
      await this.#list(file, alongside?.(file));
      return file;
    });
  }

  /** Lists stored bytes here, in place of any file of that name. */
  put(file: StoredFile, alongside?: Write[]): Promise<void> {
    return this.#takeTurn(async () => {
      const replaced = await this.store.files.get(this.ownerId, file.name);
      await this.#list(file, alongside);
      if (replaced) await this.store.files.discardUnlisted([replaced]);
    });
  }

  remove(name: string): Promise<void> {
    return this.#takeTurn(async () => {
      const file = await this.store.files.get(this.ownerId, name);
      if (!file) return;
      await this.store.commit([this.store.files.unlink(this.ownerId, name)]);
      await this.store.files.discardUnlisted([file]);
    });
  }

  async pathOf(name: string): Promise<string | undefined> {
    const file = await this.store.files.get(this.ownerId, name);
    return file && this.store.files.blobs.localPath(file.blob);
  }

  async names(): Promise<string[]> {
    return (await this.store.files.list(this.ownerId, { limit: MOST_NAMES })).data.map((file) => file.name);
  }

  async #list(file: StoredFile, alongside: Write[] = []): Promise<void> {
    try {
      await this.store.commit([this.store.files.link(this.ownerId, file), ...alongside]);
    } catch (error) {
      await this.store.files.discardUnlisted([file]);
      throw error;
    }
  }
}
