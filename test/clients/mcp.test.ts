import { afterAll, expect, test } from "bun:test";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { encode } from "gpt-tokenizer";
import { actionSchema } from "../../src/contract/actions.ts";
import { startDemoSite } from "../../src/demo/site.ts";
import { bareEnv, MAIN } from "../support/cli.ts";
import { startServer } from "../support/server.ts";

const site = startDemoSite();
const server = await startServer();
afterAll(() => Promise.all([site.close(), server[Symbol.asyncDispose]()]));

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

const sessionIds = async () => (await server.call("GET", "/sessions")).body.data.map(({ id }: any) => id);

test("four tools cover every action within 2,000 tokens, and listing them opens no browser", async () => {
  await using mcp = await connect(overHttp(server.key));
  const { tools } = await mcp.client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["run_task", "act", "look", "files"]);
  expect(encode(JSON.stringify(tools)).length).toBeLessThan(2000);
  for (const { shape } of actionSchema.options) expect(tools[1]!.description).toContain(`\n${shape.type.value}(`);
  expect(await sessionIds()).toEqual([]);
});

test("a client's own model can look, act by ref, hand over a task and use files, in one browser", async () => {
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

  await mcp.call("files", { name: "note.txt", text: "Olá" });
  expect((await mcp.call("files")).text).toContain("note.txt");
  expect((await mcp.call("files", { name: "note.txt" })).text).toBe("Olá");

  await transport.terminateSession();
  expect(await sessionIds()).toEqual([]);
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

test("`legwork mcp` drives a browser over stdio, with no server and no key", async () => {
  using folder = mkdtempDisposableSync(join(tmpdir(), "legwork-mcp-"));
  const env = bareEnv({ ALLOW_PRIVATE_HOSTS: new URL(site.url).host });
  const stdio = new StdioClientTransport({ command: process.execPath, args: [MAIN, "mcp"], cwd: folder.path, env });
  await using mcp = await connect(stdio);
  const { text } = await mcp.call("act", { actions: [{ type: "goto", url: `${site.url}/medicines` }] });
  expect(text).toContain("Amoxicillin");
});
