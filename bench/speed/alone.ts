import { join } from "node:path";
import { createClient } from "@libsql/client";
import { CdpCDPSession } from "puppeteer-core/internal/cdp/CdpSession.js";
import { servePages } from "../../test/support/browser.ts";
import { decide, startScriptedModel } from "../../test/support/scripted-model.ts";
import { spawnServer, startServer, until } from "../../test/support/server.ts";
import { descendantsOf, megabytesOf } from "../support/processes.ts";
import { startChrome } from "./contender.ts";
import { median, spread, timed, verdict } from "./timing.ts";

const ROUNDS = 9;
const COUNTER = `<h1>Counter</h1><p id="count">Step 0</p><button type="button" onclick="count.textContent = 'Step ' + ++window.n">Next</button><script>n = 0</script>`;

async function repeated(rounds: number, work: () => Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  for (let round = 0; round <= rounds; round++) times.push(await timed(work));
  return times.slice(1);
}

export async function startAndMemory(): Promise<void> {
  using site = servePages({ "/": COUNTER });
  await using server = await spawnServer({ POOL_MAX: "4" });
  const openSession = async (): Promise<string> => {
    const { id } = await server.post("/sessions");
    await server.post(`/sessions/${id}/actions`, { actions: [site.goto()], snapshot: "page" });
    return id;
  };
  const [warm, cold]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    await until(async () => (await server.get("/health")).pool.idle > 0);
    await Bun.sleep(500);
    let id = "";
    warm.push(await timed(async () => (id = await openSession())));
    await server.call("DELETE", `/sessions/${id}`);
    await until(async () => (await server.get("/health")).pool.idle > 0);
    await Bun.sleep(500);
    const began = performance.now();
    await using chrome = await startChrome(true);
    const [page = await chrome.newPage()] = await chrome.pages();
    await page.goto(site.url).then(() => page.evaluate("document.body.innerText"));
    cold.push(performance.now() - began);
  }
  console.log(`To the first page: a new session ${spread(warm)} ms, a cold launch ${spread(cold)} ms`);
  verdict("new session, against a cold launch", median(warm) / median(cold), 1 / 3);

  for (let run = 0; run < 20; run++) await server.run({ url: site.url, task: 'Click "Next", then wait for "Step 1"' });
  for (let session = 0; session < 4; session++) await openSession();
  await Bun.sleep(3000);
  verdict("the server after 20 runs, with four sessions (RSS)", megabytesOf(server.pid, "Rss"), 200, " MB");
  verdict(
    "each of four idle browsers (PSS)",
    descendantsOf(server.pid).reduce((sum, pid) => sum + megabytesOf(pid, "Pss"), 0) / 4,
    130,
    " MB",
  );
}

/** Adds up the time during which any call of a method is under way. */
function stopwatch<Owner extends object>(
  owner: Owner,
  method: keyof Owner & string,
  counts: (args: unknown[]) => boolean = () => true,
) {
  const original = owner[method];
  let [open, since, total] = [0, 0, 0];
  const counting = function (this: unknown, ...args: unknown[]): unknown {
    if (typeof original !== "function") throw new Error(`${method} is not a method.`);
    if (!counts(args)) return original.apply(this, args);
    if (open++ === 0) since = performance.now();
    return original.apply(this, args).finally(() => (total += --open === 0 ? performance.now() - since : 0));
  };
  Object.assign(owner, { [method]: counting });
  return { ms: () => total, [Symbol.dispose]: () => Object.assign(owner, { [method]: original }) };
}

/** A scripted model takes one step a turn. What is neither Chrome's time nor the model's is Legwork's own. */
export async function agentSteps(): Promise<void> {
  using site = servePages({ "/": COUNTER, "/before": '<a href="/">Start counting</a>' });
  using chromeTime = stopwatch(CdpCDPSession.prototype, "send");
  await using model = startScriptedModel();
  await using server = await startServer(model.env);
  const { id: sessionId } = await server.post("/sessions");
  /** A run that has left a page also searches its memory. */
  const measure = async (steps: number, leavesPage = false) => {
    const click = (name: string) => decide({ type: "click", target: { name } });
    const done = decide({ type: "done", result: "Done", evidence: [`Step ${steps}`] });
    model.play({
      decision: [...(leavesPage ? [click("Start counting")] : []), ...Array(steps).fill(click("Next")), done],
      verdict: [{ ok: true }],
    });
    const chromeBefore = chromeTime.ms();
    const request = {
      sessionId,
      url: leavesPage ? `${site.url}/before` : site.url,
      task: "Count up until you are told to stop.",
      learn: false,
      screenshots: "off",
      limits: { steps: 1000, modelCalls: 1000 },
    };
    let run = { id: "", status: "", error: null };
    const total = await timed(async () => (run = await server.run(request)));
    if (run.status !== "succeeded") throw new Error(JSON.stringify(run.error));
    const { data } = await server.get(`/runs/${run.id}/calls?limit=1000`);
    const modelMs = data.reduce((sum: number, call: { durationMs: number }) => sum + call.durationMs, 0);
    const chrome = chromeTime.ms() - chromeBefore;
    return { total, chrome: chrome / steps, own: (total - chrome - modelMs) / steps };
  };
  await measure(40);
  for (const leavesPage of [false, true]) {
    const few = [];
    for (let round = 0; round < 5; round++) few.push(await measure(20, leavesPage));
    const many = [];
    for (let round = 0; round < 3; round++) many.push((await measure(200, leavesPage)).total);
    const [own, chrome] = [few.map((run) => run.own), few.map((run) => run.chrome)];
    const kind = leavesPage ? "after leaving a page" : "on one page";
    console.log(`An agent step ${kind}: ${spread(own)} ms in Legwork's own code, ${spread(chrome)} ms in Chrome`);
    verdict("own code, against the step's browser time", median(own) / median(chrome), 0.25);
    verdict("200 steps, against 20", median(many) / median(few.map((run) => run.total)), 10);
  }
}

export async function tenfold(): Promise<void> {
  const rows = (count: number): string =>
    "<p>Some words of text, <a href='/x'>a link</a> and <button>a button</button></p>".repeat(count);
  using site = servePages({ "/small": rows(500), "/large": rows(5000) });
  await using server = await spawnServer();
  const path = `/sessions/${(await server.post("/sessions")).id}`;
  for (const query of ["", "?full=true"]) {
    const times: number[] = [];
    for (const page of ["/small", "/large"]) {
      await server.post(`${path}/actions`, { actions: [site.goto(page)] });
      times.push(median(await repeated(ROUNDS, () => server.get(`${path}/snapshot${query}`))));
    }
    verdict(
      `the ${query ? "full" : "default"} snapshot of ten times the page (${times.map(Math.round).join(" to ")} ms)`,
      (times[1] ?? 0) / (times[0] ?? 0),
      10,
    );
  }

  // Copies of one real run, since making 100,000 would take hours.
  const { id } = await server.run({ url: `${site.url}/small`, task: "Read the page", screenshots: "off" });
  const db = createClient({ url: `file:${join(server.dataDir, "legwork.db")}` });
  const columns = (
    await db.execute("SELECT name FROM pragma_table_info('runs') WHERE name NOT IN ('id', 'seq', 'result')")
  ).rows
    .map(({ name }) => `"${name}"`)
    .join();
  const listings: number[] = [];
  for (const [from, to] of [
    [1, 10_000],
    [10_001, 100_000],
  ]) {
    const numbers = `WITH RECURSIVE n(i) AS (SELECT ${from} UNION ALL SELECT i + 1 FROM n WHERE i < ${to})`;
    await db.execute({
      sql: `${numbers} INSERT INTO runs (id, ${columns}) SELECT 'run_z' || printf('%06d', i), ${columns} FROM n, runs WHERE id = ?`,
      args: [id],
    });
    listings.push(median(await repeated(50, () => server.get("/runs"))));
  }
  db.close();
  console.log(
    `Listing runs: ${listings[0]?.toFixed(1)} ms with 10,000 stored, ${listings[1]?.toFixed(1)} ms with 100,000`,
  );
}
