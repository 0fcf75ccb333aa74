import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import puppeteer, { type Page } from "puppeteer";
import { extensionPackage } from "../../src/http/extension-package.ts";
import { scratchFolder } from "../support/browser.ts";
import { programs } from "../support/programs.ts";
import { type TestServer, until } from "../support/server.ts";

const ROOT = join(import.meta.dir, "../..");
/** Nothing but loopback resolves, so the browser's own calls go nowhere. */
const QUIET = [
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  "--no-proxy-server",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
];
/** Puppeteer's defaults that a person's browser does not have, and that would hide faults. */
const UNLIKE_A_PERSONS = [
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-popup-blocking",
];

export async function buildExtension(browser: "chrome" | "firefox") {
  await extensionPackage(browser);
  return join(ROOT, "dist/extension", browser);
}

export type OwnBrowser = Awaited<ReturnType<typeof openOwnBrowser>>;

/** A person's own Chromium, with the built extension in it. With a `display` it has real windows. */
export async function openOwnBrowser(extension: string, { display = "", args = [] as string[] } = {}) {
  const [profile, downloads] = [scratchFolder(), scratchFolder()];
  mkdirSync(join(profile, "Default"));
  writeFileSync(join(profile, "Default/Preferences"), JSON.stringify({ download: { default_directory: downloads } }));
  const browser = await puppeteer.launch({
    executablePath: programs.chromium,
    userDataDir: profile,
    pipe: true,
    enableExtensions: true,
    headless: !display,
    env: { ...process.env, DISPLAY: display, LC_ALL: "C.UTF-8" },
    defaultViewport: null,
    ignoreDefaultArgs: UNLIKE_A_PERSONS,
    // Drawing through an emulated GPU costs several times as much.
    args: [
      ...QUIET,
      "--disable-gpu",
      "--window-size=1280,940",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ...args,
    ],
  });
  const origin = `chrome-extension://${(await browser.installExtension(extension)).id}`;
  /** A page of the extension's in a window of its own, from which its API is called. */
  const backstage = await browser.newPage({ type: "window" });
  await backstage.goto(`${origin}/icon-32.png`);
  const inExtension = (work: (...args: any[]) => any, ...args: any[]): Promise<any> =>
    backstage.evaluate(work, ...args);
  const windowId = await inExtension(async () => {
    const own = await chrome.windows.getCurrent();
    return (await chrome.windows.getAll()).find(({ id }) => id !== own.id).id;
  });
  const handOvers = () => inExtension(async () => (await chrome.storage.session.get()).handOvers ?? []);
  async function order(given: object) {
    const { error } = await inExtension((message) => chrome.runtime.sendMessage(message), given);
    if (error) throw new Error(error);
  }

  return {
    browser,
    origin,
    downloads,
    windowId,
    inExtension,
    handOvers,
    order,
    /** Opens a tab in the person's window, and gives its id once it has loaded. */
    async openTab(url: string): Promise<number> {
      const { id } = await inExtension((url, windowId) => chrome.tabs.create({ url, windowId }), url, windowId);
      await until(() => inExtension(async (id) => (await chrome.tabs.get(id)).status === "complete", id));
      return id;
    },
    /** The person's own eyes and hands in the tab that shows an address. */
    pageAt: async (url: string) => (await browser.waitForTarget((target) => target.url() === url)).asPage(),
    /** Does what the pairing form does, for benchmarks that are not about the form. */
    async pair(server: Pick<TestServer, "post" | "origin">, url = server.origin) {
      const { code } = await server.post("/pairings");
      const asExtension = { as: null, headers: { origin } };
      const { credential, name } = await server.post("/extension/pair", { code, name: "Test" }, asExtension);
      await inExtension((pairing) => chrome.storage.local.set({ pairing }), { url, credential, name });
    },
    /** Likewise for the button that hands a tab over. Gives the session's id. */
    async handOver(tabId: number, site: string): Promise<string> {
      await order({ type: "handOver", tabId, site, rule: "once" });
      return (await handOvers()).find((handOver) => handOver.tabId === tabId).sessionId;
    },
    /** The real side panel of the person's window. */
    async openPanel(): Promise<Page> {
      await inExtension((windowId) => chrome.sidePanel.open({ windowId }), windowId);
      return (await browser.waitForTarget((target) => target.url().startsWith(`${origin}/sidepanel.html`))).asPage();
    },
    async openPopup(): Promise<Page> {
      await inExtension(async (windowId) => {
        await chrome.windows.update(windowId, { focused: true });
        await chrome.action.openPopup({ windowId });
      }, windowId);
      return (await browser.waitForTarget((target) => target.url() === `${origin}/popup.html`)).asPage();
    },
    async endWorker() {
      const session = await backstage.createCDPSession();
      await session.send("ServiceWorker.enable");
      await session.send("ServiceWorker.stopAllWorkers");
      await session.detach();
    },
    async worker() {
      const target = await browser.waitForTarget((each) => each.url() === `${origin}/background.js`);
      return (await target.worker())!;
    },
    [Symbol.asyncDispose]: () => browser.close(),
  };
}
