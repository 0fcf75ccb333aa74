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
  /** A keyed digest: it cannot be forged, nor used to test guesses at the text. */
  sign(text: string): string;
}

export function createVault(secret: string): Vault {
  const keyFor = (purpose: string): Buffer => Buffer.from(hkdfSync("sha256", secret, "legwork", purpose, 32));
  const sealingKey = keyFor("sealing");
  const signingKey = keyFor("signing");
  return {
    seal(content) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER, sealingKey, nonce);
      const body = [cipher.update(JSON.stringify(content)), cipher.final()];
      return Buffer.concat([nonce, ...body, cipher.getAuthTag()]).toString("base64");
    },
    open(sealed) {
      const bytes = Buffer.from(sealed, "base64");
      try {
        const decipher = createDecipheriv(CIPHER, sealingKey, bytes.subarray(0, NONCE_BYTES));
        decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
        const body = [decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()];
        return JSON.parse(Buffer.concat(body).toString());
      } catch {
        const advice = "Start the server with the secret that it had then.";
        throw new LegworkError("storage_failed", `Stored data was encrypted with another LEGWORK_SECRET. ${advice}`);
      }
    },
    sign: (text) => createHmac("sha256", signingKey).update(text).digest("base64url"),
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
