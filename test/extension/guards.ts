// The extension's own guards, against a stand-in server that asks for more than Legwork's does.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ExtensionRelay } from "../../src/browser/relay/relay.ts";
import { BROWSER_SESSION } from "../../src/contract/relay.ts";
import { socketHandlers } from "../../src/http/sockets.ts";
import { scratchFolder } from "../support/browser.ts";
import { until } from "../support/server.ts";
import type { World } from "./setup.ts";
import { LOGIN } from "./site.ts";

function startStandIn() {
  const relay = new ExtensionRelay(() => {});
  const headers = { "access-control-allow-origin": "*", "access-control-allow-headers": "authorization, *" };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    websocket: socketHandlers,
    fetch(request, self) {
      if (self.upgrade(request, { data: { open: (wire) => relay.accept(wire) } })) return;
      return Response.json({ id: "ses_1", token: "any", relayUrl: "/relay" }, { headers });
    },
  });
  return { url: server.url.origin, relay, [Symbol.dispose]: () => void server.stop(true) };
}

export function testGuards({ desk, own, panel, openDesk }: World) {
  test("a server gets no cookie, no file, no other tab and no site that is barred", async () => {
    await panel.page.goto("about:blank").catch(() => {});
    using standIn = startStandIn();
    const pairing = { url: standIn.url, credential: "any", name: "Test" };
    await own.inExtension((pairing) => chrome.storage.local.set({ pairing }), pairing);
    await using other = await openDesk();
    await using tab = await openDesk();
    await own.handOver(tab.tabId, desk.url);
    await own.order({ type: "decide", site: desk.elsewhere.url, rule: "never" });

    const heard: any[] = [];
    const attachment = await standIn.relay.begin((message) => heard.push(message));
    let lastId = 0;
    async function call(method: string, params = {}, sessionId = `tab-${tab.tabId}`) {
      const id = ++lastId;
      attachment.send({ id, sessionId, method, params });
      const { result, error } = await until(() => heard.find((message) => message.id === id));
      return error?.message ?? result;
    }
    await call("Target.setAutoAttach", {}, BROWSER_SESSION);
    expect(heard.filter(({ method }) => method === "Target.attachedToTarget")).toHaveLength(1);

    for (const method of ["Network.getCookies", "Storage.getCookies", "Target.getTargets", "DOM.setFileInputFiles"])
      for (const level of [undefined, BROWSER_SESSION]) expect(await call(method, {}, level)).toContain("not relay");
    expect(await call("Page.reload", {}, `tab-${other.tabId}`)).toContain("not found");
    const file = join(scratchFolder(), "own.txt");
    await Bun.write(file, "The person's own");
    expect(await call("Page.navigate", { url: pathToFileURL(file).href })).toContain("Only web pages");

    desk.elsewhere.requests.length = 0;
    await call("Fetch.enable", { patterns: [] });
    expect(await call("Page.navigate", { url: desk.elsewhere.url })).toMatchObject({ errorText: "net::ERR_ABORTED" });
    expect(desk.elsewhere.requests).toEqual([]);

    // The desk is sent its cookie, and sets it again.
    await call("Fetch.enable", { patterns: [{ requestStage: "Request" }, { requestStage: "Response" }] });
    const loaded = call("Page.navigate", { url: `${desk.url}/rota` });
    const paused = () => heard.filter(({ method }) => method === "Fetch.requestPaused");
    for (const stage of [0, 1])
      await call("Fetch.continueRequest", { requestId: (await until(() => paused()[stage])).params.requestId });
    await loaded;
    await tab.page.waitForSelector("text/Marek");
    expect(heard.map(({ method }) => method)).toContain("Network.responseReceived");
    expect(JSON.stringify(heard)).not.toContain(LOGIN);

    expect(await other.page.evaluate("typeof chrome.runtime")).toBe("undefined");
    attachment.end();
  });
}
