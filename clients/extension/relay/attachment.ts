import { type Browser, browser } from "wxt/browser";
import { BROWSER_SESSION, type CdpMessage, type RelayEnding } from "../../../src/contract/relay.ts";
import { ignore } from "../ignore.ts";
import { siteOf } from "../state.ts";
import type { Params } from "./calls.ts";
import { type Consent, notAllowed, SiteRefused } from "./consent.ts";
import { type Opener, updateRule, watchOpener } from "./new-tabs.ts";
import type { Target, TargetOwner } from "./target.ts";
import { Targets } from "./targets.ts";

const MAX_TABS = 50;
/** How long a new tab's first request waits for the server's gate. */
const GATE_MS = 10_000;

/** A handed-over tab, as an attachment needs it. */
export interface AttachmentHost {
  readonly tabId: number;
  readonly consent: Consent;
  /** It and the tabs that it has opened. */
  tabIds(): number[];
  /** Counts a tab among those that it has opened. */
  add(tabId: number): void;
}

export interface AttachmentListener {
  send(message: CdpMessage): void;
  ended(ending: RelayEnding, detail?: string): void;
}

/** One stretch of the server's work in a handed-over tab: a browser that has no tabs but that one and those it opens. */
export class Attachment implements TargetOwner, Opener {
  readonly hosts = new Set<string>();
  readonly #targets = new Targets(this);
  /** The new tabs whose first request waits until the server lets them run. */
  readonly #held = new Map<string, () => void>();
  readonly #watch = watchOpener(this);
  #first: Target[] = [];
  #left: Promise<unknown> | undefined;

  constructor(
    private readonly host: AttachmentHost,
    private readonly listener: AttachmentListener,
  ) {
    browser.debugger.onDetach.addListener(this.#detached);
  }

  get consent(): Consent {
    return this.host.consent;
  }

  /** Joins the tabs. False if the attachment has ended instead. */
  async begin(): Promise<boolean> {
    const tabs = await Promise.all(this.host.tabIds().map((id) => browser.tabs.get(id).catch(ignore)));
    // The one that the user last looked at comes last, and so is the one that is worked in.
    const byUse = tabs.flatMap((tab) => tab ?? []).sort((a, b) => (a.lastAccessed ?? 0) - (b.lastAccessed ?? 0));
    const { id: currentId = this.host.tabId, url } = byUse.pop() ?? {};
    try {
      const site = siteOf(url);
      if (site && !(await this.consent.ask(site))) throw new SiteRefused(site);
      const others = await Promise.all(byUse.map(({ id = 0 }) => this.#targets.join(id, false).catch(ignore)));
      this.#first = [...others.flatMap((target) => target ?? []), await this.#targets.join(currentId, true)];
      await updateRule();
    } catch (error) {
      if (error instanceof SiteRefused) void this.end("site", error.message);
      else void this.end("unreachable", `The browser does not let Legwork into this tab: ${messageIn(error)}`);
    }
    return !this.#left;
  }

  take({ id, sessionId = "", method = "", params = {} }: CdpMessage): void {
    const call =
      sessionId === BROWSER_SESSION ? this.#callBrowser(method, params) : this.#call(sessionId, method, params);
    call.then(
      (result = {}) => this.send({ id, sessionId, result }),
      (error: unknown) => this.send({ id, sessionId, error: { message: messageIn(error) } }),
    );
  }

  send(message: CdpMessage): void {
    if (!this.#left) this.listener.send(message);
  }

  /** Leaves the tabs. With an `ending` the work is cut short. */
  end(ending?: RelayEnding, detail?: string): Promise<unknown> {
    if (this.#left) return this.#left;
    this.#watch[Symbol.dispose]();
    browser.debugger.onDetach.removeListener(this.#detached);
    for (const release of this.#held.values()) release();
    this.#left = this.#targets.leave(ending !== undefined);
    if (ending) this.listener.ended(ending, detail);
    return this.#left;
  }

  /** The user has changed their mind on some site. */
  reconsider(): void {
    for (const { refusedAddress, isAnnounced, gate } of this.#targets.all) {
      if (refusedAddress && isAnnounced) return this.reachedRefused(refusedAddress);
      gate.enable().catch(ignore);
    }
  }

  entered(site: string): void {
    const { hostname } = new URL(site);
    if (!this.hosts.has(hostname) && this.hosts.add(hostname)) void updateRule();
  }

  reachedRefused(address: string): void {
    void this.end("site", notAllowed(address));
  }

  holds(tabId: number): boolean {
    return this.#targets.ofTab(tabId) !== undefined;
  }

  async adopt(tabId: number, openerTabId: number, wasBlocked: boolean): Promise<void> {
    const target = await this.#targets.join(tabId, true).catch(ignore);
    if (!target) return;
    const gated = Promise.withResolvers<void>();
    this.#held.set(target.sessionId, gated.resolve);
    setTimeout(gated.resolve, GATE_MS);
    this.#targets.announce(target, wasBlocked, this.#targets.ofTab(openerTabId)?.id);
    await gated.promise;
  }

  async #call(sessionId: string, method: string, params: Params): Promise<unknown> {
    const target = this.#targets.get(sessionId);
    if (!target?.isAnnounced) throw new Error("Session with given id not found.");
    const result = await target.call(method, params);
    if (method === "Runtime.runIfWaitingForDebugger") this.#held.get(sessionId)?.();
    return result;
  }

  async #callBrowser(method: string, params: Params): Promise<unknown> {
    if (method === "Browser.getVersion") return { userAgent: navigator.userAgent };
    if (method === "Target.createTarget") return { targetId: (await this.#openTab()).id };
    if (method === "Target.setAutoAttach") {
      for (const target of this.#first.splice(0)) this.#targets.announce(target, false);
      return {};
    }
    if (method !== "Target.closeTarget") throw new Error(`The extension does not relay ${method}.`);
    const target = this.#targets.all.find(({ id, parent }) => id === params.targetId && !parent);
    if (!target) throw new Error("No target with given id found");
    const { tabId } = target.debuggee;
    this.#targets.forget(target);
    // The tab that was handed over is the user's to close.
    return tabId === this.host.tabId ? browser.debugger.detach({ tabId }) : browser.tabs.remove(tabId);
  }

  async #openTab(): Promise<Target> {
    if (this.host.tabIds().length >= MAX_TABS) throw new Error(`At most ${MAX_TABS} tabs may be open.`);
    const { windowId } = await browser.tabs.get(this.host.tabId);
    const { id = 0 } = await browser.tabs.create({ url: "about:blank", active: false, windowId });
    this.host.add(id);
    const target = await this.#targets.join(id, false);
    this.#targets.announce(target, false);
    return target;
  }

  readonly #detached = async ({ tabId }: Browser.debugger.Debuggee, reason: string): Promise<void> => {
    const target = this.#targets.ofTab(tabId);
    if (!target) return;
    if (reason === "canceled_by_user") return void this.end("cancelled");
    if (tabId !== this.host.tabId) return this.#targets.forget(target);
    const isOpen = await browser.tabs.get(tabId).then(Boolean, ignore);
    void this.end(isOpen ? "unreachable" : "closed");
  };
}

/** The debugger API gives the protocol's error as JSON in a message. */
function messageIn(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.startsWith("{") ? JSON.parse(text).message : text;
}
