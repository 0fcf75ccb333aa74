import { randomInt } from "node:crypto";
import type { Run } from "../../src/contract/runs.ts";
import type { ScriptedModel } from "../../test/support/scripted-model.ts";
import type { TestServer } from "../../test/support/server.ts";
import type { Fact } from "./applications/application.ts";
import type { Job, Round, Row } from "./jobs/job.ts";
import { type Changes, changesBetween, type Judgement, judge } from "./judge.ts";
import * as legwork from "./legwork.ts";
import { scriptOf } from "./model/script.ts";

export interface RowResult extends Judgement {
  row: Row;
  run: Run | undefined;
  calls: legwork.Calls;
}

export async function factsOf({ applications }: Job): Promise<Fact[]> {
  return (await Promise.all(applications.map((application) => application.facts()))).flat();
}

/** Six digits that no record holds yet. */
export async function freshSerial(job: Job): Promise<string> {
  const known = JSON.stringify(await factsOf(job));
  for (;;) {
    const serial = `${randomInt(100_000, 1_000_000)}`;
    if (!known.includes(serial)) return serial;
  }
}

/** The fields of a request that get it past the sign-in page. */
async function loginFor(server: TestServer, job: Job): Promise<{ vars?: object; secrets?: object; session?: object }> {
  const { user, password } = job.applications[0].login;
  if (job.signsIn) return { vars: { user }, secrets: { password: legwork.loopbackSecret(password) } };
  // A new login each time: Redmine's holds the last filter, which would do a part of the next run's work.
  const profile = crypto.randomUUID();
  for (const application of job.applications) await legwork.saveLogin(server, profile, application);
  return { session: { profile } };
}

async function send(
  server: TestServer,
  job: Job,
  { rows, uploads }: Round,
  login?: object,
): Promise<(Run | undefined)[]> {
  const uploading = Object.entries(uploads ?? {}).map(([name, text]) => legwork.upload(server, name, text));
  const files = uploads && (await Promise.all(uploading));
  const request = { ...job.request, ...(login ?? (await loginFor(server, job))), files };
  const items = rows.map(({ vars }) => vars);
  if (items.length > 1) return legwork.runRows(server, request, items);
  return [await legwork.runOnce(server, { ...request, vars: { ...request.vars, ...items[0] } })];
}

/** A row answers for every change but those to the other rows' records. */
export function shareOf(row: Row, rows: Row[], changes: Changes): Changes {
  const theirs = rows.filter((other) => other !== row).flatMap((other) => other.writes?.() ?? []);
  return { ...changes, added: changes.added.filter(([record]) => !theirs.some((fact) => fact[0] === record)) };
}

/** `login` are the fields of a request that is signed in already. */
export async function playRound(
  server: TestServer,
  model: ScriptedModel,
  job: Job,
  turn: 0 | 1,
  login?: object,
): Promise<RowResult[]> {
  const round = await job.prepare(turn, await freshSerial(job));
  const before = await factsOf(job);
  model.play(scriptOf(job.planner, round.confirmations));
  const runs = await send(server, job, round, login);
  const changes = changesBetween(before, await factsOf(job));

  const results: RowResult[] = [];
  for (const [index, row] of round.rows.entries()) {
    const run = runs[index];
    if (run && process.env.VERBOSE) await legwork.printSteps(server, run);
    const answer = await legwork.answerOf(server, run);
    const judgement = judge(row, run?.status === "succeeded", answer, shareOf(row, round.rows, changes));
    results.push({ ...judgement, row, run, calls: await legwork.callsOf(server, run) });
  }
  const recipeId = runs.at(-1)?.recipeId;
  if (recipeId && process.env.VERBOSE)
    console.log(`recipe: ${JSON.stringify(await server.get(`/recipes/${recipeId}`))}`);
  return results;
}
