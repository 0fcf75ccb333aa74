import { unguarded } from "../../base/csv.ts";
import { OWN_COLUMNS } from "../export.ts";
import { decodeText } from "./decode.ts";
import { readJson } from "./json.ts";
import { badItems, type SourceItem } from "./source.ts";
import { readTable } from "./table.ts";

/** The fence that comes along when data is copied from a chat, and a comment on top. Their line breaks stay. */
const WRAPPING = /^\s*?(```\w*|\/\/.*)|(?<=[\r\n])```\s*$/g;
const JSON_START = /^\s*(\{\s*["'}]|\[\s*([{["\]]|$))/;

/** A row of a job's results, fed back in, is the item that it was, with whatever of its outcome the task names. */
function unlessResult(item: SourceItem, wanted: string[]): SourceItem {
  if (!OWN_COLUMNS.every((name) => Object.hasOwn(item.vars, name))) return item;
  const isOutcome = (name: string): boolean => OWN_COLUMNS.includes(name) || name.startsWith("result.");
  const kept = Object.entries(item.vars)
    .filter(([name]) => !isOutcome(name) || (wanted.includes(name) && !Object.hasOwn(item.vars, `vars.${name}`)))
    .map(([name, cell]) => [name.replace(/^vars\./, ""), unguarded(String(cell))]);
  return { ...item, vars: Object.fromEntries(kept) };
}

/** Goes by what a file holds, since its name and type are often wrong. `wanted` are the names that the task uses. */
export function readItemFile(bytes: Uint8Array, wanted: string[]): SourceItem[] {
  const text = decodeText(bytes).replace(WRAPPING, "");
  if (/^\s*<(\?xml|!doctype|html|table)\b/i.test(text)) throw badItems("The file is HTML or XML. Save it as CSV.");
  return JSON_START.test(text) ? readJson(text) : readTable(text, wanted).map((item) => unlessResult(item, wanted));
}
