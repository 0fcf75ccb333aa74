import { rm } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../base/errors.ts";
import { plural } from "../client/describe.ts";
import type { Job, Legwork } from "../client/index.ts";
import { saveFiles, writeNew } from "./save-files.ts";
import { print, say } from "./terminal.ts";

/** Asked before the first row is sent, since afterwards the results are the only record of what was. */
export async function checkWritable(path: string): Promise<void> {
  try {
    await rm(await writeNew(path, new Blob()));
  } catch (error) {
    throw new Error(`The results cannot be written to ${path}: ${messageOf(error)}. Choose another place with --out.`);
  }
}

/** Writes an ended job's results and downloads, and sets the exit code. */
export async function saveResults(
  legwork: Legwork,
  job: Job,
  { out, downloads, json }: { out: string; downloads: string; json?: boolean },
): Promise<void> {
  const format = (["jsonl", "xlsx"] as const).find((each) => out.endsWith(`.${each}`)) ?? "csv";
  const path = await writeNew(out, await legwork.jobs.export(job.id, format));
  say(`The results of ${job.id} are in ${path}`);
  if (job.status !== "succeeded") say(`To try the other rows again: legwork retry ${job.id}`);
  let saved = 0;
  let doubtful: number | undefined;
  for await (const { index, files, arrived } of legwork.jobs.results(job.id)) {
    if (arrived === "maybe") doubtful ??= index;
    saved += (await saveFiles(legwork, files, join(downloads, `row-${index + 1}`))).length;
  }
  if (doubtful !== undefined) {
    say("A retry leaves out the rows that may have arrived. Look for each on the site, then say what you found:");
    say(`  legwork mark ${job.id} --item ${doubtful} --arrived yes|no`);
  }
  if (saved > 0) say(`Saved ${plural(saved, "file")} under ${downloads}`);
  await print(json ? JSON.stringify(job, null, 2) : path);
  if (job.status !== "succeeded") process.exitCode = 1;
}
