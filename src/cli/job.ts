import { rm } from "node:fs/promises";
import { join, parse } from "node:path";
import { messageOf } from "../base/errors.ts";
import { plural } from "../client/describe.ts";
import type { JobFields } from "../contract/jobs.ts";
import { connect } from "./connect.ts";
import { followJob } from "./follow-job.ts";
import type { Product } from "./product.ts";
import { saveFiles, writeNew } from "./save-files.ts";
import { interruption } from "./signals.ts";
import { hostsIn, readFlagFile, requestOf, type TaskFlags, withUploads } from "./task-flags.ts";
import { print, say } from "./terminal.ts";

const TRY_AGAIN =
  "To try rows again, keep just those in a CSV of the results, and give it as --items. Committed rows may have arrived.";

export interface JobFlags
  extends TaskFlags,
    Pick<JobFields, "concurrency" | "retries" | "maxFailures" | "isolate" | "dateOrder"> {
  items: string;
  out?: string;
}

export async function job(product: Product, task: string | undefined, flags: JobFlags): Promise<void> {
  const { concurrency, retries, maxFailures, isolate, dateOrder } = flags;
  const { dir, name } = parse(flags.items);
  const out = flags.out ?? join(dir, `${name}.results.csv`);
  const request = await requestOf(task, flags);
  const itemsFile = await readFlagFile("--items", flags.items);
  await checkWritable(out);
  const interrupted = interruption();
  await using connection = await connect(product, flags, hostsIn(request));
  const { legwork } = connection;

  const fields = {
    ...(await withUploads(legwork, request, flags.file)),
    concurrency,
    retries,
    maxFailures,
    isolate,
    dateOrder,
  };
  const ended = await followJob(legwork, { ...fields, itemsFile }, interrupted);

  const path = await writeNew(out, await legwork.jobs.export(ended.id, out.endsWith(".jsonl") ? "jsonl" : "csv"));
  say(`The results of ${ended.id} are in ${path}`);
  if (ended.status !== "succeeded") say(TRY_AGAIN);
  let downloads = 0;
  for await (const { index, files } of legwork.jobs.results(ended.id)) {
    downloads += (await saveFiles(legwork, files, join(flags.downloads, `row-${index + 1}`))).length;
  }
  if (downloads > 0) say(`Saved ${plural(downloads, "file")} under ${flags.downloads}`);
  await print(flags.json ? JSON.stringify(ended, null, 2) : path);
  if (ended.status !== "succeeded") process.exitCode = 1;
}

/** Asked before the first row is sent, since afterwards the results are the only record of what was. */
async function checkWritable(path: string): Promise<void> {
  try {
    await rm(await writeNew(path, new Blob()));
  } catch (error) {
    throw new Error(`The results cannot be written to ${path}: ${messageOf(error)}. Choose another place with --out.`);
  }
}
