import { decodeText } from "./decode.ts";
import { readJson } from "./json.ts";
import { readSeparated } from "./separated.ts";
import { badItems, type Source } from "./source.ts";

/** The fence that comes along when data is copied from a chat, and a comment on top. Their line breaks stay. */
const WRAPPING = /^\s*?(```\w*|\/\/.*)|(?<=[\r\n])```\s*$/g;
const JSON_START = /^\s*(\{\s*["'}]|\[\s*([{["\]]|$))/;

/** Reads CSV, JSON and their relatives. `keys` are those of the task's names. */
export function readText(bytes: Uint8Array, keys: Set<string>, encoding?: string): Source {
  const { text: whole, ...reading } = decodeText(bytes, encoding);
  const text = whole.replace(WRAPPING, "");
  if (/^\s*<(\?xml|!doctype|html|table)\b/i.test(text)) throw badItems("The file is HTML or XML. Save it as CSV.");
  return { ...reading, items: JSON_START.test(text) ? readJson(text) : readSeparated(text, keys) };
}
