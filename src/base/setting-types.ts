import { z } from "zod";
import { parseHostPattern } from "./host-patterns.ts";
import { PRICE } from "./prices.ts";

// The kinds of value that settings have: each parses a variable's text, and says what is wrong.

export function whole(min: number, max = Number.MAX_SAFE_INTEGER): z.ZodType<number, string> {
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  const error = `must be a whole number ${range}`;
  return z.string().regex(/^\d+$/, error).transform(Number).pipe(z.number().min(min, error).max(max, error));
}

export const oneOf = <const Value extends string>(...values: [Value, ...Value[]]): z.ZodType<Value, string> =>
  z.enum(values, { error: `must be one of ${values.join(", ")}` });

export const list = (item: z.ZodType<string, string>, separator = /[\s,]+/): z.ZodType<string[], string> =>
  z
    .string()
    .transform((text) => text.split(separator).filter(Boolean))
    .pipe(z.array(item));

export const flag = z.stringbool({ error: "must be on or off" });
export const text = z.string().optional();
export const httpUrl = z.url({ protocol: /^https?$/, error: "must be an http(s) URL" }).optional();
export const hostPattern = z
  .string()
  .refine(
    (entry) => parseHostPattern(entry) !== undefined,
    "must list `host`, `*.domain` or a range such as `10.0.0.0/8`, each with or without `:port`, separated by commas",
  );
/** As with curl, the scheme may be left out. */
export const proxyUrl = z
  .string()
  .transform((url) => (url.includes("://") ? url : `http://${url}`))
  .pipe(z.url({ protocol: /^https?$/, error: "must be an http(s) proxy's URL; SOCKS is not supported" }))
  .optional();
export const clientCertificate = z.string().regex(/^[^=]+=.+$/, "must list `host=file`, separated by commas");
export const price = z
  .string()
  .regex(PRICE, "must list `model=input/output` for a million tokens, such as my-model=0.30/2.50, separated by commas");
export const promptTokens = whole(2000, 1_000_000).optional();
export const temperature = z
  .string()
  .regex(/^([01](\.\d+)?|2(\.0+)?)$/, "must be a number from 0 to 2, such as 0.6")
  .transform(Number);
export const origin = z
  .string()
  .regex(/^(\*|https?:\/\/[^/]+)$/, "must list origins such as https://app.example.com, or *");
