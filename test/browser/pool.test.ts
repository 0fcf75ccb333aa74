import { expect, test } from "bun:test";
import { chmodSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Redactor } from "../../src/base/redactor.ts";
import { handsOn, scratchFolder, servePages, testPool } from "../support/browser.ts";
import { until } from "../support/server.ts";

const setup = () => ({ redactor: new Redactor() });
/** Shorter than the usual limits, which these tests would sit out. */
const patience = { pageMs: 4000, chromeMs: 4000 };
const linux = test.if(process.platform === "linux");

function poolIn(options = {}) {
  const dataDir = scratchFolder();
  const pool = testPool({ dataDir, ...options });
  /** The processes that this pool started: the groups whose leaders have its folder on their command line. */
  const groups = new Set<string>();
  const processes = (kind = "") => {
    const listing = Bun.spawnSync(["ps", "-eo", "pid,pgid,stat,args", "-ww"]).stdout.toString();
    const rows = listing.split("\n").map((line) => ({ line, fields: line.trim().split(/\s+/) }));
    for (const { line, fields } of rows) if (fields[0] === fields[1] && line.includes(dataDir)) groups.add(fields[1]!);
    const live = rows.filter(
      ({ line, fields }) => groups.has(fields[1]!) && fields[2]![0] !== "Z" && line.includes(kind),
    );
    return live.map(({ fields }) => Number(fields[0]));
  };
  return { ...pool, dataDir, processes, [Symbol.asyncDispose]: () => pool.close() };
}

linux("a released Chrome is gone, with its folder, before the next takes its place", async () => {
  await using pool = poolIn({ max: 1 });
  const first = await pool.acquire(setup());
  const before = pool.processes();
  expect((await pool.acquire(setup(), { waitMs: 50 }).catch((error) => error)).code).toBe("too_busy");
  const next = pool.acquire(setup());
  await first.close();
  await next;
  expect(pool.processes().filter((pid) => before.includes(pid))).toEqual([]);
  expect(readdirSync(join(pool.dataDir, "browsers"))).toHaveLength(1);
  await pool.close();
  await until(() => pool.processes().length === 0);
});

test("a spare is kept warm beside those in use, and folders of dead servers are swept", async () => {
  const dataDir = scratchFolder();
  mkdirSync(join(dataDir, "browsers", "99999999-left"), { recursive: true });
  await using pool = poolIn({ min: 1, dataDir });
  await pool.acquire(setup());
  await until(() => pool.stats().idle === 1);
  expect(pool.stats().inUse).toBe(1);
  expect(readdirSync(join(dataDir, "browsers"))).not.toContain("99999999-left");
});

linux("a Chrome that will not launch gives its cause, and is not retried in a tight loop", async () => {
  const chromePath = join(scratchFolder(), "chrome");
  await Bun.write(chromePath, `#!/bin/sh\ndate +%s%3N >> "$0.tries"\necho "libnss3.so: cannot open" >&2\nexit 127\n`);
  chmodSync(chromePath, 0o755);
  await using pool = poolIn({ min: 1, chromePath });
  expect(await pool.acquire(setup()).catch((error) => error)).toMatchObject({
    code: "browser_crashed",
    message: expect.stringContaining("libnss3.so"),
  });
  const startTimes = async () => (await Bun.file(`${chromePath}.tries`).text()).trim().split("\n").map(Number);
  await until(async () => (await startTimes()).length >= 6);
  const times = await startTimes();
  expect(Math.max(...times.slice(1).map((time, at) => time - times[at]!))).toBeGreaterThanOrEqual(250);
  expect(pool.stats().launchError).toContain("libnss3.so");
});

linux("a killed renderer fails the action and heals; a killed Chrome says so", async () => {
  let onRequest = () => {};
  using site = servePages({
    "/": `<button onclick="fetch('/never', { method: 'POST' })">Here</button>`,
    "/never": () => new Promise(() => onRequest()),
  });
  await using pool = poolIn();
  const browser = await pool.acquire(setup());
  const page = handsOn(browser.driver);
  const killDuringClick = async (kind: string) => {
    const pressed = Promise.withResolvers<void>();
    onRequest = pressed.resolve;
    const waiting = page.fails({ type: "click", target: { name: "Here" } });
    await pressed.promise;
    for (const pid of pool.processes(kind)) process.kill(pid, "SIGKILL");
    return (await waiting)?.code;
  };
  await page.must(site.goto());
  expect(await killDuringClick("--type=renderer")).toBe("browser_crashed");
  expect(await page.see()).toContain('button "Here"');
  expect(await killDuringClick("--remote-debugging-pipe")).toBe("browser_crashed");
  await until(() => !browser.alive);
});

test.concurrent("a page in an endless loop is stopped, and works again", async () => {
  using site = servePages({ "/": `<button onclick="while (true);">Spin</button>` });
  await using pool = poolIn({ patience });
  const page = handsOn((await pool.acquire(setup())).driver);
  await page.must(site.goto());
  expect(await page.fails({ type: "click", target: { name: "Spin" } })).toMatchObject({
    code: "timeout",
    message: expect.stringContaining("stopped responding"),
  });
  expect(await page.see()).toContain("Spin");
});

linux.concurrent("a frozen Chrome is killed", async () => {
  await using pool = poolIn({ patience });
  const browser = await pool.acquire(setup());
  for (const pid of pool.processes()) process.kill(pid, "SIGSTOP");
  expect((await handsOn(browser.driver).fails({ type: "read" })).code).toBe("browser_crashed");
  expect(browser.alive).toBe(false);
  await until(() => pool.processes().length === 0);
});

test("cookies and storage move to another Chrome, and lanes get copies of their own", async () => {
  const show = `<body><script>document.body.append([document.cookie, localStorage.a, sessionStorage.b, navigator.language, new Date(0).getHours(), innerWidth])</script>`;
  using site = servePages({
    "/in": `<script>document.cookie = "id=" + location.hash[1]; localStorage.a = location.host[0]; sessionStorage.b = 2</script>`,
    "/": show,
  });
  const other = site.url.replace("127.0.0.1", "localhost");
  await using pool = poolIn();
  const first = await pool.acquire(setup());
  await handsOn(first.driver).must({ type: "goto", url: `${other}/in#6` }, site.goto("/in#7"), site.goto());
  site.requests.length = 0;
  const state = JSON.parse(JSON.stringify(await first.saveState()));
  const second = await pool.acquire({
    ...setup(),
    state,
    locale: "de-DE",
    timezone: "Asia/Tokyo",
    viewport: { width: 500, height: 400 },
  });
  expect(site.requests).toEqual([]);
  const page = handsOn(second.driver);
  expect(await page.see()).toBe("id=7,1,2,de-DE,9,500");

  await using lane = await second.openLane(state);
  expect((await handsOn(lane).must({ type: "goto", url: other }, { type: "read" })).text).toBe("id=6,l,,de-DE,9,500");
  await handsOn(lane).must(site.goto("/in#8"));
  expect((await page.must({ type: "reload" }, { type: "read" })).text).toStartWith("id=7");
});
