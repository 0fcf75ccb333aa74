export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A number, or text that is not blank. */
export type Leaf = string | number;

export const isLeaf = (value: unknown): value is Leaf =>
  typeof value === "number" || (typeof value === "string" && value.trim() !== "");

export function leavesOf(data: unknown): Leaf[] {
  if (isLeaf(data)) return [data];
  return typeof data === "object" && data !== null ? Object.values(data).flatMap(leavesOf) : [];
}

/** Undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The JSON in a text: all of it, or else that of each line, as streams and sockets send it after a short prefix. */
export function documentsIn(text: string): unknown[] {
  const whole = parseJson(text);
  if (whole !== undefined) return [whole];
  const lines = text.split("\n", 100).map((line) => line.replace(/^[\w:]{0,10} ?(?=[[{])/, ""));
  return lines.filter((line) => /^[[{]/.test(line)).flatMap((line) => [parseJson(line)].filter(Boolean));
}
