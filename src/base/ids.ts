import { randomBytes } from "node:crypto";

/** An id such as `run_0193…`. Ids sort by the time they were made, so they also serve as cursors. */
export function newId(prefix: string): string {
  return `${prefix}_${Bun.randomUUIDv7().replaceAll("-", "")}`;
}

/** An unguessable credential: `lwk` for an API key, `lwt` for a session's token, `lwx` for an extension's. */
export function newCredential(prefix: "lwk" | "lwt" | "lwx"): string {
  return `${prefix}_${randomBytes(32).toString("base64url")}`;
}

export function sha256(content: string | Uint8Array): string {
  return Bun.CryptoHasher.hash("sha256", content, "base64url");
}

export const newWebhookSecret = (): string => `whsec_${randomBytes(32).toString("base64")}`;
