// What the panel and the popup ask of the worker.
import { browser } from "wxt/browser";
import type { SiteRule } from "./state.ts";

export type Order =
  | { type: "handOver"; tabId: number; site: string; rule: "once" | "always" }
  | { type: "takeBack" | "stop" | "goOn"; tabId: number }
  /** With no rule, the site is asked about again. */
  | { type: "decide"; site: string; rule?: SiteRule; tabId?: number }
  | { type: "unpair" };

export interface Receipt {
  error?: string;
}

export async function order(given: Order): Promise<void> {
  const { error } = await browser.runtime.sendMessage<Order, Receipt>(given);
  if (error) throw new Error(error);
}
