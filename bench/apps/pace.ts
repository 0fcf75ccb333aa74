// Replayed rows a second on the real Redmine and WordPress, beside a Playwright script with the same tabs and isolation.
//   bun bench/apps/pace.ts [rows] [rounds] [redmine or wordpress]
// Rows are isolated: tabs that share their cookies take each other's notices in Redmine.
// A scripted model teaches the recipe first. Each application's own records must hold every row once.
import { deepStrictEqual } from "node:assert";
import { loadavg } from "node:os";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { type Script, startScriptedModel } from "../../test/support/scripted-model.ts";
import { spawnServer, type TestServer } from "../../test/support/server.ts";
import { requireChrome } from "../support/setup-error.ts";
import type { Application } from "./applications/application.ts";
import { borrow } from "./applications/index.ts";
import { redmine } from "./applications/redmine/redmine.ts";
import { wordpress } from "./applications/wordpress/wordpress.ts";
import type { Vars } from "./jobs/job.ts";
import { ISSUE_TASK, issueCopies, issueRows, issueScript } from "./jobs/redmine-rows.ts";
import { wordpressUsers } from "./jobs/wordpress-users.ts";
import { saveLogin } from "./legwork.ts";
import { scriptOf } from "./model/script.ts";

const TABS = 4;
const USER_CREATED = "New user created.";

interface Form {
  application: Application;
  request: { task: string; url: string };
  script: Script;
  /** The selectors of the sign-in page's user and password. */
  login: [string, string];
  rows(count: number, serial: string): Vars[];
  /** Fills in the open form, sends it, and waits for the site's word. */
  send(page: Page, row: Vars): Promise<void>;
  copies(rows: Vars[]): Promise<number[]>;
}

const FORMS: Form[] = [
  {
    application: redmine,
    request: { task: ISSUE_TASK, url: `${redmine.origin}/projects/facilities/issues/new` },
    script: issueScript(),
    login: ["#username", "#password"],
    rows: issueRows,
    async send(page, { subject, description, priority }) {
      await page.fill("#issue_subject", subject);
      await page.fill("#issue_description", description);
      await page.selectOption("#issue_priority_id", { label: priority });
      await page.click("#issue-form [name=commit]");
      await page.locator("#flash_notice").waitFor();
    },
    copies: async (rows) => issueCopies(rows),
  },
  {
    application: wordpress,
    request: wordpressUsers.request,
    script: scriptOf(wordpressUsers.planner, [USER_CREATED]),
    login: ["#user_login", "#user_pass"],
    rows: (count, serial) =>
      Array.from({ length: count }, (_, at) => {
        const username = `user${serial}x${at}`;
        const role = at % 2 ? "Editor" : "Author";
        return { username, email: `${username}@example.test`, first: `Ana${at}`, last: `Lund${at}`, role };
      }),
    async send(page, { username, email, first, last, role }) {
      await page.fill("#user_login", username);
      await page.fill("#email", email);
      await page.fill("#first_name", first);
      await page.fill("#last_name", last);
      await page.selectOption("#role", { label: role });
      // The button moves, and is disabled, until the password has been rated.
      await page.locator("#pass-strength-result.strong").waitFor();
      await page.click("#createusersub");
      await page.getByText(USER_CREATED).waitFor();
    },
    async copies(rows) {
      const facts = await wordpress.facts();
      return rows.map(({ email }) => facts.filter(([, , value]) => value === email).length);
    },
  },
];

async function asJob(server: TestServer, form: Form, items: Vars[]): Promise<void> {
  const session = { profile: form.application.name };
  let job = await server.post("/jobs", { ...form.request, session, items, concurrency: TABS });
  while (!job.endedAt) job = await server.get(`/jobs/${job.id}?wait=true&timeoutMs=60000`);
  deepStrictEqual(job.counts.succeeded, items.length);
}

async function signedIn(browser: Browser, { application: { login }, login: fields }: Form) {
  await using context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(login.url, { waitUntil: "networkidle" });
  await page.fill(fields[0], login.user);
  await page.fill(fields[1], login.password);
  await page.press(fields[1], "Enter");
  await page.waitForURL((url) => url.href !== login.url);
  return { storageState: await context.storageState() };
}

/** Each row gets a context of its own. */
async function asScript(browser: Browser, login: BrowserContextOptions, form: Form, items: Vars[]) {
  const rows = items.values();
  async function workOneTab(): Promise<void> {
    for (const row of rows) {
      await using context = await browser.newContext(login);
      const page = await context.newPage();
      await page.goto(form.request.url);
      await form.send(page, row);
    }
  }
  await Promise.all(Array.from({ length: TABS }, workOneTab));
}

async function rateOf(form: Form, count: number, send: (rows: Vars[]) => Promise<void>): Promise<number> {
  const rows = form.rows(count, Date.now().toString(36));
  const began = performance.now();
  await send(rows);
  const seconds = (performance.now() - began) / 1000;
  deepStrictEqual(await form.copies(rows), Array(count).fill(1));
  return count / seconds;
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
const told = (rates: number[]): string =>
  `${median(rates).toFixed(2)} (${Math.min(...rates).toFixed(2)} to ${Math.max(...rates).toFixed(2)})`;

async function compare(form: Form, browser: Browser, count: number, rounds: number): Promise<void> {
  const { application } = form;
  await using model = startScriptedModel(form.script);
  await using server = await spawnServer({ ...model.env, LOG_LEVEL: "warn" });
  await saveLogin(server, application.name, application);
  const login = await signedIn(browser, form);
  await rateOf(form, TABS, (rows) => asJob(server, form, rows));
  const learningCalls = model.calls.length;
  const [ours, theirs]: number[][] = [[], []];
  for (let round = 0; round < rounds; round++) {
    ours.push(await rateOf(form, count, (rows) => asJob(server, form, rows)));
    theirs.push(await rateOf(form, count, (rows) => asScript(browser, login, form, rows)));
  }
  const ratio = (median(ours) / median(theirs)).toFixed(2);
  console.log(`| ${application.name} | ${told(ours)} | ${told(theirs)} | ${ratio}× |`);
  console.error(`${model.calls.length - learningCalls} model calls after learning; load ${loadavg()[0].toFixed(1)}`);
}

async function main(): Promise<void> {
  const [count = "24", rounds = "3", only] = Bun.argv.slice(2);
  const forms = FORMS.filter(({ application }) => !only || application.name === only);
  await using _running = await borrow(forms.map(({ application }) => application));
  await using browser = await chromium.launch({ executablePath: requireChrome() });
  console.log("| application | Legwork, rows a second | Playwright | ratio |\n|---|---|---|---|");
  for (const form of forms) await compare(form, browser, Number(count), Number(rounds));
}

await main();
