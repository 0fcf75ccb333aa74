import { afterAll, afterEach, expect } from "bun:test";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startApp } from "../../src/app.ts";
import { readSettings } from "../../src/base/settings.ts";
import { Legwork } from "../../src/client/index.ts";
import { startDemoSite } from "../../src/demo/site.ts";
import { bareEnv } from "../support/cli.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { until } from "../support/server.ts";
import { openViewer } from "./viewer.ts";

export const KEY = "console-test-key";

/** The network between the console and its server. */
async function startLine(origin: string) {
  const state = { isDown: false, losesAnswerOf: "" };
  const server = createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    if (state.isDown) return outgoing.destroy();
    const onward = request(origin + url, { method, headers }, (answer) => {
      // A gateway that gives up. The client does not try a 500 again by itself.
      if (`${method} ${url}` === state.losesAnswerOf) return outgoing.writeHead(500).end();
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers));
      outgoing.on("close", () => answer.destroy());
    });
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return Object.assign(state, {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut() {
      state.isDown = true;
      server.closeAllConnections();
    },
    close: () => server.close().closeAllConnections(),
  });
}

/** A server with the sample site and a scripted model, and a person at its console, for the tests of one file. */
export async function openConsole() {
  const scratch = mkdtempDisposableSync(join(tmpdir(), "legwork-console-"));
  const site = startDemoSite();
  const model = startScriptedModel();
  const env = { PORT: "0", LEGWORK_API_KEY: KEY, DATA_DIR: scratch.path, LOG_LEVEL: "silent", DRAIN_TIMEOUT_MS: "0" };
  const settings = readSettings({ ...env, ...model.env, ALLOW_PRIVATE_HOSTS: "127.0.0.1" }, bareEnv());
  const app = await startApp(settings, { sampleSite: site.url });
  const line = await startLine(app.origin);
  const user = await openViewer(line.origin, scratch.path);

  afterEach(() => expect(user.faults.splice(0)).toEqual([]));
  afterAll(async () => {
    await user.close();
    line.close();
    await Promise.all([app.close(), site.close(), model[Symbol.asyncDispose]()]);
    scratch.remove();
  });

  async function newChat() {
    await user.follow("Agent");
    await user.finds("Task", "textbox");
    if ((await user.text()).includes("New chat")) await user.press("New chat");
    await user.sees("What needs doing?");
  }

  return {
    site,
    model,
    line,
    user,
    legwork: new Legwork({ url: app.origin, apiKey: KEY }),
    newChat,
    async ask(task: string, path: string) {
      await newChat();
      await user.type("Task", task);
      await user.type("Start address", site.url + path);
      await user.page.keyboard.press("Enter");
    },
    fileOf(name: string, content: string | Uint8Array) {
      writeFileSync(join(scratch.path, name), content);
      return join(scratch.path, name);
    },
    /** The path of a download, once it is whole. */
    async downloaded(name: string) {
      const path = join(scratch.path, name);
      await until(() => Bun.file(path).size > 0);
      return path;
    },
  };
}
