import { isUtf8 } from "node:buffer";
import type { z } from "zod";
import { breathe } from "../base/breathe.ts";
import { invalid, LegworkError, messageOf } from "../base/errors.ts";
import { isRecord } from "../base/json.ts";
import { LARGE_BYTES } from "../base/pace.ts";
import { MB } from "../base/units.ts";
import type { Exchange } from "./env.ts";
import { tenantOf } from "./traffic.ts";

export const MAX_JSON_BYTES = 10 * MB;
/** Deeper data could overflow the stack of whatever walks it, such as a JSON Schema's compiler. */
const MAX_DEPTH = 64;
const MOST_ISSUES = 10;
const MOST_VALUES_EXPLAINED = 2000;

/** An object with more is no real request's, and each wrong key would cost an error of its own. */
const MOST_KEYS = 10_000;

export const tooLarge = (maxBytes: number): LegworkError =>
  new LegworkError("too_large", `The body is larger than ${maxBytes / MB} MB. Send less at once.`);
export const cutOff = (): LegworkError => new LegworkError("invalid_request", "The body was cut off.");

/**
 * Refuses a body by its declared length, and stops reading one that has none as soon as it is too long.
 * A large one waits for its tenant's turn, unread.
 */
export async function readBytes(c: Exchange, maxBytes: number): Promise<Uint8Array<ArrayBuffer>> {
  const { traffic, held } = c.var;
  const { raw } = c.req;
  const declared = Number(c.req.header("content-length"));
  if (declared > maxBytes) throw tooLarge(maxBytes);
  try {
    if (declared < LARGE_BYTES || !raw.body) return await raw.bytes();
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of raw.body) {
      if (size < LARGE_BYTES && size + chunk.length >= LARGE_BYTES) {
        c.env.timeout(raw, 0);
        held.use(await traffic.admitBody(tenantOf(c), raw.signal));
      }
      size += chunk.length;
      if (size > maxBytes) throw tooLarge(maxBytes);
      chunks.push(chunk);
    }
    await traffic.paceBody(tenantOf(c), size);
    return Buffer.concat(chunks);
  } catch (error) {
    throw error instanceof LegworkError ? error : cutOff();
  }
}

export const isMultipart = (c: Exchange): boolean => /^multipart\/form-data/i.test(c.req.header("content-type") ?? "");

export async function readForm(c: Exchange, maxBytes: number): Promise<FormData> {
  const headers = { "content-type": c.req.header("content-type") ?? "" };
  return new Response(await readBytes(c, maxBytes), { headers }).formData().catch((error: unknown) => {
    throw new LegworkError("invalid_request", `The body is not valid multipart/form-data: ${messageOf(error)}`);
  });
}

/** What is wrong with the shape of some JSON, whatever it is meant to be. */
function excessIn(value: unknown, depth: number): string | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (depth > MAX_DEPTH) return `It is nested more than ${MAX_DEPTH} levels deep.`;
  const children = Array.isArray(value) ? value : Object.values(value);
  if (children !== value && children.length > MOST_KEYS) return "It holds an object with more than 10,000 keys.";
  for (const child of children) {
    const excess = excessIn(child, depth + 1);
    if (excess) return excess;
  }
  return undefined;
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
  const excess = excessIn(value, 1);
  if (!excess) return value;
  const field = isRecord(value) ? Object.keys(value).find((name) => excessIn(value[name], 2)) : undefined;
  throw invalid(field?.slice(0, 100) ?? "body", excess);
}

/** The body is read as JSON whatever its Content-Type, since curl's default is a form's. */
export async function readJson(c: Exchange, maxBytes = MAX_JSON_BYTES): Promise<unknown> {
  const bytes = await readBytes(c, maxBytes);
  if (!isUtf8(bytes)) throw new LegworkError("invalid_request", "The body is not valid UTF-8. Send JSON in UTF-8.");
  await breathe();
  const value = parseJson(new TextDecoder().decode(bytes));
  await breathe();
  return value;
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

function isSmall(input: unknown): boolean {
  const values = [input];
  for (const value of values) {
    const children =
      typeof value !== "object" || value === null ? [] : Array.isArray(value) ? value : Object.values(value);
    if (values.length + children.length > MOST_VALUES_EXPLAINED) return false;
    values.push(...children);
  }
  return true;
}

/** Throws `invalid_request`, naming each wrong field. */
export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  // Only in small input is it cheap to look for more after the first wrong entry.
  const context: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: !isSmall(input) };
  const parsed = schema.safeParse(input, context);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, MOST_ISSUES).map(describeIssue);
  const message = issues.map((issue) => `${issue.field}: ${issue.message.replace(/\.?$/, ".")}`).join(" ");
  throw new LegworkError("invalid_request", message, { field: issues[0]?.field, issues });
}
