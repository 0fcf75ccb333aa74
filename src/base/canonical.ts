import { isRecord } from "./json.ts";

/** JSON whose text does not depend on the order of keys. */
export function canonical(data: unknown): string {
  const sorted = (_: string, part: unknown): unknown =>
    isRecord(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  return JSON.stringify(data ?? null, sorted);
}
