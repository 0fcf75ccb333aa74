import { LegworkError, messageOf } from "../base/errors.ts";
import type { Chrome } from "./chrome/chrome.ts";
import { createDoor } from "./door/door.ts";
import { createDriver } from "./driver.ts";
import { adoptStorage, resetState, restoreState, saveState } from "./tabs/state.ts";
import type { Tabs } from "./tabs/tabs.ts";
import type { BrowserSetup, BrowserState, Lane, SessionBrowser, TabStorage } from "./types.ts";

/** Fits a warm Chrome out for one session. */
export async function openSession(
  chrome: Chrome,
  setup: BrowserSetup,
  release: () => Promise<void>,
): Promise<SessionBrowser> {
  const { main } = chrome;
  const { blockedDomains, proxy: upstream, clientCertificates, redactor } = setup;
  if (blockedDomains || upstream || clientCertificates) {
    const unfit = "blockedDomains, proxy and clientCertificates do not work in an attached Chrome.";
    if (!chrome.process.proxy) throw new LegworkError("invalid_request", unfit);
    chrome.process.proxy.setRules({ blockedDomains, upstream, clientCertificates });
  }
  await main.configure(setup).catch((error: unknown) => {
    if (error instanceof LegworkError) throw error;
    throw new LegworkError(
      "invalid_request",
      `Chrome refused the session's locale, timezone or viewport: ${messageOf(error)}`,
    );
  });
  if (setup.state) await restoreState(main, setup.state);
  const driver = createDriver(main, redactor);
  const copiesCookies = chrome.process.source !== "relayed";

  async function openLane(state?: BrowserState, parent?: Tabs): Promise<Lane> {
    if (state && !copiesCookies)
      throw new LegworkError("forbidden", "The cookies of your own browser cannot be copied or left out.");
    const ownContext =
      state && (await chrome.send("Target.createBrowserContext", { disposeOnDetach: true })).browserContextId;
    const tabs = chrome.newTabs(setup, ownContext ?? parent?.contextId);
    async function close(): Promise<void> {
      // A failure here means that the browser has gone, which the lane's user has heard already.
      await chrome.closeTabs(tabs, ownContext).catch(() => undefined);
      if (!parent || ownContext) return;
      // What these tabs have stored lies in the parent's context.
      for (const origin of tabs.origins) parent.origins.add(origin);
      parent.canBeReset &&= tabs.canBeReset;
    }
    try {
      await Promise.all([tabs.current(), state && tabs.downloads.capture()]);
      if (state) await restoreState(tabs, { ...state, page: undefined });
      // The user signed in by hand, and some sites keep that in the tab's own storage.
      if (!copiesCookies) await adoptStorage(tabs, await driver.tabStorage());
    } catch (error) {
      await close();
      throw error;
    }
    return Object.assign(createDriver(tabs, redactor), {
      openLane: (other?: BrowserState) => openLane(other, tabs),
      adoptStorage: (storage: TabStorage | undefined) => adoptStorage(tabs, storage),
      reset: async (storage: TabStorage | undefined) => state !== undefined && resetState(tabs, state, storage),
      async bypassCache() {
        await (await tabs.current()).send("Network.setCacheDisabled", { cacheDisabled: true });
      },
      tabCount: () => tabs.list.length,
      [Symbol.asyncDispose]: close,
    });
  }

  return {
    driver,
    get alive() {
      return chrome.alive;
    },
    copiesCookies,
    door: setup.cdp ? createDoor(chrome) : undefined,
    openLane,
    async saveState() {
      if (!copiesCookies) return { cookies: [], localStorage: {} };
      const scratch = chrome.newTabs({});
      try {
        return await saveState(main, scratch);
      } finally {
        await chrome.closeTabs(scratch);
      }
    },
    close: release,
  };
}
