export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A number, or text that is not blank. */
export type Leaf = string | number;

export const isLeaf = (value: unknown): value is Leaf =>
  typeof value === "number" || (typeof value === "string" && value.trim() !== "");

export function leavesOf(data: unknown): Leaf[] {
  return isLeaf(data) ? [data] : typeof data === "object" && data !== null ? Object.values(data).flatMap(leavesOf) : [];
}
