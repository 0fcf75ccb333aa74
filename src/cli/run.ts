import { BYTE_ORDER_MARK, csvLine } from "../base/csv.ts";
import { isRecord } from "../base/json.ts";
import type { Run } from "../client/index.ts";
import { connect } from "./connect.ts";
import { followRun } from "./follow-run.ts";
import { checkWritable } from "./job-results.ts";
import type { Product } from "./product.ts";
import { saveFiles, writeNew } from "./save-files.ts";
import { interruption } from "./signals.ts";
import { hostsIn, requestOf, type TaskFlags, withUploads } from "./task-flags.ts";
import { print, printable, say } from "./terminal.ts";

function resultText({ result, evidence }: Run): string {
  if (result === null || result === undefined) return evidence.join("\n");
  return typeof result === "string" ? result : JSON.stringify(result, null, 2);
}

/** The result's one list, or else the result itself as one row. */
function csvOf(result: unknown): string {
  const lists = isRecord(result) ? Object.values(result).filter(Array.isArray) : [];
  const list: unknown[] = Array.isArray(result) ? result : lists.length === 1 ? lists.flat() : [result];
  const rows = list.map((item) => (isRecord(item) ? item : { value: item }));
  const names = [...new Set(rows.flatMap(Object.keys))];
  return [names, ...rows.map((row) => names.map((name) => row[name]))].map(csvLine).join("");
}

export async function run(
  product: Product,
  task: string | undefined,
  flags: TaskFlags & { csv?: boolean },
): Promise<void> {
  const request = await requestOf(task, flags);
  if (flags.out) await checkWritable(flags.out);
  const interrupted = interruption();
  await using connection = await connect(product, flags, hostsIn(request));
  const { legwork } = connection;
  const ended = await followRun(legwork, await withUploads(legwork, request, flags.file), interrupted);
  const succeeded = ended.status === "succeeded";
  const isCsv = !flags.json && (flags.csv || /\.csv$/i.test(flags.out ?? ""));
  if (isCsv && succeeded && typeof ended.result === "string")
    say('The result is text, so the CSV has one cell. For rows, say "read the table on every page", or give --schema.');
  const output = flags.json
    ? JSON.stringify(ended, null, 2)
    : succeeded && (isCsv ? csvOf(ended.result) : resultText(ended));
  if (output && flags.out) await print(await writeNew(flags.out, new Blob([isCsv ? BYTE_ORDER_MARK : "", output])));
  else if (output) await print(isCsv ? output.replace(/\n$/, "") : output);
  for (const path of await saveFiles(legwork, ended.files, flags.downloads)) say(`Saved ${printable(path)}`);
  if (!succeeded) process.exitCode = 1;
}
