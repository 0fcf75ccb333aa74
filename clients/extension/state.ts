// What the worker and the pages share. Only the worker writes `handOvers` and `sites`.
import { browser } from "wxt/browser";
import { storage } from "wxt/utils/storage";

export interface OwnPairing {
  /** The server's address. */
  url: string;
  credential: string;
  name: string;
}

export type Approval = "never" | "submits" | "all";
export type SiteRule = "once" | "always" | "never";

/** A site that waits for the user's word. A page's load waits for it; a frame is left out meanwhile. */
export interface SiteQuestion {
  site: string;
  isFrame: boolean;
}

/** A tab that the user has handed over, and its session on the server. */
export interface HandOver {
  tabId: number;
  /** The tabs that it has opened. */
  opened: number[];
  sessionId: string;
  token: string;
  /** False where the browser has no debugger, and a browser of the server's stands in. */
  isRelayed: boolean;
  /** The sites that are allowed until it is taken back. */
  once: string[];
  questions: SiteQuestion[];
  /** Set by Stop, and by cancelling the debugging bar. No work begins until the user starts some. */
  halt?: "stopped" | "cancelled";
  /** The server is at work in it. */
  isInUse?: boolean;
  link: "connecting" | "connected" | "wrong version";
  /** The tab group that it was taken out of, to be marked. */
  formerGroup?: number;
}

export const pairingItem = storage.defineItem<OwnPairing | null>("local:pairing", { fallback: null });
export const sitesItem = storage.defineItem<Record<string, "always" | "never">>("local:sites", { fallback: {} });
export const approvalItem = storage.defineItem<Approval>("local:approval", { fallback: "submits" });
/** They end with the browser, as their tabs' ids do. */
export const handOversItem = storage.defineItem<HandOver[]>("session:handOvers", { fallback: [] });

/** What the popup has asked the panel to do in a tab: a quick action, or the path of a view. */
export const intentItem = storage.defineItem<{ tabId: number; wish: string } | null>("session:intent", {
  fallback: null,
});

/** Firefox has no debugger API. */
export const CAN_RELAY = browser.debugger !== undefined;

export const holdsTab = ({ tabId, opened }: HandOver, wanted: number | undefined): boolean =>
  wanted !== undefined && (tabId === wanted || opened.includes(wanted));

/** A site is an origin, such as https://crm.example.com. Undefined for what is no web page. */
export function siteOf(address: string | undefined): string | undefined {
  const origin = URL.parse(address ?? "")?.origin;
  return origin?.startsWith("http") ? origin : undefined;
}

/** A site as people write it. */
export const nameOfSite = (site: string): string => site.replace(/^https:\/\//, "");

export function ruleFor(site: string, sites: Record<string, SiteRule>, handOver?: HandOver): SiteRule | undefined {
  return sites[site] ?? (handOver?.once.includes(site) ? "once" : undefined);
}
