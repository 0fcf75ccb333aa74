import type { Vars } from "../contract/runs.ts";

const PLACEHOLDER = /\{\{([^{}\n]{1,210})\}\}/g;
/** Other text in double braces, such as a wiki's `{{wiki:logo.png}}`, is a placeholder only if a var has that name. */
const PLAIN_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_ .-]*$/u;

export type Lookup = (name: string) => string | undefined;

/** Every name that stands in double braces. */
export function namesIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name = ""]) => name.trim());
}

export function missingNames(text: string, has: (name: string) => boolean): string[] {
  return [...new Set(namesIn(text))].filter((name) => PLAIN_NAME.test(name) && !has(name));
}

/** One pass, so a value is never expanded in turn. Unknown names stay as they are. */
export function substitute(text: string, lookup: Lookup): string {
  return text.replace(PLACEHOLDER, (placeholder, name: string) => lookup(name.trim()) ?? placeholder);
}

/** A value that stands in a path or a query is encoded; one that makes up the site's address is not. */
export function substituteInUrl(url: string, lookup: Lookup): string {
  return url.replace(PLACEHOLDER, (placeholder, name: string, offset: number) => {
    const value = lookup(name.trim());
    if (value === undefined) return placeholder;
    const before = url.slice(0, offset).replace(/^\w+:\/\//, "");
    const encoded = encodeURIComponent(value.toWellFormed());
    if (/[?#]/.test(before)) return encoded;
    return before.includes("/") ? encoded.replaceAll("%2F", "/") : value;
  });
}

/** A copy of JSON data with every string replaced. `key` is the property that holds the string or its list. */
export function mapStrings<Data>(data: Data, change: (text: string, key: string) => string): Data {
  const mapped = (value: unknown, key: string): unknown => {
    if (typeof value === "string") return change(value, key);
    if (Array.isArray(value)) return value.map((item) => mapped(item, key));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, mapped(each, name)]));
  };
  // Strings become strings, so the type is kept.
  return mapped(data, "") as Data;
}

/** Every string in some JSON data. */
export function stringsIn(data: unknown): string[] {
  if (typeof data === "string") return [data];
  return typeof data === "object" && data !== null ? Object.values(data).flatMap(stringsIn) : [];
}

export function builtInVars(now: Date, timeZone?: string): Record<string, string> {
  const today = now.toLocaleDateString("en-CA", { timeZone });
  const [year = 0, month = 0] = today.split("-").map(Number);
  const day = (monthIndex: number, date: number): string =>
    new Date(Date.UTC(year, monthIndex, date)).toISOString().slice(0, 10);
  return { today, "lastMonth.start": day(month - 2, 1), "lastMonth.end": day(month - 1, 0) };
}

/** The run's vars over the built-in ones, as text. */
export function allVars(vars: Vars = {}, timeZone?: string): Map<string, string> {
  const entries = Object.entries({ ...builtInVars(new Date(), timeZone), ...vars });
  return new Map(entries.map(([name, value]) => [name, Array.isArray(value) ? JSON.stringify(value) : String(value)]));
}

/** Each value of some vars as text, and of a list each item's. */
export function valuesOf(vars: unknown = {}): string[] {
  return typeof vars === "object" && vars !== null ? Object.values(vars).flatMap(valuesOf) : [String(vars)];
}
