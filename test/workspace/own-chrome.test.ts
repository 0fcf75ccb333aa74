import { afterAll, describe, expect, test } from "bun:test";
import { mkdirSync, mkdtempDisposableSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch, type Page } from "puppeteer";
import { legwork } from "../support/cli.ts";
import { programs } from "../support/programs.ts";
import { until } from "../support/server.ts";

const SLOW = 120_000;
const stack = new AsyncDisposableStack();
afterAll(() => stack.disposeAsync());
const scratch = stack.use(mkdtempDisposableSync(join(tmpdir(), "legwork-own-"))).path;

/** A page waits at /gate until the test lets it through. */
const gate = { reached: false, opened: Promise.withResolvers<void>() };
const html = (body: string, headers = {}) =>
  new Response(body, { headers: { "content-type": "text/html", ...headers } });
const site = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  idleTimeout: 0,
  routes: {
    "/inbox": () =>
      html(
        `<title>Inbox</title><label>Draft <input></label><a href=/file/mine.txt>Mine</a>
         <iframe srcdoc="<button onclick='setTimeout(() => parent.out.textContent = \`Kept \` + parent.document.querySelector(\`input\`).value, 200)'>Keep</button>"></iframe><p id=out>`,
        { "set-cookie": "user=Ana; HttpOnly" },
      ),
    "/account": ({ cookies }) =>
      html(`<h1>Hello ${cookies.get("user") ?? "stranger"}</h1><a href=/gate target=_blank>Details</a>`),
    "/gate": async () => {
      gate.reached = true;
      await gate.opened.promise;
      return html("<a href=/file/report.txt>Report</a>");
    },
    "/agent": ({ headers }) => html(`<p>${headers.get("user-agent")}</p>`),
    "/file/:name": ({ params }) => new Response(params.name, { headers: { "content-disposition": "attachment" } }),
  },
});
stack.defer(() => site.stop(true));

async function startDisplay() {
  const xvfb = Bun.spawn([programs.xvfb!, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"], {
    stderr: "ignore",
  });
  stack.defer(() => xvfb.kill());
  const { value } = await xvfb.stdout.getReader().read();
  return `:${new TextDecoder().decode(value).trim()}`;
}

const run = (args: string[], env = {}) =>
  legwork(["run", ...args], { cwd: scratch, env: { DATA_DIR: join(scratch, "data"), ...env } });

describe.skipIf(!programs.chromium || !programs.xvfb)("in a window", async () => {
  const DISPLAY = programs.xvfb ? await startDisplay() : "";
  const downloads = join(scratch, "Downloads");
  let started: Promise<{ address: string; inbox: Page; tabs(): Promise<string[]> }> | undefined;

  /** A Chrome as its user has it: signed in, with a draft in an open tab. */
  async function startOwnChrome() {
    const profile = join(scratch, "profile");
    mkdirSync(join(profile, "Default"), { recursive: true });
    writeFileSync(join(profile, "Default/Preferences"), JSON.stringify({ download: { default_directory: downloads } }));
    const browser = await launch({
      executablePath: programs.chromium,
      headless: false,
      userDataDir: profile,
      defaultViewport: null,
      timeout: 90_000,
      env: { ...process.env, DISPLAY },
      args: ["--no-sandbox", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    stack.defer(() => browser.close());
    const inbox = (await browser.pages())[0]!;
    await inbox.goto(`${site.url}inbox`);
    await inbox.type("input", "Dear Bo");
    const address = `http://${new URL(browser.wsEndpoint()).host}`;
    const tabs = async () =>
      (await (await fetch(`${address}/json/list`)).json())
        .filter(({ type }) => type === "page")
        .map(({ id, url }) => id + url);
    return { address, inbox, tabs };
  }
  const ownChrome = () => (started ??= startOwnChrome());
  const stateOf = (page: Page) =>
    page.evaluate(() => [
      document.querySelector("input")!.value,
      innerWidth,
      performance.timeOrigin,
      document.visibilityState,
    ]);

  test(
    "an attached run uses the login, and leaves the tabs, the downloads and the browser as they were",
    async () => {
      const { address, inbox, tabs } = await ownChrome();
      const before = [await tabs(), await stateOf(inbox)];
      const download = () => inbox.evaluate(() => document.querySelector("a")!.click());
      const task = 'Wait for "Hello Ana", click "Details", then download "Report"';
      const running = run([task, "--url", `${site.url}account`, "--attach", address, "--json"]);
      await until(() => gate.reached, SLOW);
      await download();
      await until(() => Bun.file(join(downloads, "mine.txt")).exists());
      gate.opened.resolve();

      const ended = JSON.parse((await running).stdout);
      expect(ended).toMatchObject({ error: null, files: [{ name: "report.txt" }] });
      expect(await Bun.file(join(scratch, "downloads/report.txt")).text()).toBe("report.txt");
      expect([await tabs(), await stateOf(inbox)]).toEqual(before);
      await download();
      await until(() => Bun.file(join(downloads, "mine (1).txt")).exists());
      expect(readdirSync(downloads).sort()).toEqual(["mine (1).txt", "mine.txt"]);
    },
    SLOW,
  );

  test(
    "--tab works in an open tab without loading it again, and never closes it",
    async () => {
      const { address, inbox, tabs } = await ownChrome();
      const before = [await tabs(), await stateOf(inbox)];
      const task = 'Click "Keep", wait for "Kept Dear Bo", then close the tab';
      const { code, stderr } = await run([task, "--attach", address, "--tab", "inbox"]);
      expect({ code, stderr }).toMatchObject({ code: 0 });
      expect([await tabs(), await stateOf(inbox)]).toEqual(before);
      expect((await run([task, "--attach", address, "--tab", "outbox"])).stderr).toContain('No tab has "outbox"');
    },
    SLOW,
  );

  test(
    "--headed works in a Chrome with a window, and says so when there is no display",
    async () => {
      const args = ["Read the page", "--url", `${site.url}agent`, "--headed"];
      const env = { CHROME_PATH: programs.chromium };
      expect((await run(args, { ...env, DISPLAY })).stdout).toMatch(/ Chrome\/\d/);
      if (process.platform === "linux") expect((await run(args, env)).stderr).toContain("needs a display");
    },
    SLOW,
  );
});
