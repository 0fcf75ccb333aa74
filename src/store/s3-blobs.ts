import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { S3Client } from "bun";
import { LegworkError, messageOf } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { type BlobStore, createDiskBlobs } from "./blobs.ts";

/** Chrome reads a chosen file only when its form is sent, so a local copy has to stay for a while. */
const COPY_LIFE_MS = 3_600_000;

function failing(error: unknown): never {
  throw new LegworkError("storage_failed", `The file store failed (${messageOf(error)}). Check BUCKET_NAME and AWS_*.`);
}

/** Newer ones may be in use: a command such as `doctor` opens the store beside a running server. */
function removeOldCopies(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const path = join(folder, name);
    const madeAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (madeAt < Date.now() - COPY_LIFE_MS) rmSync(path, { recursive: true, force: true });
  }
}

export function createS3Blobs(settings: Settings): BlobStore {
  const bucket = new S3Client({
    bucket: settings.BUCKET_NAME,
    endpoint: settings.AWS_ENDPOINT_URL_S3,
    region: settings.AWS_REGION,
    accessKeyId: settings.AWS_ACCESS_KEY_ID,
    secretAccessKey: settings.AWS_SECRET_ACCESS_KEY,
  });
  const folder = join(settings.DATA_DIR, "copies");
  removeOldCopies(folder);
  const copies = createDiskBlobs(folder);
  /** The name is left out, since S3 servers differ on which characters a key may hold. */
  const objectOf = (key: string): Bun.S3File => bucket.file(`files/${key.slice(0, key.indexOf("/"))}`);

  return {
    async put(key, content) {
      await objectOf(key).write(content).catch(failing);
    },
    async take(key, path) {
      await objectOf(key).write(Bun.file(path)).catch(failing);
    },
    async read(key) {
      const object = objectOf(key);
      return (await object.exists().catch(failing)) ? object.stream() : undefined;
    },
    async localPath(key) {
      const copy = `${crypto.randomUUID()}${key.slice(key.indexOf("/"))}`;
      await copies.put(copy, objectOf(key)).catch(failing);
      setTimeout(() => copies.remove(copy).catch(() => {}), COPY_LIFE_MS).unref();
      return copies.localPath(copy);
    },
    remove: (key) => objectOf(key).delete().catch(failing),
  };
}
