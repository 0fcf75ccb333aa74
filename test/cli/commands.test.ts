import { afterAll, beforeEach, describe, expect, mock, test } from "bun:test";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { accounts } from "../../src/demo/accounts.ts";
import { startDemoSite } from "../../src/demo/site.ts";
import { busy, PASSWORD, page, QUICK_ADD, SIGN_IN, startOfficeSite } from "../jobs/office-site.ts";
import { finished, legwork, MAIN, start } from "../support/cli.ts";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/server.ts";

const site = startDemoSite();
const office = startOfficeSite();
const server = await startServer();
const scratch = mkdtempSync(join(tmpdir(), "legwork-cli-"));
let cwd: string;
beforeEach(() => {
  cwd = mkdtempSync(join(scratch, "case-"));
  office.reset();
});
afterAll(async () => {
  await Promise.all([site.close(), office[Symbol.asyncDispose](), server[Symbol.asyncDispose]()]);
  rmSync(scratch, { recursive: true, force: true });
});

const env = { LEGWORK_API_KEY: server.key };
const remote = (args: string[], stdin?: string) => legwork([...args, "--server", server.origin], { cwd, env, stdin });

describe("run", () => {
  test("progress and the result are apart, and --csv prints the rows", async () => {
    office.before = () => page('<table><tr><th>Name<th>Note<tr><td>Zoë<td>tea, "green"<tr><td>Bo<td>007</table>');
    const task = "Wait for {{name}}, then read the table on every page";
    const flags = ["--url", office.url, "--var", "name=Zoë", "--csv"];
    const { stdout, stderr, code } = await remote(["run", task, ...flags]);
    expect(code, stderr).toBe(0);
    expect(parse(stdout)).toEqual([
      ["Name", "Note"],
      ["Zoë", 'tea, "green"'],
      ["Bo", "007"],
    ]);
    expect(stderr).toMatch(/✓ Wait[\s\S]*Succeeded/);
    expect(stderr).not.toContain("\u001b");
  });

  test("in process it reaches the local host that was typed, and no other", async () => {
    const fetch = mock(() => Response.redirect(site.url));
    await using relay = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
    const { stdout, code } = await legwork(["run", "Read the page", "--url", relay.url.href, "--json"], { cwd });
    expect(fetch).toHaveBeenCalled();
    expect(JSON.parse(stdout)).toMatchObject({ status: "failed", error: { code: "blocked_url" } });
    expect(code).toBe(1);
  });

  test("downloads land in a folder without overwriting, and a secret is never printed", async () => {
    const { email, password } = accounts.plain;
    writeFileSync(
      join(cwd, "more.json"),
      JSON.stringify({ secrets: { pw: { value: password, domains: ["127.0.0.1"] } } }),
    );
    writeFileSync(join(cwd, "INV-2050.pdf"), "mine");
    const task = `Fill "Email" with "${email}", fill "Password" with {{pw}}, click "Sign in", then download "Download" near "INV-2050"`;
    const { stdout, stderr, code } = await remote([
      "run",
      task,
      "--url",
      `${site.url}/login`,
      "--with",
      "more.json",
      "--downloads",
      ".",
    ]);
    expect(code, stderr).toBe(0);
    expect(stderr).toContain("Saved INV-2050 (2).pdf");
    expect(readdirSync(cwd).sort()).toEqual(["INV-2050 (2).pdf", "INV-2050.pdf", "more.json"]);
    expect(readFileSync(join(cwd, "INV-2050 (2).pdf"), "utf8")).toStartWith("%PDF");
    expect(readFileSync(join(cwd, "INV-2050.pdf"), "utf8")).toBe("mine");
    expect(stdout + stderr).not.toContain(password);
  });

  test.each([
    ["y\n", "succeeded", 1],
    ["n\n", "failed", 0],
    ["", "stopped", 0],
  ])("an approval answered with %j ends %s", async (stdin, status, sent) => {
    office.needsLogin = false;
    const { stdout } = await remote(
      ["run", 'Click "Send"', "--url", office.url, "--approve", "submits", "--json"],
      stdin,
    );
    expect(JSON.parse(stdout).status).toBe(status);
    expect(office.stored).toHaveLength(sent);
  });

  test("Ctrl-C stops the run on the server too", async () => {
    const child = start([process.execPath, MAIN, "run", "Wait 50 seconds", "--json", "--server", server.origin], {
      cwd,
      env,
    });
    while ((await server.call("GET", "/runs?status=running")).body.data.length === 0) await Bun.sleep(50);
    child.kill("SIGINT");
    const { stdout, code } = await finished(child);
    expect(JSON.parse(stdout).status).toBe("stopped");
    expect(code).toBe(1);
  });

  test.each([
    [["run", "Click {{what}}"], "what"],
    [["run", "Find the cheapest medicine"], "model_required"],
    [["run", "Read the page", "--var", "name"], "name=value"],
    [["run", "Read the page", "--schema", "absent.json"], "--schema absent.json cannot be read"],
    [["run", "Read the page", "--with", "broken.json"], "--with broken.json is not valid"],
    [["run", "Read the page", "--headed"], "cannot be used with"],
    [["run", "Read the page", "--sign-in-url", office.url], "--sign-in-task"],
    [["retry", "job_1", "--var", "a=1"], "needs --item"],
    [["fly"], "unknown command"],
  ])("%j says what is wrong and exits 1", async (args, cause) => {
    writeFileSync(join(cwd, "broken.json"), "{");
    const { stdout, stderr, code } = await remote(args);
    expect(stderr).toContain(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect({ stdout, code }).toEqual({ stdout: "", code: 1 });
  });
});

describe("job", () => {
  const task = `Fill "First name" with {{name}}, fill "Last name" with "Chen", fill "Date of birth" with {{born}}, fill "Medical ID" with "007007", click "Submit", then wait for "Thank you"`;
  const job = (...flags: string[]) =>
    remote(["job", task, "--url", `${site.url}/intake`, "--items", "rows.csv", ...flags]);

  test("writes the results also when a row fails, and names that row", async () => {
    writeFileSync(join(cwd, "rows.csv"), "name;born\nZoë;03/04/1990\nJosé;soon\n");
    const { stdout, stderr, code } = await job("--date-order", "dmy");
    expect(stderr).toMatch(/Row 3 \(item 1\): [\s\S]*2\/2 · 1 failed/);
    expect({ stdout, code }).toEqual({ stdout: "rows.results.csv\n", code: 1 });
    expect(readFileSync(join(cwd, "rows.results.csv"), "utf8")).toMatch(/Zoë.*succeeded[\s\S]*José.*failed/);
    expect(site.received.intakes.splice(0)).toMatchObject([{ firstName: "Zoë", dateOfBirth: "1990-04-03" }]);
  });

  test("sends nothing if the results could not be written", async () => {
    writeFileSync(join(cwd, "rows.csv"), "name,born\nZoë,1990-04-03\n");
    const { stderr, code } = await job("--out", "rows.csv/results.csv");
    expect(stderr).toContain("--out");
    expect(code).toBe(1);
    expect(site.received.intakes).toEqual([]);
  });
});

describe("a job behind a login", () => {
  const NAMES = ["Ana", "Refused", "Lost", "Kept", "Forced"];
  // Another host than the work's, which a retry in process must reach as well.
  const signIn = ["--sign-in-url", office.signIn.url.replace("127.0.0.1", "localhost"), "--sign-in-task", SIGN_IN];
  const inOneTab = ["--concurrency", "1", "--no-isolate"];
  const job = (...flags: string[]) =>
    remote(["job", QUICK_ADD, "--url", office.url, ...signIn, "--with", "login.json", ...inOneTab, ...flags]);
  const names = () => office.stored.map(({ name }) => name);
  const dryResults = join(scratch, "dry.csv");
  let id: string;
  beforeEach(() => {
    office.needsLogin = false;
    const password = { value: PASSWORD, domains: ["localhost"] };
    writeFileSync(join(cwd, "login.json"), JSON.stringify({ secrets: { password } }));
  });

  test("--dry-run signs in and sends nothing, at the pace of --per-minute", async () => {
    writeFileSync(join(cwd, "rows.csv"), `name,code\n${NAMES.map((name, at) => `${name},00${at}\n`).join("")}`);
    const { stdout, stderr, code } = await job(
      "--items",
      "rows.csv",
      "--dry-run",
      "--per-minute",
      "600",
      "--out",
      dryResults,
      "--json",
    );
    expect(code, stderr).toBe(0);
    expect(stderr).toContain("5 of 5 rows filled in and not sent");
    expect([office.passwords, office.stored]).toEqual([[PASSWORD], []]);
    expect(await server.get(`/jobs/${JSON.parse(stdout).id}/settings`)).toMatchObject({ perMinute: 600 });
  });

  test("a dry run's results are all sent, and of that job's results only the refused row would be", async () => {
    office.before = ({ path, data }) => {
      if (data.name === "Kept") office.stored.push(data);
      return path === "/people" && data.name !== "Ana" && busy(data.name === "Refused" ? 422 : 500);
    };
    const { stdout, stderr } = await job("--items", dryResults, "--out", "sent.xlsx", "--json");
    id = JSON.parse(stdout).id;
    expect(JSON.parse(stdout)).toMatchObject({ skipped: 0, counts: { succeeded: 1, failed: 4 } });
    expect(stderr).toContain(`legwork mark ${id} --item 2`);
    expect(names()).toEqual(["Ana", "Kept"]);
    const again = JSON.parse((await job("--items", "sent.xlsx", "--preview")).stdout);
    expect(again).toMatchObject({ skipped: 4, rows: [{ cells: { name: "Refused", code: "001" } }] });
  });

  test("`retry` takes chosen rows with a mended value, and one in doubt only with --force", async () => {
    expect((await remote(["retry", id, "--item", "4"])).stderr).toContain("may have arrived");
    await remote(["retry", id, "--item", "1", "--item", "4", "--var", "code=009", "--force"]);
    expect(office.stored).toEqual(["Refused", "Forced"].map((name) => ({ name, code: "009" })));
  });

  test("after `mark`, a retry in process sends only the row that did not arrive", async () => {
    expect(await remote(["mark", id, "--item", "3", "--arrived", "yes"])).toMatchObject({ code: 0 });
    expect(await remote(["mark", id, "--item", "2", "--arrived", "no"])).toMatchObject({ code: 0 });
    const { stderr, code } = await legwork(["retry", id], { cwd, env: { DATA_DIR: server.dataDir } });
    expect(code, stderr).toBe(0);
    expect(stderr).toContain("5 of 5 rows done");
    expect(names()).toEqual(["Lost"]);
  });
});

describe("doctor", () => {
  test("passes on a sound set-up, and says how to add a model", async () => {
    const { stdout, code } = await legwork(["doctor"], { cwd });
    expect(stdout).toMatch(/✓ Chrome[\s\S]*✓ Database[\s\S]*✓ Browser[\s\S]*GEMINI_API_KEY/);
    expect(code).toBe(0);
  });

  test("has each model do a real task, and judges it by what the site received", async () => {
    const book = (room: string) => [
      { type: "fill", target: { name: "Your name" }, value: "Ana Lima" },
      { type: "select", target: { name: "Room" }, option: room },
      { type: "click", target: { name: "Book" } },
      { type: "done", evidence: ["Booked"] },
    ];
    const reply = ({ model, hasImage }) => {
      if (hasImage)
        return decide(
          { type: "click_at", x: model === "scripted" ? 1080 : 300, y: 520 },
          { type: "give_up", reason: "Over" },
        );
      return decide(...book(model === "scripted" ? "Lima (12 seats)" : "Oslo (4 seats)"));
    };
    await using model = startScriptedModel({ decision: [reply] });
    const { stdout, code } = await legwork(["doctor"], { cwd, env: model.env });
    expect(stdout).toContain("Pages go to openai (scripted at 127.0.0.1");
    expect(stdout).toMatch(/✓ Model openai scripted: filled in.*\n✓ Model openai scripted: clicked the right spot/);
    expect(stdout).toMatch(
      /✗ Model openai scripted-fast: .*wrong booking.*\n- Model openai scripted-fast: did not find/,
    );
    expect(code).toBe(1);
  });

  test("names every part that is broken", async () => {
    await using model = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: () => Response.json({ error: { message: "Incorrect key" } }, { status: 401 }),
    });
    writeFileSync(join(cwd, "file"), "");
    const broken = {
      CHROME_PATH: join(cwd, "absent"),
      DATA_DIR: "file/data",
      OPENAI_BASE_URL: model.url.href,
      OPENAI_MODEL: "m",
    };
    const { stdout, code } = await legwork(["doctor"], { cwd, env: broken });
    expect(stdout).toMatch(/✗ Chrome.*CHROME_PATH[\s\S]*✗ Database[\s\S]*DATA_DIR[\s\S]*✗ Model.*OPENAI_API_KEY/);
    expect(code).toBe(1);
  });
});

test("`backup` copies a running server's data, and `restore` fills only an empty DATA_DIR", async () => {
  const { id } = await server.post("/keys", { name: "Kept" });
  expect(await legwork(["backup", "copy"], { cwd, env: { DATA_DIR: server.dataDir } })).toMatchObject({ code: 0 });
  expect(await legwork(["restore", "copy"], { cwd })).toMatchObject({ code: 0 });
  expect(await legwork(["restore", "copy"], { cwd })).toMatchObject({ code: 1 });
  await using restored = await startServer({ DATA_DIR: join(cwd, "data"), POOL_MIN: "0" });
  expect((await restored.get("/keys")).data).toContainEqual(expect.objectContaining({ id }));
});

test("a wrong setting stops `serve` with its name", async () => {
  const { stderr, code } = await legwork(["serve"], { cwd, env: { POOL_MAX: "many" } });
  expect(stderr).toContain("POOL_MAX");
  expect(code).toBe(1);
});
