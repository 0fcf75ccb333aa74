// What the benchmarks ask of a Legwork server.
import type { JobItem } from "../../src/contract/jobs.ts";
import type { ModelCallRecord, Run, Step } from "../../src/contract/runs.ts";
import type { TestServer } from "../../test/support/server.ts";
import type { Application } from "./applications/application.ts";
import type { Answer, Vars } from "./jobs/job.ts";

export interface Calls {
  decisions: number;
  verdicts: number;
  /** Extractions, mostly. */
  others: number;
}

export const loopbackSecret = (value: string): object => ({ value, domains: ["127.0.0.1"] });

async function ended(server: TestServer, path: string): Promise<Run> {
  for (;;) {
    const work = await server.get(path);
    if (work.endedAt) return work;
    await Bun.sleep(100);
  }
}

export async function runOnce(server: TestServer, request: object): Promise<Run> {
  const { id } = await server.post("/runs", { screenshots: "off", ...request });
  return ended(server, `/runs/${id}`);
}

/** Sends the rows as a CSV file, and gives the run of each: none for a row that the job never reached. */
export async function runRows(server: TestServer, request: object, rows: Vars[]): Promise<(Run | undefined)[]> {
  const lines = [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)];
  const csv = lines.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",")).join("\n");
  const form = new FormData();
  form.set("job", JSON.stringify({ screenshots: "off", ...request }));
  form.set("items", new File([csv], "items.csv"));
  const { id } = await server.post("/jobs", form);
  await ended(server, `/jobs/${id}`);
  const items: JobItem[] = (await server.get(`/jobs/${id}/results`)).data;
  return Promise.all(items.map(({ runId }) => (runId ? server.get(`/runs/${runId}`) : undefined)));
}

/** Signs in by literal steps, and keeps the login in the profile. */
export async function saveLogin(server: TestServer, profile: string, { name, login }: Application): Promise<void> {
  const secrets = { password: loopbackSecret(login.password) };
  const limits = { modelCalls: 0 };
  const run = await runOnce(server, { task: login.task, url: login.url, secrets, limits, session: { profile } });
  if (run.status !== "succeeded") throw new Error(`Could not sign in to ${name}: ${run.error?.message}`);
}

export async function upload(server: TestServer, name: string, text: string): Promise<string> {
  const { id } = await server.post(`/files?name=${encodeURIComponent(name)}`, new Blob([text]));
  return id;
}

export async function answerOf(server: TestServer, run: Run | undefined): Promise<Answer> {
  const files = (run?.files ?? []).map(async ({ url }) => (await server.fetch("GET", url)).text());
  return { result: run?.result, files: await Promise.all(files) };
}

export async function callsOf(server: TestServer, run: Run | undefined): Promise<Calls> {
  const calls: ModelCallRecord[] = run ? (await server.get(`/runs/${run.id}/calls`)).data : [];
  const decisions = calls.filter(({ purpose }) => purpose === "decision").length;
  const verdicts = calls.filter(({ purpose }) => purpose === "verdict").length;
  return { decisions, verdicts, others: calls.length - decisions - verdicts };
}

export async function printSteps(server: TestServer, run: Run): Promise<void> {
  const steps: Step[] = (await server.get(`/runs/${run.id}/steps`)).data;
  for (const { index, action, targetName, result } of steps) {
    const outcome = result.ok ? (result.text?.slice(0, 120) ?? "ok") : `FAILED ${result.error.message}`;
    console.error(`    ${index}. ${JSON.stringify(action)} ${targetName ?? ""} → ${outcome}`);
  }
}
