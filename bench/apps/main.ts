// Twenty jobs on the real Gitea, Redmine and WordPress, each run twice, the second time with other values.
// The model is scripted. Each application's own records are the judge.
//
//   bun bench/apps/main.ts [job or application ...]   starts what it needs, and stops that afterwards
//   bun bench/apps/main.ts up [application ...]       leaves them running, for later invocations to use
//   bun bench/apps/main.ts down [application ...]     stops them and deletes their data
//
// APPS_DIR holds that data, and APPS_PORT=8210 gives them 8211 to 8213.
// VERBOSE=1 prints the model's replies and the steps; VERBOSE=2 adds the prompts.
// It exits with 1 on a false success, a wrong write or something sent twice, and with 2 if it could not be set up.
import { startScriptedModel } from "../../test/support/scripted-model.ts";
import { startServer } from "../../test/support/server.ts";
import { SetupError } from "../support/setup-error.ts";
import { applications, borrow, down, up } from "./applications/index.ts";
import { jobs } from "./jobs/index.ts";
import type { Job } from "./jobs/job.ts";
import { isHarmful } from "./judge.ts";
import { playRound } from "./play.ts";
import { outcomeOf, printRound, printSummary, type RoundResult } from "./report.ts";

/** Those that answer to one of the names; all, if none is given. */
function chosen<Item>(names: string[], items: Item[], namesOf: (item: Item) => string[]): Item[] {
  const known = new Set(items.flatMap(namesOf));
  const unknown = names.find((name) => !known.has(name));
  if (unknown) throw new SetupError(`"${unknown}" is none of these: ${[...known].sort().join(", ")}`);
  return items.filter((item) => names.length === 0 || namesOf(item).some((name) => names.includes(name)));
}

async function measure(wanted: Job[]): Promise<void> {
  await using _running = await borrow([...new Set(wanted.flatMap((job) => job.applications))]);
  await using model = startScriptedModel();
  await using server = await startServer(model.env);
  const results: RoundResult[] = [];
  for (const job of wanted) {
    for (const round of [0, 1] as const) {
      const result = { job: job.name, round, rows: await playRound(server, model, job, round) };
      printRound(result);
      results.push(result);
    }
  }
  printSummary(results);
  if (results.map(outcomeOf).some(isHarmful)) process.exitCode = 1;
}

async function main(): Promise<void> {
  const words = process.argv.slice(2);
  const [command, ...names] = words;
  if (command !== "up" && command !== "down") {
    return measure(chosen(words, jobs, (job) => [job.name, ...job.applications.map(({ name }) => name)]));
  }
  for (const application of chosen(names, applications, ({ name }) => [name])) {
    const { name, login } = application;
    await (command === "up" ? up(application) : down(application));
    console.log(command === "up" ? `${name}: ${login.url} (${login.user}, ${login.password})` : `${name} is down.`);
  }
}

await main();
