import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";

/** The bytes of files. A key is `<id>/<safe name>`, and its content never changes. */
export interface BlobStore {
  put(key: string, content: Blob): Promise<void>;
  /** Likewise for a file in DATA_DIR, which may be gone afterwards. */
  take(key: string, path: string): Promise<void>;
  /** Undefined if the bytes are gone. */
  read(key: string): Promise<Blob | ReadableStream<Uint8Array> | undefined>;
  /** A path on this machine that ends in the file's name. */
  localPath(key: string): Promise<string>;
  remove(key: string): Promise<void>;
}

export const blobFolderIn = (dataDir: string): string => join(dataDir, "files");

export function createDiskBlobs(folder: string): BlobStore {
  const remove = (key: string): Promise<void> => rm(dirname(join(folder, key)), { recursive: true, force: true });
  return {
    async put(key, content) {
      const path = join(folder, key);
      try {
        await mkdir(dirname(path), { recursive: true });
        await Bun.write(path, content);
      } catch (error) {
        await remove(key);
        throw error;
      }
    },
    async take(key, path) {
      await mkdir(dirname(join(folder, key)), { recursive: true });
      await rename(path, join(folder, key));
    },
    async read(key) {
      const file = Bun.file(join(folder, key));
      return (await file.exists()) ? file : undefined;
    },
    localPath: async (key) => join(folder, key),
    remove,
  };
}
