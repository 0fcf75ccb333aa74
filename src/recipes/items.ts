import { isRecord, parseJson } from "../base/json.ts";

/** The marks between the items of a list that is written as text, the surest first. */
const SEPARATORS = ["\n", ";", "|", "、", "，", ","];

export type ListItem = Record<string, string>;

/** The separator of the list that a value holds: "" for a JSON array, undefined for no list. */
export function separatorIn(value: string): string | undefined {
  return Array.isArray(parseJson(value)) ? "" : SEPARATORS.find((mark) => value.trim().includes(mark));
}

/** A list's items. A JSON object keeps its fields; any other item has one field, named "". */
export function itemsIn(value: string, separator: string): ListItem[] {
  const json = parseJson(value);
  const pieces: unknown[] = Array.isArray(json) ? json : value.split(separator || (separatorIn(value) ?? "\n"));
  const asItem = (piece: unknown): ListItem =>
    isRecord(piece)
      ? Object.fromEntries(Object.entries(piece).map(([field, each]) => [field, String(each)]))
      : { "": String(piece).trim() };
  return pieces.map(asItem).filter((item) => Object.values(item).some(Boolean));
}

/** Takes "2 x Bolts" apart by a form such as "{{1}} x {{2}}". Undefined if it does not fit. */
export function partsOf(text: string, form: string): ListItem | undefined {
  const [start = "", ...rest] = form.split(/\{\{(\d+)\}\}/);
  if (!text.startsWith(start)) return undefined;
  const parts: ListItem = {};
  let left = text.slice(start.length);
  for (let at = 0; at < rest.length; at += 2) {
    const [name = "", glue = ""] = rest.slice(at, at + 2);
    const end = glue === "" ? left.length : left.indexOf(glue);
    // A separator that occurs more often than in the form could split the item in two ways.
    const isAmbiguous = glue !== "" && left.split(glue).length > form.split(glue).length;
    if (end <= 0 || isAmbiguous) return undefined;
    parts[name] = left.slice(0, end).trim();
    left = left.slice(end + glue.length);
  }
  return left === "" ? parts : undefined;
}

/** The vars that stand for an item in the steps of its loop: `{{line}}`, or `{{line.qty}}`. */
export function varsOfItem(as: string, item: ListItem, form?: string): Map<string, string> | undefined {
  const fields = form === undefined ? item : partsOf(item[""] ?? "", form);
  return fields && new Map(Object.entries(fields).map(([field, value]) => [field ? `${as}.${field}` : as, value]));
}
