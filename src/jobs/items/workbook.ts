import { join } from "node:path";
import { LegworkError } from "../../base/errors.ts";
import { createTurns } from "../../base/turns.ts";
import type { Failure } from "../../contract/errors.ts";
import { badItems, type Source } from "./source.ts";

const READER = join(import.meta.dir, "workbook-reader.ts");
const TIME_LIMIT_MS = 30_000;

export interface WorkbookOrder {
  base64: string;
  keys: string[];
  sheet?: string;
}

export type WorkbookAnswer = { source: Source } | { failure: Failure };

const oneAtATime = createTurns();

/** In a process of its own: a large workbook takes seconds and hundreds of megabytes, which a server cannot spare. */
export function readWorkbook(bytes: Uint8Array, keys: Set<string>, sheet?: string): Promise<Source> {
  return oneAtATime(async () => {
    const order: WorkbookOrder = { base64: bytes.toBase64(), keys: [...keys], sheet };
    const reader = Bun.spawn([process.execPath, "--no-env-file", "--smol", READER], {
      env: {},
      stdin: new Blob([JSON.stringify(order)]),
      timeout: TIME_LIMIT_MS,
      killSignal: "SIGKILL",
    });
    const output = await new Response(reader.stdout).text();
    if ((await reader.exited) !== 0)
      throw badItems(`The workbook could not be read in ${TIME_LIMIT_MS / 1000} s. Save its sheet as "CSV UTF-8".`);
    const answer: WorkbookAnswer = JSON.parse(output);
    if ("failure" in answer) throw LegworkError.of(answer.failure);
    return answer.source;
  });
}
