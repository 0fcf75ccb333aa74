import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { eq } from "drizzle-orm";
import type { Settings } from "../base/settings.ts";
import type { Database } from "./database.ts";
import { keyring, tenants } from "./tables/tenants.ts";
import { OPERATOR } from "./tenants.ts";
import type { Vault } from "./vault.ts";
import { createVault, firstSigningKey, keptSecret, opensWith, secretFileIn } from "./vault.ts";

/** Holds the kept secret's predecessor while `rotate-secret` is at work, so that a crash loses nothing. */
export const previousSecretFileIn = (dataDir: string): string => `${secretFileIn(dataDir)}.previous`;

export interface Secrets {
  current: string;
  previous?: string;
}

const readIfThere = async (path: string): Promise<string | undefined> =>
  existsSync(path) ? (await readFile(path, "utf8")).trim() : undefined;

/** One value for each secret that the data needs. A database from before the keyring has only its operator's. */
async function samplesIn(db: Database): Promise<string[]> {
  const rows = await db.select({ sealed: keyring.sealed }).from(keyring);
  if (rows.length > 0) return rows.map(({ sealed }) => sealed);
  return (await db.select().from(tenants).where(eq(tenants.id, OPERATOR))).map((row) => row.webhookSecret);
}

function wrongSecret({ LEGWORK_SECRET, DATA_DIR }: Settings, isMidway: boolean): Error {
  const cause = LEGWORK_SECRET
    ? "LEGWORK_SECRET is not the secret that this database was encrypted with."
    : `LEGWORK_SECRET is not set, and ${secretFileIn(DATA_DIR)} does not hold the secret that this database was encrypted with.`;
  const advice = isMidway
    ? "A change of the secret was cut short: set LEGWORK_SECRET to the new one, and LEGWORK_PREVIOUS_SECRET to the old."
    : "Nothing was changed. Give the right one, or see `legwork rotate-secret --help` if it is to change or is lost.";
  return new Error(`${cause} ${advice}`);
}

/** The secrets as the settings and the data folder give them. A new one is made only for a database that has none. */
export async function findSecrets(db: Database, settings: Settings): Promise<Secrets> {
  const { DATA_DIR } = settings;
  const given = settings.LEGWORK_SECRET ?? (await readIfThere(secretFileIn(DATA_DIR)));
  const previous = settings.LEGWORK_PREVIOUS_SECRET ?? (await readIfThere(previousSecretFileIn(DATA_DIR)));
  // Another process may have made both the file and the samples since the look above.
  const isMissing = !given && !previous && (await samplesIn(db)).length > 0 && !existsSync(secretFileIn(DATA_DIR));
  if (isMissing) throw wrongSecret(settings, false);
  return { current: given ?? (await keptSecret(DATA_DIR)), previous };
}

/** Throws, before anything is read or sealed, unless the secrets open all that is stored. */
export async function openVault(
  db: Database,
  settings: Settings,
  { current, previous = current }: Secrets,
): Promise<Vault> {
  async function checkedSamples(): Promise<string[]> {
    const samples = await samplesIn(db);
    if (samples.every((sample) => opensWith(current, sample) || opensWith(previous, sample))) return samples;
    throw wrongSecret(settings, samples.length > 1);
  }

  const both = createVault(current, { previous });
  if ((await db.$count(keyring)) === 0) {
    const [sample] = await checkedSamples();
    const first = sample && !opensWith(current, sample) ? previous : current;
    // Of two processes that start at once the first decides, and the check below holds the other to that.
    await db
      .insert(keyring)
      .values({ id: 1, sealed: createVault(first).seal(firstSigningKey(first)) })
      .onConflictDoNothing();
  }
  const samples = await checkedSamples();
  const signingKey = both.open<string>(samples[0] ?? "");
  if (!samples.some((sample) => opensWith(current, sample)))
    await db.insert(keyring).values({ sealed: both.seal(signingKey) });
  return createVault(current, { previous, signingKey });
}
