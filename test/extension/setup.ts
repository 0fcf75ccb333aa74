// One server, and one person's Chromium with the built extension, for all the parts of chrome.test.ts.
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { viewerOf } from "../console/viewer.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { spawnServer, until } from "../support/server.ts";
import { buildExtension, openOwnBrowser } from "./own-browser.ts";
import { serveDesk } from "./site.ts";

/** The network between the browser and its server. */
async function startLine(origin: string) {
  const sockets = new Set<Socket>();
  const line = createServer((near) => {
    const far = connect(Number(new URL(origin).port), "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.setNoDelay().pipe(to);
      from.on("error", () => {}).on("close", () => sockets.delete(from) && to.destroy());
    }
  });
  await new Promise<void>((resolve) => line.listen(0, "127.0.0.1", resolve));
  const cut = () => sockets.forEach((socket) => void socket.destroy());
  return {
    origin: `http://127.0.0.1:${(line.address() as AddressInfo).port}`,
    cut,
    [Symbol.dispose]: () => line.close() && cut(),
  };
}

export type World = Awaited<ReturnType<typeof openWorld>>;

export async function openWorld(stack: AsyncDisposableStack, display = "") {
  const desk = stack.use(serveDesk());
  const model = stack.use(startScriptedModel());
  // The server may reach no host of loopback, so what it does there it does through the tab.
  const starting = spawnServer({ ...model.env, POOL_MIN: "0", ALLOW_PRIVATE_HOSTS: "" }).then((it) => stack.use(it));
  const own = stack.use(await openOwnBrowser(await buildExtension("chrome"), { display }));
  const server = await starting;
  const line = stack.use(await startLine(server.origin));
  const panel = await viewerOf(await own.openPanel(), line.origin);
  let running = server;

  /** Opens the desk in a new tab, in front. */
  async function openDesk() {
    const url = `${desk.url}/?${crypto.randomUUID()}`;
    const tabId = await own.openTab(url);
    const page = await own.pageAt(url);
    const handOver = async () => (await own.handOvers()).find((each) => each.tabId === tabId);
    async function close() {
      const ids = [tabId, ...((await handOver())?.opened ?? [])];
      await own.inExtension((all) => Promise.allSettled(all.map((id) => chrome.tabs.remove(id))), ids);
    }
    return { tabId, page, handOver, [Symbol.asyncDispose]: close };
  }

  return {
    ...{ desk, model, server, line, own, panel, openDesk },
    /** Likewise, and hands it over in the panel, whose chat is then open. */
    async handOverDesk() {
      const tab = await openDesk();
      await panel.follow("Chat");
      await panel.press("Allow once");
      await panel.sees("What should be done here?");
      return { ...tab, sessionId: (await tab.handOver()).sessionId as string };
    },
    async ask(task: string) {
      await panel.type("Task", task);
      await panel.press("Run");
    },
    ended: (runId: string) =>
      until(
        () =>
          server.get(`/runs/${runId}`).then(
            (run) => run.endedAt && run,
            () => false,
          ),
        50_000,
      ) as Promise<any>,
    async crashAndRestart() {
      await running.kill("SIGKILL");
      running = stack.use(await spawnServer(server.settings));
    },
  };
}
