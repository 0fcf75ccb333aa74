import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Legwork, RunRequest } from "../client/index.ts";
import { INTAKE_TASK, samplePatient } from "../client/samples.ts";
import { connect } from "./connect.ts";
import { followRun } from "./follow-run.ts";
import type { Product } from "./product.ts";
import { interruption } from "./signals.ts";
import { paint, print, say } from "./terminal.ts";
import { typedHosts } from "./typed-hosts.ts";

function heading(title: string): void {
  say(`\n${paint(["bold", "cyan"], title)}`);
}

function table(record: Record<string, string>): string {
  const width = Math.max(...Object.keys(record).map((name) => name.length));
  return Object.entries(record)
    .map(([name, value]) => `  ${name.padEnd(width)}  ${value}`)
    .join("\n");
}

async function show(legwork: Legwork, request: RunRequest, interrupted: AbortSignal): Promise<void> {
  say(paint("dim", `${request.url}\n${request.task}\n`));
  const { status } = await followRun(legwork, request, interrupted);
  if (status !== "succeeded") throw new Error("The demo did not finish. `legwork doctor` checks the set-up.");
}

export async function demo(product: Product, { headed }: { headed?: boolean }): Promise<void> {
  const interrupted = interruption();
  await using site = product.startDemoSite();
  await using data = await mkdtempDisposable(join(tmpdir(), "legwork-demo-"));
  const ownData = { DATA_DIR: data.path, DATABASE_URL: undefined };
  await using connection = await connect(product, { headed }, typedHosts([site.url]), ownData);
  const { legwork } = connection;

  heading("A task in plain language, in a real Chrome");
  await show(legwork, { task: INTAKE_TASK, url: `${site.url}/intake`, vars: samplePatient(0) }, interrupted);
  for (const intake of site.received.intakes) await print(`\nThe clinic's site received:\n${table(intake)}`);

  say(`\nNext: ${paint("bold", "bun start")} (or npm start), then open the console at the address that it prints.`);
}
