// The whole gauntlet through the built extension, in a Chromium that is set up as a person's is.
//
//   bun bench/extension/gauntlet.ts [case ...]
//
// Each page has loaded before its tab is handed over, as in real use. With OPENED=after, Legwork opens it itself.
// With DISPLAY set the browser has real windows, and BEHIND=1 then keeps the tab behind another.
import { Legwork } from "../../src/client/index.ts";
import { buildExtension, openOwnBrowser } from "../../test/extension/own-browser.ts";
import { cases } from "../../test/gauntlet/cases.ts";
import { type Player, playCase } from "../../test/gauntlet/play-case.ts";
import { programs } from "../../test/support/programs.ts";
import { startServer } from "../../test/support/server.ts";
import { SetupError } from "../support/setup-error.ts";

const wanted = process.argv.slice(2);

if (!programs.chromium) throw new SetupError("chromium is missing: apt-get install chromium");
await using server = await startServer({ POOL_MIN: "0", ALLOW_PRIVATE_HOSTS: "" });
await using own = await openOwnBrowser(await buildExtension("chrome"), { display: process.env.DISPLAY });
await own.pair(server);
const legwork = new Legwork({ url: server.origin, apiKey: server.key });

async function openInTab(url: string): Promise<Player> {
  const { origin } = new URL(url);
  const isOpenedAfter = process.env.OPENED === "after";
  const tabId = await own.openTab(isOpenedAfter ? "about:blank" : url);
  const session = legwork.sessions.use(await own.handOver(tabId, origin));
  await own.order({ type: "decide", tabId, site: origin.replace("127.0.0.1", "localhost"), rule: "once" });
  const cover = process.env.BEHIND ? [await own.openTab("about:blank")] : [];
  if (isOpenedAfter) await session.act([{ type: "goto", url }]);
  return {
    give: (name, content) => session.upload(new File([content], name)),
    see: async (view) => (await session.snapshot({ full: view === "full" })).text,
    act: async (action) => (await server.post(`/sessions/${session.id}/actions`, { actions: [action] })).results[0],
    read: async ({ name }) => (await session.download(name)).text(),
    async [Symbol.asyncDispose]() {
      const { opened = [] } = (await own.handOvers())[0] ?? {};
      await own.order({ type: "takeBack", tabId });
      await own.inExtension((ids) => chrome.tabs.remove(ids), [tabId, ...opened, ...cover]);
    },
  };
}

const chosen = cases.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
let passed = 0;
for (const { name, path } of chosen) {
  try {
    await playCase(path, openInTab);
    passed++;
  } catch (error) {
    console.log(`FAILED ${name}: ${Bun.stripANSI(String(error)).replace(/\s+/g, " ").slice(0, 400)}`);
  }
}
console.log(`${passed} of ${chosen.length} cases passed through the relay.`);
if (passed < chosen.length) process.exitCode = 1;
