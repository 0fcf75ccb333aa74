// Jobs on a loopback form. The model is a script: this counts its calls, and says nothing of a real one's skill.
//   bun bench/jobs.ts calls [rows]            a task that needs a model, as one job of 500 rows
//   bun bench/jobs.ts scale [rows] [shared]   1,000 rows, then ten times as many: time and memory
//   bun bench/jobs.ts pace [rows]             a replayed job beside a plain Puppeteer script, 5 rounds of 60 rows
import { deepStrictEqual } from "node:assert";
import { loadavg } from "node:os";
import puppeteer, { type Browser, type Page } from "puppeteer";
import { findChrome } from "../src/browser/find-chrome.ts";
import { LOOSE, people, registering, startFormSite } from "../test/jobs/form-site.ts";
import { startScriptedModel } from "../test/support/scripted-model.ts";
import { spawnServer } from "../test/support/server.ts";
import { descendantsOf, megabytesOf } from "./support/processes.ts";

const TABS = 4;
const ROUNDS = 5;
type Person = ReturnType<typeof people>[number];

await using site = startFormSite();
await using model = startScriptedModel({ decision: [registering()] });
await using server = await spawnServer({ ...model.env, LOG_LEVEL: "warn" });

/** Times the sending of so many rows, and throws unless each arrived once and unchanged. */
async function secondsFor(rows: number, send: (items: Person[]) => Promise<unknown>): Promise<number> {
  site.reset();
  const items = people(rows);
  const began = performance.now();
  await send(items);
  const seconds = (performance.now() - began) / 1000;
  deepStrictEqual(site.sorted(), items);
  return seconds;
}

async function asJob(items: Person[], isolate = true): Promise<void> {
  let job = await server.post("/jobs", { task: LOOSE, url: site.url, items, concurrency: TABS, isolate });
  while (!job.endedAt) job = await server.get(`/jobs/${job.id}?wait=true&timeoutMs=60000`);
  deepStrictEqual([job.status, job.counts.succeeded], ["succeeded", items.length]);
}

async function calls(rows = 500): Promise<void> {
  const seconds = await secondsFor(rows, asJob);
  console.log(`${rows} rows arrived once each in ${seconds.toFixed(1)} s, for ${model.calls.length} model calls.`);
}

/** The server's resident memory, and the proportional set size of all that it has started, in MB. Linux only. */
function memory(): { server: number; chrome: number } {
  const chrome = descendantsOf(server.pid).reduce((sum, pid) => sum + megabytesOf(pid, "Pss"), 0);
  return { server: megabytesOf(server.pid, "Rss"), chrome };
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

async function scale(fewer = 1000, sharing?: string): Promise<void> {
  await secondsFor(TABS, asJob);
  for (const rows of [fewer, fewer * 10]) {
    const samples: (ReturnType<typeof memory> & { load: number })[] = [];
    const sampler = setInterval(() => samples.push({ ...memory(), load: loadavg()[0] ?? 0 }), 2000);
    const seconds = await secondsFor(rows, (items) => asJob(items, sharing !== "shared"));
    clearInterval(sampler);
    const tenth = Math.ceil(samples.length / 10);
    const course = (key: "server" | "chrome"): string =>
      [samples.slice(0, tenth), samples.slice(-tenth)]
        .map((part) => median(part.map((each) => each[key])).toFixed(0))
        .join(" to ");
    const load = median(samples.map((each) => each.load)).toFixed(1);
    console.log(`${rows} rows: ${seconds.toFixed(1)} s at load ${load}; from the first tenth to the last,`);
    console.log(`  the server went from ${course("server")} MB, and Chrome from ${course("chrome")} MB`);
  }
}

async function fillIn(page: Page, { name, code }: Person): Promise<void> {
  await page.goto(site.url);
  await page.locator("[name=name]").fill(name);
  await page.locator("[name=code]").fill(code);
  await Promise.all([page.waitForNavigation(), page.click("button")]);
  deepStrictEqual(await page.$eval("h1", (heading) => heading.textContent), "Thank you");
}

/** Isolated, each row gets a context of its own; otherwise each tab stays open from row to row. */
async function asScript(browser: Browser, items: Person[], isolate: boolean): Promise<void> {
  const rows = items.values();
  async function workOneTab(): Promise<void> {
    const kept = isolate ? undefined : await browser.newPage({ type: "window" });
    for (const row of rows) {
      const context = kept ? undefined : await browser.createBrowserContext();
      const page = kept ?? (await context?.newPage());
      if (page) await fillIn(page, row);
      await context?.close();
    }
    await kept?.close();
  }
  await Promise.all(Array.from({ length: TABS }, workOneTab));
}

async function pace(rows = 60): Promise<void> {
  await secondsFor(TABS, asJob);
  const executablePath = findChrome(process.env.CHROME_PATH);
  const headless = executablePath?.includes("headless") ? "shell" : true;
  const args = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  await using browser = await puppeteer.launch({ executablePath, headless, args, pipe: true });
  for (const isolate of [true, false]) {
    const [ours, theirs]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(rows / (await secondsFor(rows, (items) => asJob(items, isolate))));
      theirs.push(rows / (await secondsFor(rows, (items) => asScript(browser, items, isolate))));
    }
    const told = (rates: number[]): string =>
      `${median(rates).toFixed(1)} (${Math.min(...rates).toFixed(1)} to ${Math.max(...rates).toFixed(1)})`;
    console.log(`${isolate ? "Isolated" : "Shared"}, rows a second: Legwork ${told(ours)}, Puppeteer ${told(theirs)}`);
  }
  console.log(`${model.calls.length} model calls in all; load ${loadavg()[0]?.toFixed(1)}`);
}

const [name = "", size, option] = Bun.argv.slice(2);
const measure = new Map(Object.entries({ calls, scale, pace })).get(name);
if (measure) await measure(size ? Number(size) : undefined, option);
else console.error("Say what to measure: calls, scale or pace.");
