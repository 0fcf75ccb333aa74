// The program that `workbook.ts` runs: an order on its input, an answer on its output.
import { LegworkError } from "../../base/errors.ts";
import { readSheet, unreadable } from "./sheets.ts";
import type { WorkbookAnswer, WorkbookOrder } from "./workbook.ts";

const { base64, keys, sheet }: WorkbookOrder = await Bun.stdin.json();
const answer: WorkbookAnswer = await readSheet(Uint8Array.fromBase64(base64), new Set(keys), sheet).then(
  (source) => ({ source }),
  (error: unknown) => ({ failure: (error instanceof LegworkError ? error : unreadable()).toFailure() }),
);
await Bun.write(Bun.stdout, JSON.stringify(answer));
