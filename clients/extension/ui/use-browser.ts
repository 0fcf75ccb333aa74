import { useEffect, useState } from "react";
import { type Browser, browser } from "wxt/browser";
import type { WxtStorageItem } from "wxt/utils/storage";
import { type HandOver, handOversItem, holdsTab, ruleFor, type SiteRule, siteOf, sitesItem } from "../state.ts";

/** A stored value, kept fresh. Undefined until it has been read. */
export function useStored<Value>(item: WxtStorageItem<Value, Record<string, unknown>>): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    void item.getValue().then(setValue);
    return item.watch((changed) => setValue(changed));
  }, [item]);
  return value;
}

/** Wakes the worker as soon as the browser has ended it, which its alarm would do only after half a minute. */
export function useWakefulWorker(): void {
  useEffect(() => {
    let port: Browser.runtime.Port;
    function wake(): void {
      port = browser.runtime.connect();
      port.onDisconnect.addListener(() => browser.runtime.lastError || wake());
    }
    wake();
    return () => port.disconnect();
  }, []);
}

export interface CurrentTab {
  id: number;
  windowId: number;
  url: string;
  title: string;
  /** Undefined if it shows no web page. */
  site: string | undefined;
  rule: SiteRule | undefined;
  handOver: HandOver | undefined;
}

/** The tab that is in front in this window. */
export function useCurrentTab(): CurrentTab | undefined {
  const [tab, setTab] = useState<Pick<CurrentTab, "id" | "windowId" | "url" | "title">>();
  const handOvers = useStored(handOversItem);
  const sites = useStored(sitesItem);
  useEffect(() => {
    async function look(): Promise<void> {
      const [{ id, windowId = 0, url = "", title = "" } = {}] = await browser.tabs.query({
        active: true,
        currentWindow: true,
      });
      if (id !== undefined) setTab({ id, windowId, url, title });
    }
    const events = [browser.tabs.onActivated, browser.tabs.onUpdated];
    for (const event of events) event.addListener(look);
    void look();
    return () => {
      for (const event of events) event.removeListener(look);
    };
  }, []);
  if (!tab || !handOvers || !sites) return undefined;
  const site = siteOf(tab.url);
  const handOver = handOvers.find((each) => holdsTab(each, tab.id));
  return { ...tab, site, handOver, rule: site === undefined ? undefined : ruleFor(site, sites, handOver) };
}
