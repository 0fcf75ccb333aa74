import { servePages } from "../../test/support/browser.ts";
import { startRealSites } from "../support/real-sites.ts";
import type { Contender } from "./contender.ts";
import { floor } from "./floor.ts";
import { legwork } from "./legwork.ts";
import { agentBrowser, browserUse, playwrightMcp } from "./peers.ts";
import { median, spread, timed, verdict } from "./timing.ts";

const WARM_UP = 2;
/** Lets what one tool left drawing finish before the next is timed. */
const PAUSE_MS = 40;
export const FIELDS = ["first", "last", "street", "town", "county", "postcode", "country", "phone", "company", "notes"];
const BUTTON = `<button onclick="count.textContent = 'Pressed ' + ++window.presses + ' times'">Add</button><p id="count">Not pressed</p><script>presses = 0</script>`;
const FORM = FIELDS.map((name) => `<p><label>${name} <input name="${name}"></label>`).join("");
export const PAGES = { "/button": BUTTON, "/form": `<h1>Address</h1>${FORM}<p>${BUTTON}` };

interface Work {
  name: string;
  url: string;
  rounds: number;
  /** Gives the timed step. It throws unless the snapshot shows that the work was done. */
  prepare(tool: Contender, snapshot: string): (round: number) => Promise<void>;
  targets: { peer?: number; floor?: number };
}

function expectIn(tool: Contender, snapshot: string, text: string): void {
  if (!snapshot.includes(text)) throw new Error(`${tool.name}'s snapshot lacks "${text}":\n${snapshot.slice(0, 600)}`);
}

const clicking: Work["prepare"] = (tool, first) => {
  let snapshot = first;
  return async (round) => {
    snapshot = await tool.click(tool.refOf(snapshot, "Add") ?? "");
    expectIn(tool, snapshot, `Pressed ${round + 1} times`);
  };
};

const filling: Work["prepare"] = (tool, first) => {
  let snapshot = first;
  return async (round) => {
    snapshot = await tool.fill(FIELDS.map((name) => [tool.refOf(snapshot, name) ?? "", `${name} ${round}`]));
    expectIn(tool, snapshot, `notes ${round}`);
  };
};

const looking: Work["prepare"] = (tool) => async () => expectIn(tool, await tool.snapshot(), "Built-in");

export async function sideBySide(): Promise<void> {
  using real = await startRealSites();
  using site = servePages(PAGES);
  await using stack = new AsyncDisposableStack();
  const tools: Contender[] = [];
  for (const start of [legwork, floor, agentBrowser, playwrightMcp, browserUse]) tools.push(stack.use(await start()));

  const works: Work[] = [
    {
      name: "click, one button",
      url: `${site.url}/button`,
      rounds: 30,
      prepare: clicking,
      targets: { peer: 0.8, floor: 3 },
    },
    { name: "click, a form", url: `${site.url}/form`, rounds: 30, prepare: clicking, targets: { peer: 0.8 } },
    { name: "ten fields", url: `${site.url}/form`, rounds: 9, prepare: filling, targets: { peer: 0.7 } },
    ...(["functions.html", "stdtypes.html"] as const).map((name) => ({
      name,
      url: real.pages[name],
      rounds: 5,
      prepare: looking,
      targets: { peer: 0.1, floor: 2 },
    })),
  ];
  const table: Record<string, Record<string, string>> = {};
  for (const { name, url, rounds, prepare, targets } of works) {
    const runners = [];
    for (const tool of tools)
      runners.push({
        tool,
        step: prepare(tool, await tool.open(url).then(() => tool.snapshot())),
        times: [] as number[],
      });
    for (let round = 0; round < WARM_UP + rounds; round++) {
      for (const { step, times } of runners) {
        const ms = await Bun.sleep(PAUSE_MS).then(() => timed(() => step(round)));
        if (round >= WARM_UP) times.push(ms);
      }
    }
    table[name] = Object.fromEntries(runners.map(({ tool, times }) => [tool.name, spread(times)]));
    const [own = 0, bare = 0, ...peers] = runners.map(({ times }) => median(times));
    if (targets.peer) verdict(`${name}, against the fastest peer`, own / Math.min(...peers), targets.peer);
    if (targets.floor) verdict(`${name}, against the floor`, own / bare, targets.floor);
  }
  console.log("Milliseconds, each ending with a snapshot: median (quartiles)");
  console.table(table);
}
