// Shows jobs on Trac and Roundup as a user of the console would: with the proposed vars, and the steps being looked at
// all the while. Each is replayed with other values. The person is scripted, and the tracker's database is the judge.
//
//   bun bench/recording/fresh.ts [-v] [job ...]
import type { Recipe } from "../../src/contract/recipes.ts";
import type { Recording } from "../../src/contract/recordings.ts";
import { personIn, startWatchedServer } from "../../test/support/person.ts";
import { loopbackSecret, printSteps, runOnce, upload } from "../apps/legwork.ts";
import { type TrackerJob, trackerJobs } from "./tracker-jobs.ts";
import { ROUNDUP_PASSWORD, startTrackers } from "./trackers.ts";

const PAUSE_MS = 300;
const LOOK_MS = 600;
const isVerbose = Bun.argv.includes("-v");
const names = Bun.argv.slice(2).filter((word) => word !== "-v");
using trackers = await startTrackers();
await using server = await startWatchedServer();

/** The person gives a name to each row that is to differ from run to run. */
function rowEdits({ steps, vars }: Recording, { others }: TrackerJob): object[] {
  const keys = Object.keys(others).filter((text) => !Object.values(vars).includes(text));
  return keys.flatMap((row, at) => {
    const step = steps.find((each) => each.row.includes(row));
    return step ? [{ id: step.id, row, var: `row_${at + 1}` }] : [];
  });
}

async function show(task: string, job: TrackerJob): Promise<{ recipe: Recipe; vars: Recording["vars"] }> {
  const { id } = await server.post("/sessions");
  const path = `/sessions/${id}`;
  await server.call("PUT", `${path}/files/first.txt`, { body: new Blob(["First"]) });
  await server.post(`${path}/recording`, { url: trackers[job.on].url + job.path });
  const looking = setInterval(() => server.call("GET", `${path}/recording`), LOOK_MS);
  try {
    await using person = await personIn(server, id, PAUSE_MS);
    await job.show(person);
    const edits = rowEdits(await server.get(`${path}/recording`), job);
    const { steps, vars }: Recording = (await server.call("PATCH", `${path}/recording`, { body: { steps: edits } }))
      .body;
    if (isVerbose) for (const step of steps) console.log(`    ${step.id}. ${step.text} ${step.write ?? ""}`);
    return { recipe: await server.post(`${path}/recording/finish`, { task }), vars };
  } finally {
    clearInterval(looking);
    if (process.env.SHOTS)
      await Bun.write(`${process.env.SHOTS}/${task}.png`, await server.fetch("GET", `${path}/screenshot`));
    await server.call("DELETE", path);
  }
}

async function verdictOn(name: string, job: TrackerJob): Promise<[verdict: string, story?: string]> {
  const shown = await show(name, job).catch((error: Error) => error);
  if (shown instanceof Error) return ["no recipe", shown.message];
  const vars = Object.fromEntries(Object.entries(shown.vars).map(([key, value]) => [key, job.others[value] ?? value]));
  if (isVerbose) console.log(`    ${JSON.stringify(vars)}\n    ${JSON.stringify(shown.recipe)}`);
  const files = [await upload(server, "second.txt", "Second")];
  const secrets = { password: loopbackSecret(ROUNDUP_PASSWORD) };
  const run = await runOnce(server, { recipe: shown.recipe.id, vars, files, secrets });
  if (isVerbose) await printSteps(server, run);
  const result = JSON.stringify(run.result);
  const found = job.query
    ? trackers[job.on].db.query(job.query).values()
    : job.want.filter((text) => result.includes(String(text)));
  const story = `${run.error?.message ?? result} ${JSON.stringify(found)}`;
  if (run.status !== "succeeded") return ["honest failure", story];
  return Bun.deepEquals(found, job.want) ? ["right"] : ["WRONG", story];
}

const verdicts: string[] = [];
for (const [name, job] of Object.entries(trackerJobs).filter(([name]) => names.length === 0 || names.includes(name))) {
  const [verdict, story] = await verdictOn(name, job);
  verdicts.push(verdict);
  console.log(`${name}: ${verdict}${story ? `: ${story}` : ""}`);
}
console.log([...Map.groupBy(verdicts, String)].map(([verdict, { length }]) => `${verdict}: ${length}`).join("; "));
process.exitCode = verdicts.includes("WRONG") ? 1 : 0;
