import { isRecord, parseJson } from "../base/json.ts";

/** The marks between the items of a list that is written as text, the surest first. */
const SEPARATORS = ["\n", ";", "|", "、", "，", ","];

export type Item = Record<string, string>;

/** The mark by which a value may be a list. JSON needs none. */
export function separatorIn(value: string): string | undefined {
  return Array.isArray(parseJson(value)) ? "" : SEPARATORS.find((mark) => value.trim().includes(mark));
}

/** A list's items. One that is a record has its own fields, and any other has the one field "". */
export function itemsIn(value: string, separator: string): Item[] {
  const json = parseJson(value);
  const pieces: unknown[] = Array.isArray(json) ? json : value.split(separator || (separatorIn(value) ?? "\n"));
  const asItem = (piece: unknown): Item =>
    isRecord(piece)
      ? Object.fromEntries(Object.entries(piece).map(([field, each]) => [field, String(each)]))
      : { "": String(piece).trim() };
  return pieces.map(asItem).filter((item) => Object.values(item).some(Boolean));
}

/** An item such as "2 x Bolts", taken apart by a form such as "{{1}} x {{2}}". Undefined if it is not of that form. */
export function partsOf(text: string, form: string): Item | undefined {
  const [start = "", ...rest] = form.split(/\{\{(\d+)\}\}/);
  if (!text.startsWith(start)) return undefined;
  const parts: Item = {};
  let left = text.slice(start.length);
  for (let at = 0; at < rest.length; at += 2) {
    const [name = "", glue = ""] = rest.slice(at, at + 2);
    const end = glue === "" ? left.length : left.indexOf(glue);
    // Glue that occurs twice could part the item in two ways.
    if (end <= 0 || (glue !== "" && left.split(glue).length > form.split(glue).length)) return undefined;
    parts[name] = left.slice(0, end).trim();
    left = left.slice(end + glue.length);
  }
  return left === "" ? parts : undefined;
}

/** The vars that stand for an item in the steps of its loop: `{{line}}`, or `{{line.qty}}`. */
export function varsOfItem(as: string, item: Item, form?: string): Map<string, string> | undefined {
  const fields = form === undefined ? item : partsOf(item[""] ?? "", form);
  return fields && new Map(Object.entries(fields).map(([field, value]) => [field ? `${as}.${field}` : as, value]));
}
