// A scripted stand-in for a person. It finds things on the page through a connection of its own, by CSS and text, and
// then sends only raw mouse and keyboard input through /input.
import { chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Browser, connect, type ElementHandle } from "puppeteer";
import { findChrome } from "../../src/browser/find-chrome.ts";
import { scratchFolder } from "./browser.ts";
import { startServer, type TestServer, until } from "./server.ts";

/** A CSS selector that also looks into open shadow roots and frames, and after ` >> ` a text that the element shows. */
export type Place = string;
type Point = { x: number; y: number };

/** A server whose Chromes can also be looked into. */
export function startWatchedServer(env: Record<string, string> = {}) {
  const chrome = findChrome(process.env.CHROME_PATH) ?? "";
  const wrapper = join(scratchFolder(), /headless.shell/.test(chrome) ? "headless-shell" : "chrome");
  writeFileSync(wrapper, `#!/bin/sh\nexec "${chrome}" "$@" --remote-debugging-port=0\n`);
  chmodSync(wrapper, 0o755);
  return startServer({ CHROME_PATH: wrapper, ...env });
}

/** Runs in the page. */
function find(css: string, text: string | undefined, nth: number) {
  const { document, getComputedStyle } = globalThis as any;
  const all = (root: any): any[] =>
    [...root.querySelectorAll("*")].flatMap((one) => [one, ...(one.shadowRoot ? all(one.shadowRoot) : [])]);
  const shows = (one: any) => one.getBoundingClientRect().width > 1 && getComputedStyle(one).visibility === "visible";
  const said = (one: any) => (one.innerText || one.textContent).replace(/\s+/g, " ").trim();
  const found = all(document).filter((one) => one.matches(css) && one.checkVisibility() && shows(one));
  if (text === undefined) return found[nth] ?? null;
  const exact = found.filter((one) => said(one) === text);
  const holding = exact.length > 0 ? exact : found.filter((one) => said(one).includes(text));
  return holding.filter((one) => !holding.some((inner) => inner !== one && one.contains(inner)))[nth] ?? null;
}

/** Connects to the Chrome of a server's that shows this address. */
async function eyesOn(server: TestServer, url: string): Promise<Browser> {
  const files = [...new Bun.Glob("**/DevToolsActivePort").scanSync({ cwd: server.dataDir, absolute: true, dot: true })];
  for (const file of files.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)) {
    const browserURL = `http://127.0.0.1:${readFileSync(file, "utf8").split("\n")[0]}`;
    const tabs = await fetch(`${browserURL}/json`).then(
      (answer) => answer.json() as Promise<any[]>,
      () => [],
    );
    if (tabs.some((tab) => tab.url === url))
      return connect({ browserURL, defaultViewport: null, networkEnabled: false });
  }
  throw new Error(`No Chrome shows ${url}.`);
}

export type Person = Awaited<ReturnType<typeof personIn>>;

/** `pauseMs` is left after each press, as a person would. With 0 they are quicker than any page. */
export async function personIn(server: TestServer, sessionId: string, pauseMs = 0) {
  const path = `/sessions/${sessionId}`;
  const eyes = await eyesOn(server, (await server.get(`${path}/window`)).url);
  const send = (...events: object[]) => server.post(`${path}/input`, { events });
  const pause = () => Bun.sleep(pauseMs);

  async function look(place: Place, nth = 0): Promise<ElementHandle | undefined> {
    const [css = "", text] = place.split(" >> ");
    const { url } = await server.get(`${path}/window`);
    const page = (await eyes.pages()).findLast((each) => each.url() === url);
    for (const frame of page?.frames() ?? []) {
      const found = await frame.evaluateHandle(find, css, text, nth).catch(() => undefined);
      if (found?.asElement()) return found.asElement() as ElementHandle;
    }
  }

  /** Where something is once it has come to rest, after scrolling to it by the wheel. */
  async function pointOf(place: Place | Point, { nth = 0, across = 0.5 } = {}): Promise<Point> {
    if (typeof place !== "string") return place;
    let last = "";
    const seek = async () => {
      const box = await (await look(place, nth))?.boundingBox().catch(() => null);
      if (!box) return undefined;
      const point = { x: box.x + box.width * across, y: box.y + Math.min(box.height / 2, 60) };
      const isInView = point.y > 0 && point.y < 790;
      if (!isInView) await send({ type: "wheel", x: point.x, y: 400, deltaX: 0, deltaY: point.y - 400 });
      const isAtRest = last === JSON.stringify(point);
      last = JSON.stringify(point);
      return isInView && isAtRest ? point : undefined;
    };
    return until(seek, 20_000).catch(() => Promise.reject(new Error(`The page does not show ${place}.`)));
  }

  async function hover(place: Place | Point, options = {}) {
    const point = await pointOf(place, options);
    await send({ type: "mouse", op: "move", ...point });
    await pause();
    return point;
  }

  async function click(place: Place | Point, { count = 1, nth = 0, across = 0.5, ...style }: Record<string, any> = {}) {
    const point = await pointOf(place, { nth, across });
    const presses = Array.from({ length: count }, (_, at) =>
      ["down", "up"].map((op) => ({ type: "mouse", op, ...point, count: at + 1, ...style })),
    );
    await send({ type: "mouse", op: "move", ...point }, ...presses.flat());
    await pause();
  }

  async function press(...keys: string[]) {
    for (const key of keys) await send({ type: "key", key }).then(pause);
  }

  /** Key by key. */
  async function type(text: string) {
    await send(...[...text].map((key) => ({ type: "key", key: key === "\n" ? "Enter" : key })));
    await pause();
  }

  return {
    ...{ send, hover, click, press, type, pointOf },
    paste: (text: string) => send({ type: "text", text }).then(pause),
    sees: async (place: Place) => void (await pointOf(place)),
    address: async (): Promise<string> => (await server.get(`${path}/window`)).url,
    read: async (place: Place): Promise<string> =>
      (await until(() => look(place))).evaluate((one: any) => one.innerText.trim()),
    async fill(place: Place, text: string) {
      await click(place);
      await press("Control+A");
      await type(text);
    },
    /** Opens a native list, and clicks an option in it. */
    async choose(place: Place, option: string) {
      await click(place);
      await click(`select:open option >> ${option}`);
    },
    async drag(from: Place | Point, to: Place | Point) {
      const [start, end] = [await pointOf(from), await pointOf(to)];
      await send({ type: "mouse", op: "move", ...start }, { type: "mouse", op: "down", ...start });
      for (const share of [0.1, 0.3, 0.6, 0.9, 1, 1]) {
        const point = { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share };
        await send({ type: "mouse", op: "move", ...point });
        await Bun.sleep(pauseMs / 4);
      }
      await send({ type: "mouse", op: "up", ...end });
      await pause();
    },
    /** Turns the wheel over something until another thing is there. */
    async scrollTo(wanted: Place, over: Place, deltaY = 200) {
      const point = await pointOf(over);
      const isThere = async () => (await look(wanted))?.isIntersectingViewport({ threshold: 0.9 });
      await until(
        async () => (await isThere()) || void (await send({ type: "wheel", ...point, deltaX: 0, deltaY })),
        60_000,
      );
    },
    async point(
      as: "value" | "list" | "proof",
      place: Place,
      { name = undefined as string | undefined, across = 0.5 } = {},
    ) {
      await server.post(`${path}/recording/marks`, { as, name, ...(await pointOf(place, { across })) });
    },
    [Symbol.asyncDispose]: () => eyes.disconnect(),
  };
}
