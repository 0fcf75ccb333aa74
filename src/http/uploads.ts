import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import Busboy from "@fastify/busboy";
import { invalid, LegworkError, messageOf } from "../base/errors.ts";
import { MB } from "../base/units.ts";
import type { Context } from "../runs/context.ts";
import type { Reservation } from "../runs/tenants/limits.ts";
import type { Exchange } from "./env.ts";
import { cutOff, tooLarge } from "./input.ts";
import { tenantOf } from "./traffic.ts";

/** An uploaded file on the disk. Disposing removes it, unless it has been stored. */
export interface Received extends AsyncDisposable {
  path: string;
  size: number;
  type: string;
  /** As a multipart form gives it. */
  name?: string;
  digest: string;
}

type Chunks = AsyncIterable<Uint8Array>;

/** The body as it comes, ended by an error once it is too long. */
async function* bodyOf(c: Exchange, maxBytes: number): Chunks {
  let size = 0;
  try {
    for await (const chunk of c.req.raw.body ?? []) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge(maxBytes);
      yield chunk;
    }
  } catch (error) {
    throw error instanceof LegworkError ? error : cutOff();
  }
}

async function spool(chunks: Chunks, path: string, room: Reservation): Promise<Pick<Received, "size" | "digest">> {
  const hasher = new Bun.CryptoHasher("sha256");
  let size = 0;
  async function* counted(): Chunks {
    for await (const chunk of chunks) {
      size += chunk.length;
      room.ensure(size, chunk.length);
      hasher.update(chunk);
      yield chunk;
    }
  }
  await pipeline(counted, createWriteStream(path, { mode: 0o600 }));
  return { size, digest: hasher.digest("base64url") };
}

/** Hands the form's one part `file` to `take` as it arrives. */
async function readFilePart<Taken>(
  c: Exchange,
  body: Chunks,
  take: (chunks: Chunks) => Promise<Taken>,
): Promise<Taken & { name: string; type: string }> {
  const notOne = invalid("file", "Send one file, as the part `file`.");
  const source = Readable.from(body, { objectMode: false });
  const parsed = Promise.withResolvers<void>();
  let file: { part: Readable; taken: Promise<Taken & { name: string; type: string }> } | undefined;
  const malformed = (error: unknown): void =>
    parsed.reject(
      new LegworkError("invalid_request", `The body is not valid multipart/form-data: ${messageOf(error)}`),
    );
  try {
    const form = new Busboy({ headers: { "content-type": c.req.header("content-type") ?? "" }, preservePath: true });
    form.on("file", (field, part, name = "", _encoding, type) => {
      part.on("error", malformed);
      if (field !== "file") return void part.resume();
      if (file) return parsed.reject(notOne);
      // A part with no type of its own is reported as text.
      const declared = type === "text/plain" ? "" : type;
      file = { part, taken: take(part).then((taken) => ({ ...taken, name, type: declared })) };
      file.taken.catch(parsed.reject);
    });
    source.on("error", parsed.reject).pipe(form).on("error", malformed).on("finish", parsed.resolve);
  } catch (error) {
    malformed(error);
  }
  try {
    await parsed.promise;
    if (!file) throw notOne;
    return await file.taken;
  } finally {
    source.destroy();
    file?.part.destroy();
    await file?.taken.catch(() => {});
  }
}

/** Writes an upload to the disk as it arrives, for as long as the tenant and the disk have room for it. */
export async function receiveFile(
  c: Exchange,
  { settings, limits, store }: Context,
  isForm: boolean,
): Promise<Received> {
  const maxBytes = settings.MAX_UPLOAD_MB * MB;
  const declared = Number(c.req.header("content-length") ?? 0);
  if (declared > maxBytes) throw tooLarge(maxBytes);
  await using stack = new AsyncDisposableStack();
  const room = stack.use(await limits.reserve(tenantOf(c), "upload"));
  room.ensure(declared, declared);
  const path = stack.adopt(await store.disk.newSpoolPath(), (own) => rm(own, { force: true }));
  const body = bodyOf(c, maxBytes);
  const file = isForm
    ? await readFilePart(c, body, (chunks) => spool(chunks, path, room))
    : { ...(await spool(body, path, room)), type: c.req.header("content-type")?.toLowerCase() ?? "" };
  const owned = stack.move();
  return { ...file, path, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
