// Sends rows into the real Redmine behind a login that is ended twice midway: bun bench/apps/login.ts [rows]
// The model is scripted, and Redmine's own records are the judge. It exits with 1 unless each row arrived once.
import { Database } from "bun:sqlite";
import { startScriptedModel } from "../../test/support/scripted-model.ts";
import { startServer } from "../../test/support/server.ts";
import { borrow } from "./applications/index.ts";
import { databasePath } from "./applications/redmine/records.ts";
import { redmine } from "./applications/redmine/redmine.ts";
import { ISSUE_TASK, issueCopies, issueRows, issueScript } from "./jobs/redmine-rows.ts";
import { loopbackSecret, printSteps } from "./legwork.ts";

function endLogins(): void {
  using db = new Database(databasePath);
  db.run("PRAGMA busy_timeout = 20000");
  db.run("DELETE FROM tokens WHERE action = 'session'");
}

async function main(): Promise<void> {
  const count = Number(process.argv[2] ?? 200);
  await using _running = await borrow([redmine]);
  await using model = startScriptedModel(issueScript());
  await using server = await startServer(model.env);
  const items = issueRows(count, Date.now().toString(36)).map((row) => ({ ...row, exported_by: "facilities-export" }));
  const { login } = redmine;
  const { id } = await server.post("/jobs", {
    task: ISSUE_TASK,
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

  const copies = issueCopies(items);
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
