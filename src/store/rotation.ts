import { randomBytes } from "node:crypto";
import { rename, rm, writeFile } from "node:fs/promises";
import type { SQL } from "drizzle-orm";
import { eq, sql } from "drizzle-orm";
import { newWebhookSecret } from "../base/ids.ts";
import type { Settings } from "../base/settings.ts";
import type { AuditEntry } from "../contract/operations.ts";
import { createAuditStore } from "./audit.ts";
import type { Database, Write } from "./database.ts";
import { openDatabase, writeAll } from "./database.ts";
import type { Secrets } from "./keyring.ts";
import { findSecrets, openVault, previousSecretFileIn } from "./keyring.ts";
import { keyring } from "./tables/tenants.ts";
import { OPERATOR } from "./tenants.ts";
import { createVault, firstSigningKey, keptSecret, opensWith, secretFileIn } from "./vault.ts";

/** Every column that holds sealed values, but for the keyring's. */
const SEALED: [table: string, column: string][] = [
  ["tenants", "webhook_secret"],
  ["receipts", "answer"],
  ["sessions", "setup"],
  ["sessions", "saved"],
  ["profiles", "state"],
  ["runs", "request"],
  ["jobs", "request"],
  ["schedules", "work"],
];

/** Calls `change` for each value that does not open with the secret. One at a time, since a request may be large. */
async function forEachForeign(
  db: Database,
  secret: string,
  change: (sealed: string, place: { table: string; update(value: string | null): SQL; remove: SQL }) => SQL | undefined,
): Promise<number> {
  let changed = 0;
  for (const [table, name] of SEALED) {
    const [from, column] = [sql.identifier(table), sql.identifier(name)];
    for (const { id } of await db.all<{ id: number }>(
      sql`SELECT rowid AS id FROM ${from} WHERE ${column} IS NOT NULL`,
    )) {
      const [row] = await db.all<{ sealed: string | null }>(
        sql`SELECT ${column} AS sealed FROM ${from} WHERE rowid = ${id}`,
      );
      if (!row?.sealed || opensWith(secret, row.sealed)) continue;
      // Another machine may have replaced it since.
      const isUnchanged = sql`rowid = ${id} AND ${column} = ${row.sealed}`;
      const statement = change(row.sealed, {
        table,
        update: (value) => sql`UPDATE ${from} SET ${column} = ${value} WHERE ${isUnchanged}`,
        remove: sql`DELETE FROM ${from} WHERE ${isUnchanged}`,
      });
      if (statement) changed += (await db.run(statement)).rowsAffected;
    }
  }
  return changed;
}

function recordRotation(db: Database, details: AuditEntry["details"]): Write {
  const entry = { tenantId: OPERATOR, actor: OPERATOR, subject: "LEGWORK_SECRET", details };
  return createAuditStore(db).add({ ...entry, action: "secret.rotated" });
}

/** Seals anew what the previous secret sealed, and says how many values that were. If cut short, it can be done again. */
export async function finishRotation(db: Database, dataDir: string, { current, previous }: Secrets): Promise<number> {
  if (previous === undefined) return 0;
  const vault = createVault(current, { previous });
  const values = await forEachForeign(db, current, (sealed, { update }) =>
    opensWith(previous, sealed) ? update(vault.seal(vault.open(sealed))) : undefined,
  );
  const stale = (await db.select().from(keyring)).filter(({ sealed }) => !opensWith(current, sealed));
  const removals = stale.map(({ id }) => db.delete(keyring).where(eq(keyring.id, id)));
  if (removals.length > 0) await writeAll(db, [...removals, recordRotation(db, { values })]);
  await rm(previousSecretFileIn(dataDir), { force: true });
  return values;
}

/** For a secret that is lost. Runs, jobs and schedules stay, and say why when they cannot start. */
async function discardUnreadable(db: Database, secret: string): Promise<number> {
  const vault = createVault(secret);
  const discarded = await forEachForeign(db, secret, (_, { table, update, remove }) => {
    if (table === "tenants") return update(vault.seal(newWebhookSecret()));
    if (table === "profiles") return update(null);
    return table === "sessions" || table === "receipts" ? remove : undefined;
  });
  const signingKey = db.insert(keyring).values({ sealed: vault.seal(firstSigningKey(secret)) });
  await writeAll(db, [db.delete(keyring), signingKey, recordRotation(db, { discarded })]);
  return discarded;
}

async function writeWhole(path: string, text: string): Promise<void> {
  await writeFile(`${path}.draft`, text, { mode: 0o600, flush: true });
  await rename(`${path}.draft`, path);
}

async function replaceKeptSecret(dataDir: string, previous: string): Promise<Secrets> {
  const current = randomBytes(32).toString("base64url");
  await writeWhole(previousSecretFileIn(dataDir), previous);
  await writeWhole(secretFileIn(dataDir), current);
  return { current, previous };
}

/** Changes the secret of a server that is stopped. Says how many values were sealed anew or, with `lost`, discarded. */
export async function rotateSecret(settings: Settings, { lost = false } = {}): Promise<number> {
  const { DATA_DIR, LEGWORK_SECRET } = settings;
  const db = await openDatabase(settings);
  using _connection = { [Symbol.dispose]: () => db.$client.close() };
  if (lost) return await discardUnreadable(db, LEGWORK_SECRET ?? (await keptSecret(DATA_DIR)));

  let secrets = await findSecrets(db, settings);
  if (secrets.previous === undefined && LEGWORK_SECRET) {
    throw new Error(
      "Set LEGWORK_SECRET to the new secret and LEGWORK_PREVIOUS_SECRET to the old one, then run this again.",
    );
  }
  await openVault(db, settings, secrets);
  if (secrets.previous === undefined) {
    secrets = await replaceKeptSecret(DATA_DIR, secrets.current);
    await openVault(db, settings, secrets);
  }
  return await finishRotation(db, DATA_DIR, secrets);
}
