import { afterAll, expect, test } from "bun:test";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { agentUnderTest, done, giveUp, html } from "../agent/harness.ts";
import { exec, ROOT } from "../support/cli.ts";
import { decide } from "../support/scripted-model.ts";

const agent = agentUnderTest(() => ({ WORKSPACE: "on" }));
const site = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  routes: {
    "/": () => html(`<a href="/41.20" download="a.csv">May</a> <a href="/58.85" download="b.csv">June</a>`),
    "/:total": ({ params }) => new Response(`total,${params.total}\n`, { headers: { "content-type": "text/csv" } }),
  },
});
afterAll(() => site.stop(true));

const terminal = (command: string) => ({ type: "terminal", command });
const file = (op: string, path: string, more = {}) => ({ type: "file", op, path, ...more });
const newSession = async () => (await agent.server().post("/sessions")).id;
const textAt = async (path: string) => (await agent.server().fetch("GET", path)).text();

/** Takes each action in a turn of its own, and gives their results. */
async function resultsOf(body: object, ...actions: object[]) {
  const decision = [...actions, giveUp].map((action) => decide(action));
  const run = await agent.run({ task: "Tidy up", workspace: true, ...body }, { decision });
  return (await agent.steps(run)).slice(0, actions.length).map(({ result }) => result.text ?? result.error.code);
}

test("downloads are totalled into a CSV that the user gets", async () => {
  const download = (name: string) => ({ type: "download", target: { name } });
  const sum = terminal(`awk -F, '{s+=$2} END {printf "sum,%.2f\\n", s}' a.csv b.csv | tee totals.csv; rm b.csv`);
  const run = await agent.run(
    { task: "Download the invoices and total them into a CSV", url: `${site.url}`, workspace: true, session: {} },
    { decision: [decide(download("May"), download("June"), sum), decide(done("100.05", "sum,100.05"))] },
  );
  expect(run).toMatchObject({ error: null, verified: "evidence", files: [{ name: "a.csv" }, { name: "totals.csv" }] });
  expect(await textAt(run.files[1].url)).toBe("sum,100.05\n");
  expect(agent.calls("decision")[0]).toMatchObject({
    system: expect.stringContaining("terminal(command)"),
    user: expect.stringContaining("There is no network"),
  });
});

test("what a command only echoes is no evidence", async () => {
  const decision = [decide(terminal("echo Payment received")), decide(done("Paid", "Payment received"))];
  const run = await agent.run({ task: "Check the payment", workspace: true }, { decision });
  expect(run.error.code).toBe("not_verified");
});

test("a run that did not ask for the workspace is not offered it, and cannot use it", async () => {
  expect(await resultsOf({ workspace: false }, terminal("ls"), file("read", "a"))).toEqual(["forbidden", "forbidden"]);
  expect(agent.calls("decision")[0]?.raw).not.toContain("terminal");
});

test("files and folders last as long as their session, and no other sees them", async () => {
  const sessionId = await newSession();
  await agent.server().fetch("PUT", `/sessions/${sessionId}/files/given.txt`, { body: "größe" });
  await resultsOf({ sessionId }, terminal("mkdir -p out/empty; mv given.txt out; echo 1 > n"), terminal("echo 2 >> n"));
  expect(await resultsOf({ sessionId }, file("read", "/workspace/out/given.txt"), terminal("ls out"))).toEqual([
    "größe",
    "empty\ngiven.txt",
  ]);
  const { data } = await agent.server().get(`/sessions/${sessionId}/files`);
  expect(data.map(({ name }) => name)).toEqual([".workspace.tar", "n"]);
  expect(await textAt(data[1].url)).toBe("1\n2\n");
  expect(await resultsOf({ session: {} }, terminal(`ls -A; ls ${agent.server().dataDir} 2>/dev/null; true`))).toEqual([
    "(no output)",
  ]);
  await agent.server().call("DELETE", `/sessions/${sessionId}`);
});

test("no path or link leads out, by the file tool or the files routes", async () => {
  using outside = mkdtempDisposableSync(join(tmpdir(), "legwork-canary-"));
  const canary = join(outside.path, "canary.txt");
  await Bun.write(canary, "yellow-bird");
  const sessionId = await newSession();
  const link = terminal(`ln -s ${canary} link; ln -s ${outside.path} folder; ls`);
  const first = await resultsOf(
    { sessionId },
    link,
    file("read", "link"),
    file("write", "folder/canary.txt", { content: "x" }),
  );
  const second = await resultsOf({ sessionId }, file("read", canary), file("write", `../${canary}`, { content: "x" }));
  expect([...first, ...second]).toEqual(["folder\nlink", ...Array(4).fill("forbidden")]);
  expect((await agent.server().fetch("GET", `/sessions/${sessionId}/files/link`)).status).toBe(404);
  await agent.server().fetch("PUT", `/sessions/${sessionId}/files/link`, { body: "x" });
  expect(await Bun.file(canary).text()).toBe("yellow-bird");
  await agent.server().call("DELETE", `/sessions/${sessionId}`);
});

test("a failure, too many files and a secret each fail their step", async () => {
  const secrets = { pin: { value: "4711-secret", domains: ["127.0.0.1"] } };
  const steps = [terminal("exit 2"), terminal("touch $(seq 1001)"), terminal("echo {{pin}}")];
  expect(await resultsOf({ secrets }, ...steps)).toEqual(["command_failed", "limit_exceeded", "blocked_secret"]);
});

test.each(["submits", "all"])("approve: %s shows the command, and a refusal keeps it from running", async (approve) => {
  const id = await agent.start(
    { task: "Tidy up", workspace: true, approve },
    { decision: [decide(terminal("touch x"))] },
  );
  const { waiting } = await agent.until(id, (run) => run.waiting);
  expect(waiting.message).toBe('Allow terminal "touch x"?');
  await agent.server().post(`/runs/${id}/answer`, { id: waiting.id, approve: false });
  expect(await agent.until(id, () => false)).toMatchObject({ files: [], error: { code: "approval_denied" } });
});

test("without bubblewrap, commands go to just-bash", async () => {
  const choose = `const { chooseSandbox } = await import("./src/workspace/choose.ts");
    console.log((await chooseSandbox(".", console)).name);`;
  const { stdout, stderr } = await exec([process.execPath, "-e", choose], { cwd: ROOT, env: { PATH: "/nowhere" } });
  expect([stdout, stderr]).toEqual(["just-bash\n", expect.stringContaining("not installed")]);
});
