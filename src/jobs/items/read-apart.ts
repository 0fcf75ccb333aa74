import { join } from "node:path";
import { LegworkError } from "../../base/errors.ts";
import { Slots } from "../../base/slots.ts";
import type { Failure } from "../../contract/errors.ts";
import { badItems, type Source } from "./source.ts";

const READER = join(import.meta.dir, "reader-process.ts");
const TIME_LIMIT_MS = 30_000;
/** A tenant reads one file at a time, so its slow files leave a process for the others. */
const MOST_PROCESSES = 2;

export interface ReadRequest {
  base64: string;
  isWorkbook: boolean;
  keys: string[];
  sheet?: string;
  encoding?: string;
}

export type ReadAnswer = { source: Source } | { failure: Failure };

const processes = new Slots();

/** In a process of its own: a large file takes seconds and hundreds of megabytes, which a server cannot spare. */
export async function readApart(bytes: Uint8Array, how: Omit<ReadRequest, "base64">): Promise<Source> {
  using _slot = await processes.take("all", MOST_PROCESSES);
  const request: ReadRequest = { ...how, base64: bytes.toBase64() };
  const reader = Bun.spawn([process.execPath, "--no-env-file", "--smol", READER], {
    env: {},
    stdin: new Blob([JSON.stringify(request)]),
    timeout: TIME_LIMIT_MS,
    killSignal: "SIGKILL",
  });
  const output = await new Response(reader.stdout).text();
  if ((await reader.exited) !== 0) {
    const advice = how.isWorkbook ? 'Save its sheet as "CSV UTF-8".' : "Remove its empty lines, or split it.";
    throw badItems(
      `The ${how.isWorkbook ? "workbook" : "file"} could not be read in ${TIME_LIMIT_MS / 1000} s. ${advice}`,
    );
  }
  const answer: ReadAnswer = JSON.parse(output);
  if ("failure" in answer) throw LegworkError.of(answer.failure);
  return answer.source;
}
