import { sql } from "drizzle-orm";
import { within } from "../base/deadline.ts";
import type { Settings } from "../base/settings.ts";
import type { Health } from "../contract/health.ts";
import type { AuditStore } from "./audit.ts";
import { createAuditStore } from "./audit.ts";
import { blobFolderIn, createDiskBlobs } from "./blobs.ts";
import { type Database, openDatabase } from "./database.ts";
import type { Disk } from "./disk.ts";
import { openDisk } from "./disk.ts";
import { createEventStore, type EventStore } from "./events.ts";
import { isDuplicate } from "./failures.ts";
import { createFileStore, createUploadStore, type FileStore, type UploadStore } from "./files.ts";
import { type Commit, createGroupCommit } from "./group-commit.ts";
import { findSecrets, openVault } from "./keyring.ts";
import { createPairingStore, type PairingStore } from "./pairings.ts";
import { createProfileStore, type ProfileStore } from "./profiles.ts";
import { finishRotation } from "./rotation.ts";
import { createRunStore, type RunStore } from "./runs.ts";
import { createS3Blobs } from "./s3-blobs.ts";
import { createMessageStore, createSessionStore, type MessageStore, type SessionStore } from "./sessions.ts";
import { createIdempotencyStore, createTenantStore, type IdempotencyStore, type TenantStore } from "./tenants.ts";
import { createUsageStore, type UsageStore } from "./usage.ts";
import type { Vault } from "./vault.ts";

/** Two seconds in several waits, so that one long stall of this process is not taken for a silent database. */
const ANSWER_WAIT = { times: 8, ms: 250 };
const RECENT_MS = 15_000;

/** All that is kept. A method that returns a `Write` does nothing until that is passed to `commit`. */
export interface Store {
  db: Database;
  vault: Vault;
  disk: Disk;
  audit: AuditStore;
  commit: Commit;
  tenants: TenantStore;
  idempotency: IdempotencyStore;
  sessions: SessionStore;
  messages: MessageStore;
  pairings: PairingStore;
  profiles: ProfileStore;
  runs: RunStore;
  events: EventStore;
  usage: UsageStore;
  files: FileStore;
  uploads: UploadStore;
  /** `unwritable` if it answers, but a write has just failed, as on a full disk. */
  check(): Promise<Health["database"]>;
  /** Seals anew what LEGWORK_PREVIOUS_SECRET sealed, and says how many values that were. */
  finishRotation(): Promise<number>;
  close(): Promise<void>;
}

async function hasAnswered(answer: Promise<unknown>): Promise<boolean> {
  for (let waits = 0; waits < ANSWER_WAIT.times; waits++) {
    if (await within(ANSWER_WAIT.ms, answer, () => undefined)) return true;
  }
  return false;
}

export async function openStore(settings: Settings): Promise<Store> {
  using onFailure = new DisposableStack();
  const db = onFailure.adopt(await openDatabase(settings), (opened) => opened.$client.close());
  const secrets = await findSecrets(db, settings);
  const vault = await openVault(db, settings, secrets);
  onFailure.move();
  const commitInGroup = createGroupCommit(db);
  let writeFailedAt = 0;
  const commit: Commit = (writes) =>
    commitInGroup(writes).catch((error: unknown) => {
      if (!isDuplicate(error)) writeFailedAt = Date.now();
      throw error;
    });
  const blobs = settings.BUCKET_NAME ? createS3Blobs(settings) : createDiskBlobs(blobFolderIn(settings.DATA_DIR));
  const files = createFileStore(db, blobs);
  return {
    db,
    vault,
    disk: openDisk(settings),
    audit: createAuditStore(db),
    commit,
    tenants: createTenantStore(db),
    idempotency: createIdempotencyStore(db),
    sessions: createSessionStore(db),
    messages: createMessageStore(db),
    pairings: createPairingStore(db),
    profiles: createProfileStore(db),
    runs: createRunStore(db),
    events: createEventStore(db),
    usage: createUsageStore(db),
    files,
    uploads: createUploadStore(db, files),
    async check() {
      const answer = db.run(sql`SELECT 1 FROM tenants LIMIT 1`).catch(() => undefined);
      if (!(await hasAnswered(answer))) return "failing";
      return Date.now() - writeFailedAt < RECENT_MS ? "unwritable" : "ok";
    },
    finishRotation: () => finishRotation(db, settings.DATA_DIR, secrets),
    async close() {
      await commit([]);
      db.$client.close();
    },
  };
}
