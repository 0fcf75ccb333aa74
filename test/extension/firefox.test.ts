import { expect, test } from "bun:test";
import { servePages } from "../support/browser.ts";
import { programs } from "../support/programs.ts";
import { startServer } from "../support/server.ts";
import { buildExtension } from "./own-browser.ts";
import { openOwnFirefox } from "./own-firefox.ts";

test.skipIf(!programs.firefox)(
  "in Firefox the sidebar runs a task in a browser of the server's, and says so",
  async () => {
    const senders: string[] = [];
    await using stack = new AsyncDisposableStack();
    const site = stack.use(
      servePages({
        "/": "<title>Front desk</title><h1>Room 12</h1><form method=post action=/order><button>Order towels</button></form>",
        "/order": ({ headers }) => new Response(senders.push(`${headers.get("user-agent")}`) && "Towels are ordered"),
      }),
    );
    const building = buildExtension("firefox");
    const server = stack.use(await startServer({ POOL_MIN: "0" }));
    const sidebar = await openOwnFirefox(stack, await building);
    await (await sidebar.browser.newPage()).goto(site.url);

    await sidebar.type("[name=url]", server.origin);
    await sidebar.type("[name=code]", (await server.post("/pairings")).code);
    await sidebar.press("Pair");
    await sidebar.press("Open it on the server");
    await sidebar.sees("This is a browser on the server, not your tab");
    await sidebar.holds((document) => document.querySelector<HTMLImageElement>("main img")?.naturalWidth);
    await sidebar.type("textarea", 'Click "Order towels", then wait for "Towels are ordered"');
    await sidebar.press("Run");
    await sidebar.press("Approve");
    await sidebar.sees("Succeeded");
    expect(senders).toEqual([expect.stringContaining("Chrome")]);
  },
  180_000,
);
