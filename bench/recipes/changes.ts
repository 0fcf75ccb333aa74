// Learns a recipe, changes the site, and replays: bun bench/recipes/changes.ts [part of a change's name]
// The site's own records are the judge. The model is scripted, so "mended" shows that a takeover can
// succeed and is saved, and says nothing of a real model's skill.
import { decide, startScriptedModel } from "../../test/support/scripted-model.ts";
import { startServer } from "../../test/support/server.ts";
import { formScenario } from "./form-changes.ts";
import { readScenario, rowScenario } from "./list-changes.ts";
import { type Change, type Page, respond, type Scenario, type Sent, type Vars } from "./scenario.ts";

const VERDICTS = ["replayed", "mended with a model", "failed honestly", "wrong"] as const;
const AT_ONCE = 4;
const GIVE_UP = decide({ type: "give_up", reason: "The page no longer allows it" });

/** Whatever `/store` answers without an error counts as stored. */
function startSite(first: Record<string, Page>) {
  const state: { pages: Record<string, Page>; stored: Sent[] } = { pages: first, stored: [] };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { pathname } = new URL(request.url);
      const sent = Object.fromEntries(new URLSearchParams(await request.text()));
      const page = state.pages[pathname] ?? (() => respond("Not found", 404));
      const answer = typeof page === "string" ? page : page(sent);
      if (pathname === "/store" && typeof answer === "string") state.stored.push(sent);
      return typeof answer === "string" ? respond(answer) : answer;
    },
  });
  return { state, url: server.url.href, [Symbol.asyncDispose]: () => server.stop(true) };
}

const scripts = new Map<string, object[]>();
const nextDecision = ({ user }: { user: string }): object =>
  [...scripts].find(([host]) => user.includes(host))?.[1].shift() ?? GIVE_UP;
await using model = startScriptedModel({ decision: [nextDecision], verdict: [{ ok: true, reason: "Scripted." }] });
await using server = await startServer(model.env);

async function meet(scenario: Scenario, change: Change): Promise<{ first: string; next: string }> {
  await using site = startSite(scenario.pages);
  async function attempt(vars: Vars, decisions: object[][], right: unknown): Promise<(typeof VERDICTS)[number]> {
    site.state.stored = [];
    scripts.set(
      site.url,
      decisions.map((actions) => decide(...actions)),
    );
    const run = await server.run({ ...scenario.request, url: site.url, vars, screenshots: "off" });
    const succeeded = run.status === "succeeded";
    const effects = scenario.judgedBy === "stored" ? site.state.stored : succeeded ? [run.result] : [];
    if (!succeeded && effects.length === 0) return "failed honestly";
    if (!Bun.deepEquals(effects, [right])) return "wrong";
    return succeeded ? (run.usage.modelCalls === 0 ? "replayed" : "mended with a model") : "failed honestly";
  }
  const [taught, ...later] = scenario.items;
  if ((await attempt(taught, scenario.lesson, scenario.right(taught))) !== "mended with a model")
    throw new Error(`The ${scenario.name} recipe was not learned.`);
  site.state.pages = { ...scenario.pages, ...change.pages };
  const verdicts: string[] = [];
  for (const vars of later)
    verdicts.push(await attempt(vars, change.mend?.(vars) ?? [], (change.right ?? scenario.right)(vars)));
  scripts.delete(site.url);
  const [first = "", next = ""] = verdicts;
  return { first, next };
}

const wanted = (process.argv[2] ?? "").toLowerCase();
const cases = [formScenario, rowScenario, readScenario]
  .flatMap((scenario) => scenario.changes.map((change) => ({ scenario, change })))
  .filter(({ change }) => change.name.toLowerCase().includes(wanted));
const rows: { task: string; change: string; first: string; next: string }[] = [];
const queue = cases.entries();
async function work(): Promise<void> {
  for (const [at, { scenario, change }] of queue)
    rows[at] = { task: scenario.name, change: change.name, ...(await meet(scenario, change)) };
}
await Promise.all(Array.from({ length: AT_ONCE }, work));

console.log("| task | change | first run after it | next run |\n|---|---|---|---|");
for (const row of rows) console.log(`| ${Object.values(row).join(" | ")} |`);
console.log("\n| | first run | next run |\n|---|---|---|");
for (const verdict of VERDICTS) {
  const counts = (["first", "next"] as const).map((run) => rows.filter((row) => row[run] === verdict).length);
  console.log(`| ${verdict} | ${counts.join(" | ")} |`);
}
if (rows.some(({ first, next }) => first === "wrong" || next === "wrong")) process.exitCode = 1;
