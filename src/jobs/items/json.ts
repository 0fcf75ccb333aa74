import { messageOf } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import { ARRIVED_COLUMN, varColumn } from "../export.ts";
import { badItems, type SourceItem } from "./source.ts";

/** Numbers keep their spelling, so that 1.50 and a 20-digit id are typed as they were written. */
function parseAsText(text: string): unknown {
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) => {
    if (value === null) return "";
    return typeof value === "object" || typeof value === "string" ? value : (context?.source ?? String(value));
  });
}

/** An item of a job's results is laid out as in their CSV. */
function flattened(value: unknown): unknown {
  if (!isRecord(value) || !isRecord(value.vars) || !("status" in value && "runId" in value)) return value;
  const { vars, index, status, committed, runId, arrived = "" } = value;
  const own = Object.entries(vars).map(([name, cell]) => [varColumn(name), cell]);
  return { ...Object.fromEntries(own), index, status, committed, runId, [ARRIVED_COLUMN]: arrived };
}

function itemOf(given: unknown, place: string, row: number): SourceItem {
  const value = flattened(given);
  if (!isRecord(value)) throw badItems(`${place} is not an object of vars, such as {"name": "Ana"}.`);
  const entries = Object.entries(value).map(([name, cell]): [string, string] => {
    if (typeof cell !== "string") throw badItems(`${place} has a list or an object in "${name}". Give text there.`);
    return [name, cell];
  });
  return { place, row, vars: Object.fromEntries(entries) };
}

/** A list, an object that wraps one list of objects, or one item alone. */
function listIn(document: unknown): unknown[] {
  if (Array.isArray(document)) return document;
  const lists = Object.values(document ?? {}).filter((value) => Array.isArray(value) && value.every(isRecord));
  return lists.length === 1 ? lists.flat() : [document];
}

function readLines(text: string): SourceItem[] {
  return text.split(/\r\n?|\n/).flatMap((line, at) => {
    if (!line.trim()) return [];
    let value: unknown;
    try {
      value = parseAsText(line);
    } catch (error) {
      throw badItems(`Line ${at + 1} is not valid JSON (${messageOf(error)}).`);
    }
    return [itemOf(value, `Line ${at + 1}`, at + 1)];
  });
}

/** Reads JSON or JSON Lines. */
export function readJson(text: string): SourceItem[] {
  let document: unknown;
  try {
    document = parseAsText(text);
  } catch (error) {
    if (/^\s*\{[^\r\n]/.test(text)) return readLines(text);
    throw badItems(`The file is not valid JSON (${messageOf(error)}).`);
  }
  return listIn(document).map((value, at) => itemOf(value, `Item ${at + 1}`, at + 1));
}
