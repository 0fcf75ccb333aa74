import { isUtf8 } from "node:buffer";
import type { z } from "zod";
import { LegworkError, messageOf } from "../base/errors.ts";
import { MB } from "../base/units.ts";
import type { Exchange } from "./env.ts";

export const MAX_JSON_BYTES = 10 * MB;
/** Deeper data could overflow the stack of whatever walks it, such as a JSON Schema's compiler. */
const MAX_DEPTH = 64;
const MOST_ISSUES = 10;

/** Refuses a body by its declared length, and stops reading one that has none as soon as it is too long. */
export async function readBytes(c: Exchange, maxBytes: number): Promise<Uint8Array<ArrayBuffer>> {
  const tooLarge = (): LegworkError =>
    new LegworkError("too_large", `The body is larger than ${maxBytes / MB} MB. Send less at once.`);
  const declared = c.req.header("content-length");
  if (Number(declared) > maxBytes) throw tooLarge();
  try {
    if (declared || !c.req.raw.body) return await c.req.raw.bytes();
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of c.req.raw.body) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge();
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw error instanceof LegworkError ? error : new LegworkError("invalid_request", "The body was cut off.");
  }
}

export const isMultipart = (c: Exchange): boolean => /^multipart\/form-data/i.test(c.req.header("content-type") ?? "");

export async function readForm(c: Exchange, maxBytes: number): Promise<FormData> {
  const headers = { "content-type": c.req.header("content-type") ?? "" };
  return new Response(await readBytes(c, maxBytes), { headers }).formData().catch((error: unknown) => {
    throw new LegworkError("invalid_request", `The body is not valid multipart/form-data: ${messageOf(error)}`);
  });
}

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((child) => isTooDeep(child, depth + 1));
}

/** No text counts as an empty object. */
export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = text.trim() ? JSON.parse(text) : {};
  } catch (error) {
    // The parser quotes what it stumbled on, which may be a secret.
    const cause = messageOf(error).replace(/ ".*/s, "");
    throw new LegworkError("invalid_request", `The body is not valid JSON (${cause}). Check its quotes and commas.`);
  }
  if (!isTooDeep(value, 1)) return value;
  const field = Object.entries(value ?? {}).find(([, child]) => isTooDeep(child, 2))?.[0];
  throw new LegworkError("invalid_request", `${field}: It is nested more than ${MAX_DEPTH} levels deep.`, { field });
}

/** The body is read as JSON whatever its Content-Type, since curl's default is a form's. */
export async function readJson(c: Exchange, maxBytes = MAX_JSON_BYTES): Promise<unknown> {
  const bytes = await readBytes(c, maxBytes);
  if (!isUtf8(bytes)) throw new LegworkError("invalid_request", "The body is not valid UTF-8. Send JSON in UTF-8.");
  return parseJson(new TextDecoder().decode(bytes));
}

function describeIssue(issue: z.core.$ZodIssue): { field: string; message: string } {
  const isUnknown = issue.code === "unrecognized_keys";
  const path = [...issue.path, ...(isUnknown ? issue.keys.slice(0, 1) : [])];
  const field = path
    .map((part) => (typeof part === "number" ? `[${part}]` : `.${String(part).slice(0, 100)}`))
    .join("");
  const message = isUnknown ? "There is no such field. See /docs for those there are." : issue.message;
  return { field: field.replace(/^\./, "") || "body", message };
}

/** Throws `invalid_request`, naming each wrong field. */
export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, MOST_ISSUES).map(describeIssue);
  const message = issues.map((issue) => `${issue.field}: ${issue.message.replace(/\.?$/, ".")}`).join(" ");
  throw new LegworkError("invalid_request", message, { field: issues[0]?.field, issues });
}
