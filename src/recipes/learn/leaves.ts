export type Leaf = string | number;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isLeaf = (value: unknown): value is Leaf =>
  typeof value === "number" || (typeof value === "string" && value.trim() !== "");

export function leavesIn(data: unknown): Leaf[] {
  return isLeaf(data) ? [data] : typeof data === "object" && data !== null ? Object.values(data).flatMap(leavesIn) : [];
}
