import { CdpCDPSession } from "puppeteer-core/internal/cdp/CdpSession.js";
import { servePages } from "../../test/support/browser.ts";
import { startServer } from "../../test/support/server.ts";
import { FIELDS, PAGES } from "./side-by-side.ts";
import { median, timed } from "./timing.ts";

const ROUNDS = 21;
const PAUSE_MS = 100;
const OUTSIDE = "HTTP and the server";

/** Adds up the time spent waiting on Chrome, under the name of the oldest call that is under way. */
function watchChrome() {
  const { send } = CdpCDPSession.prototype;
  const underWay: string[] = [];
  const spent = new Map<string, number>();
  /** A round trip is a time in which some call is under way. Calls that are sent together share one. */
  const counts = { calls: 0, roundTrips: 0 };
  let since = 0;
  const book = (): void => {
    const [name] = underWay;
    if (name) spent.set(name, (spent.get(name) ?? 0) + performance.now() - since);
    since = performance.now();
  };
  CdpCDPSession.prototype.send = function (this: CdpCDPSession, method, params) {
    const name = /"method\\":\\"(\w+)/.exec(JSON.stringify(params ?? ""))?.[1] ?? method;
    book();
    counts.calls++;
    if (underWay.length === 0) counts.roundTrips++;
    underWay.push(name);
    return send.call(this, method, params).finally(() => {
      book();
      underWay.splice(underWay.indexOf(name), 1);
    });
  } as typeof send;
  return { spent, counts, [Symbol.dispose]: () => Object.assign(CdpCDPSession.prototype, { send }) };
}

/** Where the time of a click, and of ten fields, goes. */
export async function profile(): Promise<void> {
  using site = servePages(PAGES);
  using chrome = watchChrome();
  await using server = await startServer();
  const path = `/sessions/${(await server.post("/sessions")).id}/actions`;
  const act = (actions: object[]) => server.post(path, { actions, snapshot: "page" });

  for (const page of Object.keys(PAGES)) {
    const { text } = (await act([site.goto(page)])).snapshot;
    const targetOf = (name: string) => ({ ref: text.match(new RegExp(`(e\\d+) \\w+ "${name}"`))[1] });
    const rounds: Map<string, number>[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const actions =
        page === "/button"
          ? [{ type: "click", target: targetOf("Add") }]
          : FIELDS.map((name) => ({ type: "fill", target: targetOf(name), value: `${name} ${round}` }));
      await Bun.sleep(PAUSE_MS);
      chrome.spent.clear();
      Object.assign(chrome.counts, { calls: 0, roundTrips: 0 });
      const total = await timed(() => act(actions));
      const inChrome = chrome.spent.values().reduce((sum, ms) => sum + ms, 0);
      rounds.push(new Map([...chrome.spent, [OUTSIDE, total - inChrome]]));
    }
    const parts = [...(rounds.at(-1)?.keys() ?? [])].map(
      (name) => `${name} ${median(rounds.map((round) => round.get(name) ?? 0)).toFixed(1)}`,
    );
    const { calls, roundTrips } = chrome.counts;
    const work = page === "/button" ? "A click" : "Ten fields";
    console.log(`${work}: ${calls} calls to Chrome in ${roundTrips} round trips. In ms: ${parts.join(", ")}`);
  }
}
