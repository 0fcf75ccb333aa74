// The program that `read-apart.ts` runs: a request on its input, an answer on its output.
import { LegworkError } from "../../base/errors.ts";
import { MAX_ITEMS } from "../../contract/jobs.ts";
import type { ReadAnswer, ReadRequest } from "./read-apart.ts";
import { readSheet, unreadable } from "./sheets.ts";
import { badItems, type Source } from "./source.ts";
import { readText } from "./text.ts";

async function read({ base64, isWorkbook, keys, sheet, encoding }: ReadRequest): Promise<Source> {
  const bytes = Uint8Array.fromBase64(base64);
  const source = isWorkbook ? await readSheet(bytes, new Set(keys), sheet) : readText(bytes, new Set(keys), encoding);
  const count = source.items.length;
  if (count > MAX_ITEMS) throw badItems(`A job takes ${MAX_ITEMS} items at most, and these are ${count}.`);
  return source;
}

const answer: ReadAnswer = await read(await Bun.stdin.json()).then(
  (source) => ({ source }),
  (error: unknown) => ({ failure: (error instanceof LegworkError ? error : unreadable()).toFailure() }),
);
await Bun.write(Bun.stdout, JSON.stringify(answer));
