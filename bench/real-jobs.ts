/** Does one real job on each real page through the actions route, and checks what the page then shows. */
import { ok, strictEqual } from "node:assert";
import { join } from "node:path";
import { spawnServer } from "../test/support/server.ts";
import { realJobs, WIKI_TEXT } from "./support/real-jobs.ts";
import { startRealSites } from "./support/real-sites.ts";

using sites = await startRealSites();
await using server = await spawnServer();
for (const [name, url] of Object.entries(sites.pages)) {
  const { actions = [], shows = [] } = realJobs[name] ?? {};
  const path = `/sessions/${(await server.post("/sessions")).id}`;
  const { results } = await server.post(`${path}/actions`, { actions: [{ type: "goto", url }, ...actions] });
  ok(results.at(-1).ok, `${name}: ${results.at(-1).error?.message}`);
  const { text } = await server.get(`${path}/snapshot?full=true`);
  for (const wanted of shows)
    ok(text.match(typeof wanted === "string" ? RegExp.escape(wanted) : wanted), `${name} lacks ${wanted}`);
  console.log(`${name}: ${actions.length} actions, done`);
  await server.call("DELETE", path);
}
strictEqual(await Bun.file(join(sites.wikiPages, "wiki/welcome.txt")).text(), WIKI_TEXT);
console.log("The wiki's file on disk is exactly the text that was typed.");
