import { sql } from "drizzle-orm";
import type { Settings } from "../base/settings.ts";
import { blobFolderIn, createDiskBlobs } from "./blobs.ts";
import { type Database, openDatabase } from "./database.ts";
import { createEventStore, type EventStore } from "./events.ts";
import { createFileStore, createUploadStore, type FileStore, type UploadStore } from "./files.ts";
import { type Commit, createGroupCommit } from "./group-commit.ts";
import { createProfileStore, type ProfileStore } from "./profiles.ts";
import { createRunStore, type RunStore } from "./runs.ts";
import { createS3Blobs } from "./s3-blobs.ts";
import { createMessageStore, createSessionStore, type MessageStore, type SessionStore } from "./sessions.ts";
import { createReceiptStore, createTenantStore, type ReceiptStore, type TenantStore } from "./tenants.ts";
import { createUsageStore, type UsageStore } from "./usage.ts";
import { createVault, keptSecret, type Vault } from "./vault.ts";

/** All that is kept. A method that returns a `Write` does nothing until that is passed to `commit`. */
export interface Store {
  db: Database;
  vault: Vault;
  commit: Commit;
  tenants: TenantStore;
  receipts: ReceiptStore;
  sessions: SessionStore;
  messages: MessageStore;
  profiles: ProfileStore;
  runs: RunStore;
  events: EventStore;
  usage: UsageStore;
  files: FileStore;
  uploads: UploadStore;
  /** Rejects if the database does not answer. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

export async function openStore(settings: Settings): Promise<Store> {
  const db = await openDatabase(settings);
  const commit = createGroupCommit(db);
  const blobs = settings.BUCKET_NAME ? createS3Blobs(settings) : createDiskBlobs(blobFolderIn(settings.DATA_DIR));
  const files = createFileStore(db, blobs);
  return {
    db,
    vault: createVault(settings.LEGWORK_SECRET ?? (await keptSecret(settings.DATA_DIR))),
    commit,
    tenants: createTenantStore(db),
    receipts: createReceiptStore(db),
    sessions: createSessionStore(db),
    messages: createMessageStore(db),
    profiles: createProfileStore(db),
    runs: createRunStore(db),
    events: createEventStore(db),
    usage: createUsageStore(db),
    files,
    uploads: createUploadStore(db, files),
    async ping() {
      await db.run(sql`SELECT 1 FROM tenants LIMIT 1`);
    },
    async close() {
      await commit([]);
      db.$client.close();
    },
  };
}
