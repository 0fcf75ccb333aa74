import { afterAll, beforeEach, describe, expect, test } from "bun:test";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { accounts } from "../../src/demo/accounts.ts";
import { startDemoSite } from "../../src/demo/site.ts";
import { finished, legwork, MAIN, start } from "../support/cli.ts";
import { decide, startScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/server.ts";

const site = startDemoSite();
const server = await startServer();
const scratch = mkdtempSync(join(tmpdir(), "legwork-cli-"));
let cwd: string;
beforeEach(() => {
  cwd = mkdtempSync(join(scratch, "case-"));
});
afterAll(async () => {
  await Promise.all([site.close(), server[Symbol.asyncDispose]()]);
  rmSync(scratch, { recursive: true, force: true });
});

const env = { LEGWORK_API_KEY: server.key };
const remote = (args: string[], stdin?: string) => legwork([...args, "--server", server.origin], { cwd, env, stdin });

describe("run", () => {
  test("in process it reaches the local host that was typed, with progress and the result apart", async () => {
    const { stdout, stderr, code } = await legwork(
      ["run", 'Click "{{link}}", then read the table', "--url", `${site.url}/medicines`, "--var", "link=Next"],
      { cwd },
    );
    expect(code, stderr).toBe(0);
    expect(stdout).toContain("| Cefalexin |");
    expect(stdout).not.toContain("✓");
    expect(stderr).toMatch(/✓ Click[\s\S]*Succeeded/);
    expect(stderr).not.toContain("\u001b");
  });

  test("a local host that was not typed stays closed", async () => {
    await using relay = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => Response.redirect(site.url) });
    const { stdout, code } = await legwork(["run", "Read the page", "--url", relay.url.href, "--json"], { cwd });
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
  ])("an approval answered with %j ends %s", async (stdin, status, signIns) => {
    const before = site.received.signIns.length;
    const { email, password } = accounts.plain;
    const task = `Fill "Email" with "${email}", fill "Password" with "${password}", then click "Sign in"`;
    const { stdout } = await remote(
      ["run", task, "--url", `${site.url}/login`, "--approve", "submits", "--json"],
      stdin,
    );
    expect(JSON.parse(stdout).status).toBe(status);
    expect(site.received.signIns.length - before).toBe(signIns);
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
    expect(stderr).toMatch(/Row 2: [\s\S]*2\/2 · 1 failed/);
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
