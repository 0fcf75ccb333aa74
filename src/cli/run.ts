import type { Run } from "../client/index.ts";
import { connect } from "./connect.ts";
import { followRun } from "./follow-run.ts";
import type { Product } from "./product.ts";
import { saveFiles } from "./save-files.ts";
import { interruption } from "./signals.ts";
import { hostsIn, requestOf, type TaskFlags, withUploads } from "./task-flags.ts";
import { print, printable, say } from "./terminal.ts";

function resultText({ result, evidence }: Run): string {
  if (result === null || result === undefined) return evidence.join("\n");
  return typeof result === "string" ? result : JSON.stringify(result, null, 2);
}

export async function run(product: Product, task: string | undefined, flags: TaskFlags): Promise<void> {
  const request = await requestOf(task, flags);
  const interrupted = interruption();
  await using connection = await connect(product, flags, hostsIn(request));
  const { legwork } = connection;
  const ended = await followRun(legwork, await withUploads(legwork, request, flags.file), interrupted);
  const succeeded = ended.status === "succeeded";
  const output = flags.json ? JSON.stringify(ended, null, 2) : succeeded && resultText(ended);
  if (output) await print(output);
  for (const path of await saveFiles(legwork, ended.files, flags.downloads)) say(`Saved ${printable(path)}`);
  if (!succeeded) process.exitCode = 1;
}
