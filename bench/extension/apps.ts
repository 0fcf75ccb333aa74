// Jobs of bench/apps in a tab that was signed in before it was handed over. Each runs twice, with other values.
//
//   bun bench/extension/apps.ts [job ...]
//
// A script types the password into the tab, as a person would. The server never has it, and may not reach the
// application. The model is scripted, and the application's own records are the judge.
import { buildExtension, type OwnBrowser, openOwnBrowser } from "../../test/extension/own-browser.ts";
import { startScriptedModel } from "../../test/support/scripted-model.ts";
import { startServer } from "../../test/support/server.ts";
import type { Application } from "../apps/applications/application.ts";
import { borrow } from "../apps/applications/index.ts";
import { jobs } from "../apps/jobs/index.ts";
import { playRound } from "../apps/play.ts";
import { outcomeOf, printRound } from "../apps/report.ts";
import { SetupError } from "../support/setup-error.ts";

const USUAL = ["gitea-close", "gitea-label"];

/** Gives the id of the tab, signed in. */
async function signIn(own: OwnBrowser, { login }: Application): Promise<number> {
  const tabId = await own.openTab(login.url);
  const page = await own.pageAt(login.url);
  await page.type("form:has([type=password]) [type=text]", login.user);
  await page.type("[type=password]", login.password);
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  return tabId;
}

const fitting = jobs.filter((job) => !job.signsIn && job.applications.length === 1);
const wanted = (process.argv.length > 2 ? process.argv.slice(2) : USUAL).map((name) => {
  const job = fitting.find((each) => each.name === name);
  if (!job) throw new SetupError(`"${name}" is none of these: ${fitting.map((each) => each.name).join(", ")}`);
  return job;
});
const byApplication = Map.groupBy(wanted, (job) => job.applications[0]);
await using _running = await borrow([...byApplication.keys()]);
await using model = startScriptedModel();
await using server = await startServer({ ...model.env, POOL_MIN: "0", ALLOW_PRIVATE_HOSTS: "" });
await using own = await openOwnBrowser(await buildExtension("chrome"), { display: process.env.DISPLAY });
await own.pair(server);

for (const [application, itsJobs] of byApplication) {
  const sessionId = await own.handOver(await signIn(own, application), application.origin);
  for (const job of itsJobs) {
    for (const round of [0, 1] as const) {
      const rows = await playRound(server, model, job, round, { sessionId, approve: "never" });
      const result = { job: job.name, round, rows };
      printRound(result);
      if (outcomeOf(result) !== "right") process.exitCode = 1;
    }
  }
}
