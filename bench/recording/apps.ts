// Shows jobs of bench/apps once through raw mouse and keyboard input, with no model set, and replays each with other
// values. The person is scripted. Each application's own records are the judge.
//
//   bun bench/recording/apps.ts [job ...]     APPS_DIR and APPS_PORT are as for bench/apps. VERBOSE=1 prints the steps.
import { substituteInUrl } from "../../src/base/templates.ts";
import type { Recipe } from "../../src/contract/recipes.ts";
import type { RecordedStep } from "../../src/contract/recordings.ts";
import { personIn, startWatchedServer } from "../../test/support/person.ts";
import type { TestServer } from "../../test/support/server.ts";
import { borrow } from "../apps/applications/index.ts";
import { jobs } from "../apps/jobs/index.ts";
import type { Job } from "../apps/jobs/job.ts";
import { changesBetween, isHarmful, judge } from "../apps/judge.ts";
import * as legwork from "../apps/legwork.ts";
import { factsOf, freshSerial, shareOf } from "../apps/play.ts";
import { demonstrations, SIGN_IN_FIELDS } from "./demonstrations.ts";

const PAUSE_MS = Number(process.env.PAUSE_MS ?? 300);
const tell = (...lines: string[]): unknown =>
  process.env.VERBOSE && console.log(lines.map((line) => `    ${line}`).join("\n"));

/** A job on one application has its sign-in recorded too. One on several starts from a saved login. */
async function loginFor(server: TestServer, job: Job): Promise<{ profile?: string }> {
  if (job.applications.length === 1) return {};
  const profile = crypto.randomUUID();
  for (const application of job.applications) await legwork.saveLogin(server, profile, application);
  return { profile };
}

async function show(server: TestServer, job: Job): Promise<Recipe> {
  const { rows, uploads = {} } = await job.prepare(0, await freshSerial(job));
  const { name, login } = job.applications[0];
  const vars = { ...rows[0].vars, ...(job.signsIn && { user: login.user }) };
  const url = substituteInUrl(job.request.url, (each) => vars[each as keyof typeof vars]);
  const setup = await loginFor(server, job);
  const { id } = await server.post("/sessions", setup);
  const path = `/sessions/${id}`;
  try {
    for (const [file, text] of Object.entries(uploads))
      await server.call("PUT", `${path}/files/${file}`, { body: new Blob([text]) });
    await server.post(`${path}/recording`, { url: setup.profile ? url : login.url });
    await using person = await personIn(server, id, PAUSE_MS);
    if (!setup.profile) {
      const [user, password] = SIGN_IN_FIELDS[name];
      await person.fill(user, login.user);
      await person.fill(password, login.password);
      await person.press("Enter");
      await person.sees("a.logout, #wpadminbar, .page-content.dashboard");
      await person.send({ type: "goto", url });
    }
    await demonstrations[job.name](person, vars).finally(async () => {
      tell(
        ...(await server.get(`${path}/recording`)).steps.map(
          (step: RecordedStep) => `${step.id}. ${step.text} ${step.write ?? ""}`,
        ),
      );
      if (process.env.SHOT) await Bun.write(process.env.SHOT, await server.fetch("GET", `${path}/screenshot`));
    });
    const recipe = await server.post(`${path}/recording/finish`, {
      task: job.request.task,
      vars,
      schema: job.request.schema,
    });
    tell(...recipe.notes, JSON.stringify(recipe));
    return recipe;
  } finally {
    await server.call("DELETE", path);
  }
}

async function replay(server: TestServer, job: Job, recipe: Recipe): Promise<{ outcome: string; why?: string }[]> {
  const { rows, uploads = {} } = await job.prepare(1, await freshSerial(job));
  const { user, password } = job.applications[0].login;
  const files = await Promise.all(Object.entries(uploads).map(([name, text]) => legwork.upload(server, name, text)));
  const secrets = { password: legwork.loopbackSecret(password) };
  const request = {
    recipe: recipe.id,
    files,
    secrets,
    vars: job.signsIn ? { user } : {},
    session: await loginFor(server, job),
  };
  const before = await factsOf(job);
  const items = rows.map(({ vars }) => vars);
  const runs =
    items.length > 1
      ? await legwork.runRows(server, request, items)
      : [await legwork.runOnce(server, { ...request, vars: { ...request.vars, ...items[0] } })];
  const changes = changesBetween(before, await factsOf(job));
  const judging = rows.map(async (row, at) => {
    const run = runs[at];
    if (run && process.env.VERBOSE && at === 0) await legwork.printSteps(server, run);
    const { outcome, why } = judge(
      row,
      run?.status === "succeeded",
      await legwork.answerOf(server, run),
      shareOf(row, rows, changes),
    );
    return { outcome, why: why && `${why}. ${run?.error?.message ?? ""}` };
  });
  return Promise.all(judging);
}

async function main(): Promise<void> {
  const names = process.argv.slice(2);
  const wanted = jobs.filter(
    ({ name }) => Object.hasOwn(demonstrations, name) && (names.length === 0 || names.includes(name)),
  );
  await using _running = await borrow([...new Set(wanted.flatMap((job) => job.applications))]);
  await using server = await startWatchedServer();
  const outcomes: string[] = [];
  for (const job of wanted) {
    const rows = await show(server, job).then(
      (recipe) => replay(server, job, recipe),
      (error: Error) => [{ outcome: "no recipe", why: error.message }],
    );
    const { outcome, why } = rows.find((row) => row.outcome !== "right") ?? { outcome: "right" };
    console.log(`${job.name.padEnd(16)} ${outcome}${why ? `: ${why}` : ""}`);
    outcomes.push(outcome);
    if (outcome !== "no recipe" && isHarmful(outcome as never)) process.exitCode = 1;
  }
  console.log([...Map.groupBy(outcomes, String)].map(([outcome, { length }]) => `${outcome}: ${length}`).join("; "));
}

await main();
