import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { plural } from "../client/describe.ts";
import { INTAKE_TASK, samplePatient } from "../client/samples.ts";
import { connect, directTo } from "./connect.ts";
import { asColumns, showIntake } from "./demo-lesson.ts";
import { followJob } from "./follow-job.ts";
import { followRun } from "./follow-run.ts";
import type { Product } from "./product.ts";
import { interruption } from "./signals.ts";
import { paint, print, say } from "./terminal.ts";
import { typedHosts } from "./typed-hosts.ts";

const JOB_ROWS = 12;

function announce(title: string, detail: string): void {
  say(`\n${paint(["bold", "cyan"], title)}\n${paint("dim", detail)}\n`);
}

function columns(rows: string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) => `  ${row.map((cell, column) => cell.padEnd(widthOf(column))).join("  ")}`.trimEnd())
    .join("\n");
}

function expectSuccess({ status }: { status: string }): void {
  if (status !== "succeeded") throw new Error("The demo did not finish. `legwork doctor` checks the set-up.");
}

export async function demo(product: Product, { headed }: { headed?: boolean }): Promise<void> {
  const interrupted = interruption();
  await using site = product.startDemoSite();
  await using data = await mkdtempDisposable(join(tmpdir(), "legwork-demo-"));
  const ownData = { DATA_DIR: data.path, DATABASE_URL: undefined, ...directTo(site.url) };
  await using connection = await connect(product, { headed }, typedHosts([site.url]), ownData);
  const { legwork } = connection;
  const { intakes } = site.received;
  const intake = { task: INTAKE_TASK, url: `${site.url}/intake` };

  announce(`1. A task in plain language, in a real Chrome, at ${intake.url}`, intake.task);
  expectSuccess(await followRun(legwork, { ...intake, vars: samplePatient(0) }, interrupted));
  await print(`\nThe clinic's site received:\n${columns(intakes.splice(0).flatMap(Object.entries<string>))}`);

  announce("2. The same form, shown once by hand", "A script presses the keys here. In the console's Teach, you do.");
  const recipe = await showIntake(legwork, intake.url, samplePatient(JOB_ROWS + 1));
  intakes.splice(0);

  announce(`3. That recorded recipe as a job of ${JOB_ROWS} rows`, "Rows run in parallel tabs, and each is checked.");
  const items = Array.from({ length: JOB_ROWS }, (_, index) => asColumns(samplePatient(index + 1)));
  expectSuccess(await followJob(legwork, () => legwork.jobs.create({ recipe: recipe.id, items }), interrupted));
  const rows = intakes.map((sent) => Object.values(sent).slice(0, 5));
  await print(`\nThe clinic's site received ${plural(rows.length, "more patient")}:\n${columns(rows)}`);

  say(
    `\nNext: ${paint("bold", "legwork serve")} (in a clone: bun start, or npm start), then open the console at the address that it prints.`,
  );
}
