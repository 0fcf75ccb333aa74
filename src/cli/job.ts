import { join, parse } from "node:path";
import type { JobFields } from "../contract/jobs.ts";
import { connect } from "./connect.ts";
import { followJob } from "./follow-job.ts";
import { checkWritable, saveResults } from "./job-results.ts";
import type { Product } from "./product.ts";
import { interruption } from "./signals.ts";
import { hostsIn, readFlagFile, requestOf, type TaskFlags, withUploads } from "./task-flags.ts";
import { print } from "./terminal.ts";

export interface JobFlags
  extends TaskFlags,
    Pick<JobFields, "concurrency" | "retries" | "maxFailures" | "perMinute" | "isolate" | "dateOrder">,
    Pick<JobFields, "sheet" | "encoding" | "resend"> {
  items: string;
  column?: JobFields["columns"];
  preview?: boolean;
}

export async function job(product: Product, task: string | undefined, flags: JobFlags): Promise<void> {
  const { concurrency, retries, maxFailures, perMinute, isolate, dateOrder } = flags;
  const { sheet, encoding, resend, column: columns } = flags;
  const { dir, name, ext } = parse(flags.items);
  const out = flags.out ?? join(dir, `${name}.results.${ext.toLowerCase() === ".xlsx" ? "xlsx" : "csv"}`);
  const request = await requestOf(task, flags);
  const itemsFile = await readFlagFile("--items", flags.items);
  await checkWritable(out);
  const interrupted = interruption();
  await using connection = await connect(product, flags, hostsIn(request));
  const { legwork } = connection;

  const ofFile = { itemsFile, sheet, encoding, columns, resend, dateOrder };
  const ofJob = { concurrency, retries, maxFailures, perMinute, isolate, ...ofFile };
  if (flags.preview) {
    const preview = await legwork.jobs.preview({ ...request, ...ofJob });
    if (preview.error) process.exitCode = 1;
    return print(JSON.stringify(preview, null, 2));
  }
  const input = { ...(await withUploads(legwork, request, flags.file)), ...ofJob };
  const ended = await followJob(legwork, () => legwork.jobs.create(input), interrupted);
  await saveResults(legwork, ended, { ...flags, out });
}
