import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from "node:crypto";
import { link, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LegworkError } from "../base/errors.ts";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypted JSON. The type parameter only records what is inside. */
export type Sealed<Content> = string & { readonly content?: Content };

export interface Vault {
  seal<Content>(content: Content): Sealed<Content>;
  open<Content>(sealed: Sealed<Content>): Content;
  /** A keyed digest: it cannot be forged, nor used to test guesses at the text. It outlasts a change of the secret. */
  sign(text: string): string;
  /** Likewise, but void once the secret has changed. */
  signLink(text: string): string;
}

const keyOf = (secret: string, purpose: string): Buffer =>
  Buffer.from(hkdfSync("sha256", secret, "legwork", purpose, 32));
const digestOf = (key: Buffer, text: string): string => createHmac("sha256", key).update(text).digest("base64url");

/** The key of `sign` in a database whose first secret this is. */
export const firstSigningKey = (secret: string): string => keyOf(secret, "signing").toString("base64");

function decrypt(key: Buffer, sealed: string): string | undefined {
  const bytes = Buffer.from(sealed, "base64");
  try {
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}

export const opensWith = (secret: string, sealed: string): boolean =>
  decrypt(keyOf(secret, "sealing"), sealed) !== undefined;

/** Seals under `secret`, and opens what is sealed under that or the `previous` one. */
export function createVault(secret: string, { previous = secret, signingKey = firstSigningKey(secret) } = {}): Vault {
  const [sealingKey, previousKey] = [keyOf(secret, "sealing"), keyOf(previous, "sealing")];
  const linkKey = keyOf(secret, "signing");
  return {
    seal(content) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER, sealingKey, nonce);
      const body = [cipher.update(JSON.stringify(content)), cipher.final()];
      return Buffer.concat([nonce, ...body, cipher.getAuthTag()]).toString("base64");
    },
    open(sealed) {
      const text = decrypt(sealingKey, sealed) ?? decrypt(previousKey, sealed);
      if (text !== undefined) return JSON.parse(text);
      throw new LegworkError("storage_failed", "This was encrypted with another LEGWORK_SECRET, so it cannot be read.");
    },
    sign: (text) => digestOf(Buffer.from(signingKey, "base64"), text),
    signLink: (text) => digestOf(linkKey, text),
  };
}

export const secretFileIn = (dataDir: string): string => join(dataDir, "secret");

/** The secret kept in the data folder, made at the first start. */
export async function keptSecret(dataDir: string): Promise<string> {
  const path = secretFileIn(dataDir);
  if (!(await Bun.file(path).exists())) {
    // A link appears whole and never replaces a file, so processes that start at once agree on one secret.
    const draft = `${path}.${crypto.randomUUID()}`;
    await writeFile(draft, randomBytes(32).toString("base64url"), { mode: 0o600, flush: true });
    await link(draft, path).catch(async (error: unknown) => {
      if (!(await Bun.file(path).exists())) throw error;
    });
    await rm(draft);
  }
  return (await readFile(path, "utf8")).trim();
}
