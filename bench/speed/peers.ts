import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { requireProgram } from "../support/setup-error.ts";
import { npmPackages, pythonPackages, run } from "../support/tools.ts";
import { type Contender, lineByLine, startChrome, VIEWPORT } from "./contender.ts";

const installed = (): Promise<string> => npmPackages("peers", ["agent-browser@0.41.2", "@playwright/mcp@0.0.86"]);
const ariaRef = (snapshot: string, name: string): string | undefined =>
  snapshot.match(new RegExp(`"${name}".*?ref=(\\w+)`))?.[1];

/** A Chrome and a folder for one peer, which are cleared away with it. */
async function chromeForPeer() {
  const stack = new AsyncDisposableStack();
  const home = stack.adopt(mkdtempSync(join(tmpdir(), "peer-")), (path) =>
    rmSync(path, { recursive: true, force: true }),
  );
  const chrome = stack.adopt(await startChrome(), (browser) => browser.close());
  await (await chrome.pages())[0]?.setViewport(VIEWPORT);
  return { stack, home, endpoint: chrome.wsEndpoint(), [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

/** Straight to its daemon's socket, which spares it the start of its command line on every call. */
export async function agentBrowser(): Promise<Contender> {
  const { stack, home, endpoint, ...disposal } = await chromeForPeer();
  const program = join(await installed(), `agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  chmodSync(program, 0o755);
  const env = { HOME: home, AGENT_BROWSER_SOCKET_DIR: home, DO_NOT_TRACK: "1" };
  run([program, "--cdp", endpoint, "get", "url"], home, env);
  stack.defer(() => void run([program, "close"], home, env));
  const socket = stack.adopt(connect(join(home, "default.sock")), (open) => void open.destroy());
  const exchange = lineByLine((line) => socket.write(line), socket);
  const ask = async (action: string, fields: object = {}) => {
    const { success, data, error } = await exchange({ id: crypto.randomUUID(), action, ...fields });
    if (!success) throw new Error(`agent-browser: ${error}`);
    return data;
  };
  const snapshot = async (): Promise<string> => (await ask("snapshot")).snapshot;
  return {
    ...disposal,
    name: "agent-browser",
    open: (url) => ask("navigate", { url }),
    snapshot,
    refOf: ariaRef,
    click: (ref) => ask("click", { selector: `@${ref}` }).then(snapshot),
    async fill(fields) {
      for (const [ref, value] of fields) await ask("fill", { selector: `@${ref}`, value });
      return snapshot();
    },
  };
}

/** With its half-second wait after each action turned off. */
export async function playwrightMcp(): Promise<Contender> {
  requireProgram("node", "Playwright MCP needs Node 20 or later.");
  const { stack, home, endpoint, ...disposal } = await chromeForPeer();
  const flags = ["--cdp-endpoint", endpoint, "--timeout-settle", "0", "--snapshot-mode", "none", "--codegen", "none"];
  const args = [join(await installed(), "@playwright/mcp/cli.js"), ...flags];
  const client = stack.adopt(new Client({ name: "bench", version: "1" }), (open) => open.close());
  await client.connect(new StdioClientTransport({ command: "node", args, cwd: home, env: { HOME: home } }));
  const ask = async (name: string, fields: Record<string, unknown> = {}): Promise<string> => {
    const { content, isError } = await client.callTool({ name, arguments: fields });
    const text = Array.isArray(content) ? content.map((part) => part.text).join("\n") : "";
    if (isError) throw new Error(`Playwright MCP: ${text}`);
    return text;
  };
  const snapshot = (): Promise<string> => ask("browser_snapshot");
  return {
    ...disposal,
    name: "Playwright MCP",
    open: (url) => ask("browser_navigate", { url }),
    snapshot,
    refOf: ariaRef,
    click: (target) => ask("browser_click", { target }).then(snapshot),
    fill: (fields) =>
      ask("browser_fill_form", {
        fields: fields.map(([target, value]) => ({ target, value, name: target, type: "textbox" })),
      }).then(snapshot),
  };
}

/** With its waits, highlighting, screenshots and extensions turned off. */
export async function browserUse(): Promise<Contender> {
  const python = join(await pythonPackages("browser-use", ["browser-use==0.13.14"]), "python");
  const { stack, home, endpoint, ...disposal } = await chromeForPeer();
  const quiet = {
    ANONYMIZED_TELEMETRY: "false",
    BROWSER_USE_CLOUD_SYNC: "false",
    BROWSER_USE_VERSION_CHECK: "false",
    BROWSER_USE_SETUP_LOGGING: "false",
  };
  const tools = Bun.spawn([python, join(import.meta.dir, "browser_use_tools.py"), endpoint], {
    env: { HOME: home, ...quiet },
    stdin: "pipe",
    stderr: "ignore",
  });
  stack.defer(() => tools.kill("SIGKILL"));
  const ask = lineByLine((line) => tools.stdin.write(line) && tools.stdin.flush(), tools.stdout);
  return {
    ...disposal,
    name: "browser-use",
    open: (url) => ask({ url }),
    snapshot: () => ask({}),
    refOf: (snapshot, name) =>
      snapshot.match(new RegExp(`\\[(\\d+)\\]<(input|button)[^>]*(${name}\\b|>\\s*${name})`))?.[1],
    click: (click) => ask({ click }),
    fill: (fields) => ask({ fields }),
  };
}
