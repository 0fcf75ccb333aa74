import { afterAll, expect, test } from "bun:test";
import { mkdtempDisposableSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as Modern from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernStdio } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { encode } from "gpt-tokenizer";
import { actionSchema } from "../../src/contract/actions.ts";
import { startDemoSite } from "../../src/demo/site.ts";
import { LITERAL, startFormSite } from "../jobs/form-site.ts";
import { ADD, PASSWORD, startOfficeSite } from "../jobs/office-site.ts";
import { bareEnv, MAIN } from "../support/cli.ts";
import { startServer, until } from "../support/server.ts";

const site = startDemoSite();
const office = startOfficeSite();
const server = await startServer();
afterAll(() => Promise.all([site.close(), office[Symbol.asyncDispose](), server[Symbol.asyncDispose]()]));

const overHttp = (key: string, sessionId?: string) =>
  new StreamableHTTPClientTransport(new URL("/mcp", server.origin), {
    sessionId,
    requestInit: { headers: { authorization: `Bearer ${key}` } },
  });

async function connect(transport: Transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  async function call(name: string, input: Record<string, unknown> = {}, options = {}) {
    const { content, isError }: any = await client.callTool({ name, arguments: input }, undefined, options);
    return { ...content[0], isError: Boolean(isError) };
  }
  return { client, call, [Symbol.asyncDispose]: () => client.close() };
}

const asOperator = { requestInit: { headers: { authorization: `Bearer ${server.key}` } } };

async function connectModern(transport: Modern.Transport) {
  const client = new Modern.Client(
    { name: "test", version: "1" },
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  await client.connect(transport);
  const call = async (name: string, input = {}): Promise<any> =>
    (await client.callTool({ name, arguments: input })).content[0];
  return { call, [Symbol.asyncDispose]: () => client.close() };
}

const sessionIds = async () => (await server.call("GET", "/sessions")).body.data.map(({ id }: any) => id);

test("four tools cover every action within 2,000 tokens, and listing them opens no browser", async () => {
  await using mcp = await connect(overHttp(server.key));
  const { tools } = await mcp.client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["run_task", "act", "look", "files"]);
  expect(encode(JSON.stringify(tools)).length).toBeLessThan(2000);
  for (const { shape } of actionSchema.options) expect(tools[1]!.description).toContain(`\n${shape.type.value}(`);
  expect(await sessionIds()).toEqual([]);
});

test("a client's own model can look, act by ref, hand over tasks, dry ones behind a login too, and use files, in one browser", async () => {
  const transport = overHttp(server.key);
  await using mcp = await connect(transport);
  const opened = await mcp.call("act", { actions: [{ type: "goto", url: `${site.url}/intake` }] });
  const ref = /\[(e\d+) textbox "First name"/.exec(opened.text)![1];
  await mcp.call("act", { actions: [{ type: "fill", target: { ref }, value: "Mei" }] });
  expect((await mcp.call("look")).text).toContain('="Mei"');
  expect(await mcp.call("look", { view: "screenshot" })).toMatchObject({ type: "image", mimeType: "image/png" });

  const progress: string[] = [];
  const task = `Fill "Last name" with "Chen", fill "Date of birth" with "1990-01-02", fill "Medical ID" with "123456", click "Submit", then wait for "Thank you"`;
  const done = await mcp.call("run_task", { task }, { onprogress: ({ message }: any) => progress.push(message) });
  expect(JSON.parse(done.text)).toMatchObject({ status: "succeeded", committed: true });
  expect(progress).toContain("Click “Submit”");
  expect(site.received.intakes).toMatchObject([{ firstName: "Mei", lastName: "Chen" }]);

  const vars = { name: "Mei", code: "007", password: PASSWORD };
  const dry = await mcp.call("run_task", { task: ADD, url: office.url, vars, signIn: office.signIn, dryRun: true });
  expect(JSON.parse(dry.text)).toMatchObject({
    verified: "dry_run",
    committed: false,
    result: { fields: { Code: "007" } },
  });
  expect([office.passwords, office.stored]).toEqual([[PASSWORD], []]);

  await mcp.call("files", { name: "note.txt", text: "Olá" });
  expect((await mcp.call("files")).text).toContain("note.txt");
  expect((await mcp.call("files", { name: "note.txt" })).text).toBe("Olá");

  await transport.terminateSession();
  expect(await sessionIds()).toEqual([]);
});

test("a job can be started, paused, resumed, and retried with a mended row", async () => {
  await using forms = startFormSite();
  await using mcp = await connect(overHttp(server.key));
  const call = async (input: object) => JSON.parse((await mcp.call("run_task", input)).text);
  const items = [
    { name: "Ana", code: "1" },
    { name: "Bo", code: "far too long" },
  ];
  const opened = Promise.withResolvers();
  forms.onOpen = () => opened.promise;
  const { runId } = await call({ task: LITERAL, url: forms.url, job: { items, concurrency: 1 }, waitSeconds: 0 });
  expect((await call({ runId, job: { action: "pause" } })).status).toBe("paused");
  opened.resolve();
  expect(await call({ runId, job: { action: "resume" } })).toMatchObject({
    counts: { succeeded: 1, failed: 1 },
    items: [{ index: 1, arrived: "no" }],
  });
  const mended = [{ index: 1, vars: { code: "2" } }];
  expect((await call({ runId, job: { action: "retry", items: mended } })).status).toBe("succeeded");
  expect(forms.received.map(({ code }) => code)).toEqual(["1", "2"]);
});

test("failures are tool errors that a model can act on, and an expired browser is replaced", async () => {
  await using mcp = await connect(overHttp(server.key));
  const failure = (text: string) => ({ isError: true, text: expect.stringContaining(text) });
  expect(await mcp.call("act", { actions: [{ type: "fill", target: { name: "A" } }] })).toMatchObject(failure("value"));
  expect(await mcp.call("run_task", { task: "Find the cheapest" })).toMatchObject(failure("model_required"));
  for (const id of await sessionIds()) await server.call("DELETE", `/sessions/${id}`);
  const click = { type: "click", target: { name: "Absent" }, timeoutMs: 0 };
  expect(await mcp.call("act", { actions: [click] })).toMatchObject(failure("target_not_found"));
});

test("/mcp needs a key, and a connection answers only to its own", async () => {
  await expect(connect(overHttp("wrong"))).rejects.toMatchObject({ code: 401 });
  const mine = overHttp(server.key);
  await using _ = await connect(mine);
  const { key } = (await server.call("POST", "/keys", { body: { name: "Other" } })).body;
  await using other = await connect(overHttp(key, mine.sessionId));
  await expect(other.call("look")).rejects.toMatchObject({ code: 404 });
});

const SLOW_SUBMIT = (ms: number) => ({
  url: office.url,
  task: `Fill "Name" with "Li", click "Send", wait ${ms} ms, then wait for "Thank you"`,
});

test("a long run answers in time with its id; a retry joins it, and the id waits on or stops it", async () => {
  await using mcp = await connectModern(
    new Modern.StreamableHTTPClientTransport(new URL("/mcp", server.origin), asOperator),
  );
  const runTask = async (input) => JSON.parse((await mcp.call("run_task", input)).text);
  office.reset();
  office.needsLogin = false;
  const first = await runTask({ ...SLOW_SUBMIT(500), waitSeconds: 0 });
  expect(first).toMatchObject({
    status: expect.stringMatching(/queued|running/),
    next: expect.stringContaining(first.runId),
  });
  expect(await runTask(SLOW_SUBMIT(500))).toMatchObject({ runId: first.runId, status: "succeeded" });
  expect(await runTask({ runId: first.runId })).toMatchObject({ status: "succeeded", committed: true });
  expect(office.stored).toHaveLength(1);
  expect((await mcp.call("look")).text).toContain("Thank you");

  const again = await runTask({ ...SLOW_SUBMIT(500), waitSeconds: 0 });
  expect(again.runId).not.toBe(first.runId);
  expect((await runTask({ runId: again.runId, stop: true })).status).toBe("stopped");

  const url = new URL("/mcp?browser=second", server.origin);
  await using other = await connectModern(new Modern.StreamableHTTPClientTransport(url, asOperator));
  expect((await other.call("look")).text).toContain("about:blank");
});

test("a call that its client gave up on stops its run, and a retry is told what was sent", async () => {
  await using mcp = await connect(overHttp(server.key));
  office.reset();
  office.needsLogin = false;
  const giveUp = new AbortController();
  const abandoned = mcp.call("run_task", SLOW_SUBMIT(30_000), { signal: giveUp.signal }).catch(() => {});
  await until(() => office.stored.length > 0);
  giveUp.abort();
  await abandoned;
  const retried = await mcp.call("run_task", SLOW_SUBMIT(30_000));
  expect(JSON.parse(retried.text)).toMatchObject({ status: "stopped", committed: true });
  expect(office.stored).toHaveLength(1);
});

test.each([
  ["2025", "file:./dev.db"],
  ["2026", "postgres://localhost/shop"],
])(
  "`legwork mcp` speaks %s's revision on stdio, and leaves alone a project with DATABASE_URL=%s",
  async (era, database) => {
    using folder = mkdtempDisposableSync(join(tmpdir(), "legwork-mcp-"));
    const cwd = join(folder.path, "project");
    await Bun.write(join(cwd, ".env"), `DATABASE_URL="${database}"\nLOG_LEVEL=$USER-trace\nDATA_DIR=theirs`);
    const env = bareEnv({ ALLOW_PRIVATE_HOSTS: new URL(site.url).host, DATA_DIR: join(folder.path, "data") });
    const command = { command: process.execPath, args: [MAIN, "mcp"], cwd, env, stderr: "ignore" as const };
    await using mcp = await (era === "2025"
      ? connect(new StdioClientTransport(command))
      : connectModern(new ModernStdio(command)));
    // Both reach the database. One browser is enough.
    const { text } = await (era === "2025"
      ? mcp.call("act", { actions: [{ type: "goto", url: `${site.url}/medicines` }] })
      : mcp.call("run_task", { runId: "run_none" }));
    expect(text).toContain(era === "2025" ? "Amoxicillin" : "not_found");
    expect(readdirSync(cwd)).toEqual([".env"]);
  },
);
