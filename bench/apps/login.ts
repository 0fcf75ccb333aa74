// Sends rows into the real Redmine behind a login that is ended twice midway: bun bench/apps/login.ts [rows]
// The model is scripted, and Redmine's own records are the judge. It exits with 1 unless each row arrived once.
import { Database } from "bun:sqlite";
import { startScriptedModel } from "../../test/support/scripted-model.ts";
import { startServer } from "../../test/support/server.ts";
import { borrow } from "./applications/index.ts";
import { databasePath, issues } from "./applications/redmine/records.ts";
import { redmine } from "./applications/redmine/redmine.ts";
import { CREATED, REDMINE_REFUSALS, setFields } from "./jobs/redmine-pages.ts";
import { loopbackSecret, printSteps } from "./legwork.ts";
import { type Action, click, done, submit } from "./model/moves.ts";
import type { Prompt } from "./model/prompt.ts";
import { scriptOf } from "./model/script.ts";

const PRIORITIES = ["Low", "Normal", "High"];

function next(prompt: Prompt): Action[] {
  const { page } = prompt;
  const created = page.quote(CREATED);
  if (created) return done(created, created);
  const create = page.find("button", "Create");
  if (!create) return [click(page.get("link", "New issue"))];
  const entries = setFields(prompt, {
    Subject: "{{subject}}",
    Description: "{{description}}",
    Priority: "{{priority}}",
  });
  return submit(prompt, entries, create);
}

function endLogins(): void {
  using db = new Database(databasePath);
  db.run("PRAGMA busy_timeout = 20000");
  db.run("DELETE FROM tokens WHERE action = 'session'");
}

async function main(): Promise<void> {
  const count = Number(process.argv[2] ?? 200);
  await using _running = await borrow([redmine]);
  await using model = startScriptedModel(
    scriptOf({ brief: { changes: true }, refusals: REDMINE_REFUSALS, next }, [CREATED]),
  );
  await using server = await startServer(model.env);
  const serial = Date.now().toString(36);
  const items = Array.from({ length: count }, (_, at) => ({
    subject: `Lamp ${at + 1} is out in wing ${serial}`,
    description: `Reported from desk ${at + 101}.`,
    priority: PRIORITIES[at % PRIORITIES.length],
    exported_by: "facilities-export",
  }));
  const { login } = redmine;
  const { id } = await server.post("/jobs", {
    task: "File an issue with the subject {{subject}}, the description {{description}} and the priority {{priority}}",
    url: `${redmine.origin}/projects/facilities/issues`,
    signIn: { url: login.url, task: login.task },
    secrets: { password: loopbackSecret(login.password) },
    items,
  });

  const endsAt = [count / 3, (count * 2) / 3];
  let job = await server.get(`/jobs/${id}`);
  for (; !job.endedAt; job = await server.get(`/jobs/${id}`)) {
    if (job.counts.succeeded >= (endsAt[0] ?? count + 1) && endsAt.shift()) endLogins();
    await Bun.sleep(250);
  }

  const stored = Map.groupBy(issues(), ({ subject, description, priority }) => [subject, description, priority].join());
  const copies = items.map(
    ({ subject, description, priority }) => stored.get([subject, description, priority].join())?.length ?? 0,
  );
  const once = copies.filter((each) => each === 1).length;
  const seconds = Math.round((Date.parse(job.endedAt) - Date.parse(job.startedAt)) / 1000);
  console.log(
    `${job.counts.succeeded} of ${count} rows succeeded in ${seconds} s, with ${job.usage.modelCalls} model calls.`,
  );
  console.log(
    `${once} arrived once, ${copies.filter((each) => each > 1).length} twice. The login was ended ${2 - endsAt.length} times.`,
  );
  for (const { index, error } of (await server.get(`/jobs/${id}/results?status=failed`)).data)
    console.log(`Row ${index}: ${error.message}`);
  for (const run of process.env.VERBOSE ? (await server.get(`/runs?jobId=${id}&limit=200`)).data : []) {
    if (run.usage.modelCalls === 0 && !run.error) continue;
    console.error(run.error?.message ?? "", run.recipeNote, JSON.stringify(run.writes));
    await printSteps(server, run);
  }
  for (const note of job.notes) console.log(note);
  if (job.status !== "succeeded" || once < count) process.exitCode = 1;
}

await main();
