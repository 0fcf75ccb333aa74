import { browser } from "wxt/browser";
import { route, Transport } from "../../../src/client/transport.ts";
import type { NewSession } from "../../../src/contract/sessions.ts";
import { ignore } from "../ignore.ts";
import type { Order } from "../orders.ts";
import { CAN_RELAY, type HandOver, handOversItem, holdsTab, pairingItem, type SiteRule, sitesItem } from "../state.ts";
import { HandedTab, type HandOverStore } from "./handed-tab.ts";
import { markTab, showBadge, unmark } from "./marks.ts";

/** While a tab is handed over, an alarm wakes a worker that has fallen asleep, so that it connects again. */
const ALARM = "reconnect";

/** All the tabs that are handed over. */
export class HandOvers implements HandOverStore {
  readonly #tabs = new Set<HandedTab>();
  #sites: Record<string, "always" | "never"> = {};
  #url = "";

  /** Picks up what the worker's last life left. */
  static async restore(): Promise<HandOvers> {
    const all = new HandOvers();
    all.#sites = await sitesItem.getValue();
    all.#url = (await pairingItem.getValue())?.url ?? "";
    for (const state of await handOversItem.getValue()) {
      if (state.isRelayed) await Promise.all([state.tabId, ...state.opened].map(letGoOf));
      all.#tabs.add(new HandedTab({ ...state, isInUse: false, link: "connecting" }, all.#url, all));
    }
    all.save();
    return all;
  }

  sites(): Record<string, SiteRule> {
    return this.#sites;
  }

  holding(tabId: number | undefined): HandedTab | undefined {
    return [...this.#tabs].find(({ state }) => holdsTab(state, tabId));
  }

  save(): void {
    const states = [...this.#tabs].map(({ state }) => state);
    void handOversItem.setValue(states);
    const relayed = states.filter(({ isRelayed }) => isRelayed);
    for (const state of relayed) for (const id of [state.tabId, ...state.opened]) void showBadge(id, state);
    if (relayed.length === 0) void browser.alarms.clear(ALARM);
  }

  drop(tab: HandedTab, ending: "stopped" | "closed" = "stopped"): void {
    if (!this.#tabs.delete(tab)) return;
    tab.close(ending);
    this.save();
    void unmark(tab.state);
  }

  tabClosed(tabId: number): void {
    const tab = this.holding(tabId);
    if (tab?.tabId !== tabId) return tab?.remove(tabId);
    // Told over the link, the server first lets the work fail for this reason.
    if (!tab.isConnected) void this.#endSession(tab.state);
    this.drop(tab, "closed");
  }

  async obey(order: Order): Promise<void> {
    if (order.type === "unpair") return this.#unpair();
    if (order.type === "decide") return this.#decide(order.site, order.rule, this.holding(order.tabId));
    const tab = this.holding(order.tabId);
    if (order.type === "handOver") return this.#decide(order.site, order.rule, tab ?? (await this.#add(order.tabId)));
    if (order.type === "stop") return tab?.stop();
    if (order.type === "goOn") return tab?.goOn();
    if (!tab) return;
    this.drop(tab);
    void this.#endSession(tab.state);
  }

  async #add(tabId: number): Promise<HandedTab> {
    const pairing = await pairingItem.getValue();
    if (!pairing) throw new Error("Pair this browser first.");
    const isRelayed = CAN_RELAY;
    const body = { source: isRelayed ? "relayed" : "launched" };
    const transport = new Transport({ url: pairing.url, apiKey: pairing.credential, retries: 1 });
    const { id: sessionId, token } = await transport.json<NewSession>("POST", "/extension/sessions", { body });
    const state: HandOver = {
      tabId,
      opened: [],
      sessionId,
      token,
      isRelayed,
      once: [],
      questions: [],
      link: "connecting",
    };
    if (isRelayed) {
      state.formerGroup = await markTab(tabId);
      await browser.alarms.create(ALARM, { periodInMinutes: 0.5 });
    }
    this.#url = pairing.url;
    const tab = new HandedTab(state, pairing.url, this);
    this.#tabs.add(tab);
    return tab;
  }

  async #decide(site: string, rule: SiteRule | undefined, here: HandedTab | undefined): Promise<void> {
    const { [site]: _, ...others } = this.#sites;
    this.#sites = rule === "always" || rule === "never" ? { ...others, [site]: rule } : others;
    for (const tab of this.#tabs) if (rule !== "once" || tab === here) tab.decided(site, rule === "once");
    await sitesItem.setValue(this.#sites);
    await handOversItem.setValue([...this.#tabs].map(({ state }) => state));
  }

  /** If the server cannot be told, the session ends when its time is up. */
  #endSession({ sessionId, token }: HandOver): Promise<void> {
    return new Transport({ url: this.#url, apiKey: token })
      .command("DELETE", route`/sessions/${sessionId}`)
      .catch(ignore);
  }

  /** What was allowed to one server is not allowed to the next. */
  async #unpair(): Promise<void> {
    const pairing = await pairingItem.getValue();
    for (const tab of this.#tabs) this.drop(tab);
    this.#sites = Object.fromEntries(Object.entries(this.#sites).filter(([, rule]) => rule === "never"));
    await Promise.all([sitesItem.setValue(this.#sites), pairingItem.removeValue()]);
    if (!pairing) return;
    const transport = new Transport({ url: pairing.url, apiKey: pairing.credential, retries: 1 });
    await transport.command("DELETE", "/extension").catch(ignore);
  }
}

/** A worker that was ended in the middle of an attachment has left the debugger attached, and maybe requests held. */
async function letGoOf(tabId: number): Promise<void> {
  try {
    await browser.debugger.sendCommand({ tabId }, "Page.stopLoading");
    await browser.debugger.detach({ tabId });
  } catch {
    // It was not attached.
  }
}
