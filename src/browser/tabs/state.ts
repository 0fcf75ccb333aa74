import type { BrowserState, StoredCookie, TabStorage } from "../setup.ts";
import type { Tab } from "./tab.ts";
import type { Tabs } from "./tabs.ts";

const MAX_ORIGINS = 30;
const REOPEN_MS = 10_000;

async function load(tab: Tab, tabs: Tabs, url: string): Promise<void> {
  const { errorText } = await tab.send("Page.navigate", { url }, REOPEN_MS);
  if (!errorText) await tabs.until(() => tab.main.phase === "idle" || tab.main.phase === "loading", REOPEN_MS);
}

/** An origin's storage can be reached only from a page there, so a blank one is made up; the site hears nothing. */
async function atEachOrigin(
  tabs: Tabs,
  origins: string[],
  visit: (tab: Tab, origin: string) => Promise<void>,
  { staysThere = false } = {},
): Promise<void> {
  if (origins.length === 0) return;
  const tab = await tabs.current();
  tabs.rules.blank = true;
  await tab.send("Network.setBypassServiceWorker", { bypass: true });
  for (const origin of origins) {
    await load(tab, tabs, `${origin}/`);
    await visit(tab, origin);
  }
  if (!staysThere) await load(tab, tabs, "about:blank");
  tabs.rules.blank = false;
  await Promise.all([
    tab.send("Network.setBypassServiceWorker", { bypass: false }),
    tab.send("Page.resetNavigationHistory"),
  ]);
}

export async function saveState(tabs: Tabs, scratch: Tabs): Promise<BrowserState> {
  const all = (await tabs.chrome.send("Storage.getCookies", {})).cookies;
  const cookies = all.map(
    ({ name, value, domain, path, expires, session, httpOnly, secure, sameSite }): StoredCookie => {
      return {
        name,
        value,
        domain,
        path,
        httpOnly,
        secure,
        ...(!session && { expires }),
        ...(sameSite && { sameSite }),
      };
    },
  );
  const state: BrowserState = { cookies, localStorage: { ...tabs.knownStorage } };
  const keep = async (tab: Tab, origin: string): Promise<void> => {
    const entries = await tab.main.call("storage", "localStorage");
    if (entries.length > 0) state.localStorage[origin] = entries;
    else delete state.localStorage[origin];
  };
  const tab = tabs.active;
  const pending = new Set([...tabs.origins].slice(-MAX_ORIGINS));
  if (tab && !tab.ended.aborted && tab.main.phase !== "fetching" && pending.has(tab.main.origin)) {
    // A page that is stuck or sandboxed must not cost the session its cookies.
    await keep(tab, tab.main.origin).then(
      () => pending.delete(tab.main.origin),
      () => undefined,
    );
    const sessionStorage = await tab.main.call("storage", "sessionStorage").catch(() => []);
    if (!tab.posted) state.page = { url: tab.main.url, sessionStorage, nextRef: tabs.pageContext.nextRef };
  }
  // Storage changes only while a page is open there, so an origin that has been left is read just once.
  const open = new Set(tabs.list.map(({ main }) => main.origin));
  for (const origin of tabs.origins) if (!open.has(origin)) tabs.origins.delete(origin);
  await atEachOrigin(scratch, [...pending], keep);
  tabs.knownStorage = state.localStorage;
  return state;
}

async function setCookies({ chrome, contextId }: Tabs, cookies: StoredCookie[]): Promise<void> {
  if (cookies.length > 0) await chrome.send("Storage.setCookies", { cookies, browserContextId: contextId });
}

export async function restoreState(tabs: Tabs, { cookies, localStorage, page }: BrowserState): Promise<void> {
  await setCookies(tabs, cookies);
  const pageOrigin = page?.sessionStorage.length ? new URL(page.url).origin : undefined;
  const origins = new Set([...Object.keys(localStorage), ...(pageOrigin ? [pageOrigin] : [])]);
  await atEachOrigin(tabs, [...origins], async (tab, origin) => {
    await tab.main.call("restoreStorage", "localStorage", localStorage[origin] ?? []);
    if (page && origin === pageOrigin) await tab.main.call("restoreStorage", "sessionStorage", page.sessionStorage);
  });
  tabs.knownStorage = localStorage;
  if (!page) return;
  tabs.pageContext.nextRef = page.nextRef;
  tabs.toReopen = page.url;
}

export async function adoptStorage(tabs: Tabs, storage: TabStorage | undefined): Promise<void> {
  if (!storage?.entries.length) return;
  await atEachOrigin(tabs, [storage.origin], (tab) =>
    tab.main.call("restoreStorage", "sessionStorage", storage.entries),
  );
}

const STORES = "local_storage,indexeddb,file_systems,cache_storage,service_workers,storage_buckets";

/**
 * Puts tabs with a context of their own back to `state`, but keeps their process and their cached scripts, styles and
 * pictures. False if something may be left that this cannot clear.
 */
export async function resetState(tabs: Tabs, state: BrowserState, own: TabStorage | undefined): Promise<boolean> {
  if (!tabs.canBeReset) return false;
  async function reset(tab: Tab, origin: string): Promise<void> {
    await tab.send("Storage.clearDataForOrigin", { origin, storageTypes: STORES });
    await tab.main.call("resetTab", state.localStorage[origin] ?? [], own?.origin === origin ? own.entries : []);
  }
  await atEachOrigin(tabs, [...tabs.origins], reset, { staysThere: true });
  tabs.origins.clear();
  await tabs.chrome.send("Storage.clearCookies", { browserContextId: tabs.contextId });
  await setCookies(tabs, state.cookies);
  // A page may send something as it is left.
  return tabs.canBeReset;
}
