import type { Protocol } from "puppeteer";
import { type Browser, browser } from "wxt/browser";
import { BROWSER_SESSION, type CdpMessage, type RelayEnding } from "../../../src/contract/relay.ts";
import { siteOf } from "../state.ts";
import type { Params } from "./calls.ts";
import { type Opener, updateRule, watchOpener } from "./new-tabs.ts";
import { type Consent, ignore, notAllowed, Target, type TargetOwner } from "./target.ts";

const PROTOCOL = "1.3";
const MAX_TABS = 50;
/** How long a new tab's first request waits for the server's gate. */
const GATE_MS = 10_000;

/** A handed-over tab, as a spell needs it. */
export interface Lender {
  readonly tabId: number;
  readonly consent: Consent;
  /** It and the tabs that it has opened. */
  tabIds(): number[];
  /** Counts a tab among those that it has opened. */
  add(tabId: number): void;
}

export interface SpellListener {
  send(message: CdpMessage): void;
  ended(ending: RelayEnding, detail?: string): void;
}

class Refusal extends Error {}

/** One spell of the server's work in a handed-over tab: a browser that has no tabs but that one and those it opens. */
export class Spell implements TargetOwner, Opener {
  readonly hosts = new Set<string>();
  readonly #targets = new Map<string, Target>();
  /** The new tabs whose first request waits until the server lets them run. */
  readonly #held = new Map<string, () => void>();
  readonly #watch: Disposable;
  #first: Target[] = [];
  #left: Promise<unknown> | undefined;

  constructor(
    private readonly lender: Lender,
    private readonly listener: SpellListener,
  ) {
    this.#watch = watchOpener(this);
    browser.debugger.onEvent.addListener(this.#hear);
    browser.debugger.onDetach.addListener(this.#detached);
  }

  get consent(): Consent {
    return this.lender.consent;
  }

  /** Joins the tabs. False if the spell has ended instead. */
  async begin(): Promise<boolean> {
    const tabs = await Promise.all(this.lender.tabIds().map((id) => browser.tabs.get(id).catch(ignore)));
    // The one that the user last looked at comes last, and so is the one that is worked in.
    const byUse = tabs.flatMap((tab) => tab ?? []).sort((a, b) => (a.lastAccessed ?? 0) - (b.lastAccessed ?? 0));
    const { id: currentId = this.lender.tabId, url } = byUse.pop() ?? {};
    try {
      const site = siteOf(url);
      if (site && !(await this.consent.ask(site))) throw new Refusal(notAllowed(site));
      const others = await Promise.all(byUse.map(({ id = 0 }) => this.#join(id, false).catch(ignore)));
      this.#first = [...others.flatMap((target) => target ?? []), await this.#join(currentId, true)];
      await updateRule();
    } catch (error) {
      this.#fail(error);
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

  /** Leaves the tabs. With an `ending` the work is cut short, and what the gate holds is not sent. */
  end(ending?: RelayEnding, detail?: string): Promise<unknown> {
    if (this.#left) return this.#left;
    const targets = [...this.#targets.values()];
    this.#targets.clear();
    this.#watch[Symbol.dispose]();
    browser.debugger.onDetach.removeListener(this.#detached);
    browser.debugger.onEvent.removeListener(this.#hear);
    for (const release of this.#held.values()) release();
    const failed = Promise.all(ending ? targets.map((target) => target.failHeldRequests()) : []);
    const tabs = targets.filter(({ parent }) => !parent);
    this.#left = failed.then(() => Promise.allSettled(tabs.map(({ debuggee }) => browser.debugger.detach(debuggee))));
    if (ending) this.listener.ended(ending, detail);
    return this.#left;
  }

  /** The user has changed their mind on some site. */
  reconsider(): void {
    for (const target of this.#targets.values()) {
      const { trespasser } = target;
      if (trespasser && target.isAnnounced) return this.trespassed(trespasser);
      target.setGate().catch(ignore);
    }
  }

  entered(site: string): void {
    const { hostname } = new URL(site);
    if (!this.hosts.has(hostname) && this.hosts.add(hostname)) void updateRule();
  }

  trespassed(address: string): void {
    void this.end("site", notAllowed(address));
  }

  holds(tabId: number): boolean {
    return this.#targets.has(sessionOfTab(tabId));
  }

  async adopt(tabId: number, openerTabId: number, wasBlocked: boolean): Promise<void> {
    const target = await this.#join(tabId, true).catch(ignore);
    if (!target) return;
    const gated = Promise.withResolvers<void>();
    this.#held.set(target.sessionId, gated.resolve);
    setTimeout(gated.resolve, GATE_MS);
    this.#announce(target, wasBlocked, this.#targets.get(sessionOfTab(openerTabId))?.id);
    await gated.promise;
  }

  #fail(error: unknown): void {
    if (error instanceof Refusal) void this.end("site", error.message);
    else void this.end("unreachable", `The browser does not let Legwork into this tab: ${messageIn(error)}`);
  }

  async #join(tabId: number, asks: boolean): Promise<Target> {
    const target = new Target(sessionOfTab(tabId), { tabId }, undefined, this);
    await browser.debugger.attach(target.debuggee, PROTOCOL);
    try {
      this.#targets.set(target.sessionId, target);
      await Promise.all([target.lookRound(), target.guard()]);
      for (let address = target.trespasser; address; address = target.trespasser) {
        const site = siteOf(address);
        if (!site || !asks || !(await this.consent.ask(site))) throw new Refusal(notAllowed(address));
      }
      if (this.#left) throw new Error("The work has ended.");
      return target;
    } catch (error) {
      this.#targets.delete(target.sessionId);
      await browser.debugger.detach(target.debuggee).catch(ignore);
      throw error;
    }
  }

  #announce(target: Target, waitingForDebugger: boolean, openerId?: string, parentFrameId?: string): void {
    const { id: targetId, sessionId, parent } = target;
    const targetInfo = { targetId, type: parent ? "iframe" : "page", url: "", title: "", openerId, parentFrameId };
    const params = { sessionId, targetInfo, waitingForDebugger };
    target.isAnnounced = true;
    this.send({ sessionId: parent?.sessionId ?? BROWSER_SESSION, method: "Target.attachedToTarget", params });
  }

  #forget(target: Target | undefined): void {
    if (!target || !this.#targets.delete(target.sessionId)) return;
    for (const other of this.#targets.values()) if (other.parent === target) this.#forget(other);
    const params = { sessionId: target.sessionId, targetId: target.id };
    const sessionId = target.parent?.sessionId ?? BROWSER_SESSION;
    if (target.isAnnounced) this.send({ sessionId, method: "Target.detachedFromTarget", params });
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
      for (const target of this.#first.splice(0)) this.#announce(target, false);
      return {};
    }
    if (method !== "Target.closeTarget") throw new Error(`The extension does not relay ${method}.`);
    const target = [...this.#targets.values()].find(({ id, parent }) => id === params.targetId && !parent);
    if (!target) throw new Error("No target with given id found");
    const { tabId } = target.debuggee;
    this.#forget(target);
    // The tab that was handed over is the user's to close.
    return tabId === this.lender.tabId ? browser.debugger.detach({ tabId }) : browser.tabs.remove(tabId);
  }

  async #openTab(): Promise<Target> {
    if (this.lender.tabIds().length >= MAX_TABS) throw new Error(`At most ${MAX_TABS} tabs may be open.`);
    const { windowId } = await browser.tabs.get(this.lender.tabId);
    const { id = 0 } = await browser.tabs.create({ url: "about:blank", active: false, windowId });
    this.lender.add(id);
    const target = await this.#join(id, false);
    this.#announce(target, false);
    return target;
  }

  /** A frame that is on its way has passed the gate. One that was there before may be of any site. */
  async #joinChild(parent: Target, event: Protocol.Target.AttachedToTargetEvent): Promise<void> {
    const { sessionId, targetInfo, waitingForDebugger } = event;
    const child = new Target(sessionId, { ...parent.debuggee, sessionId }, parent, this);
    child.id = targetInfo.targetId;
    if (targetInfo.type === "iframe") {
      this.#targets.set(sessionId, child);
      child.guard().catch(ignore);
      if (!waitingForDebugger) await child.lookRound();
      const { trespasser } = child;
      if (!trespasser) return this.#announce(child, waitingForDebugger, undefined, targetInfo.parentFrameId);
      this.#forget(child);
      const site = siteOf(trespasser);
      if (site) this.consent.mention(site);
    }
    await Promise.all([
      child.command("Runtime.runIfWaitingForDebugger"),
      parent.command("Target.detachFromTarget", { sessionId }),
    ]);
  }

  readonly #hear = (source: Browser.debugger.DebuggerSession, method: string, given: object = {}): void => {
    const target = this.#targets.get(source.sessionId ?? sessionOfTab(source.tabId));
    const params: Params = { ...given };
    if (!target) return;
    if (method === "Target.attachedToTarget")
      this.#joinChild(target, given as Protocol.Target.AttachedToTargetEvent).catch(ignore);
    else if (method === "Target.detachedFromTarget") this.#forget(this.#targets.get(String(params.sessionId)));
    else target.hear(method, params);
  };

  readonly #detached = async ({ tabId }: Browser.debugger.Debuggee, reason: string): Promise<void> => {
    const target = this.#targets.get(sessionOfTab(tabId));
    if (!target) return;
    if (reason === "canceled_by_user") return void this.end("cancelled");
    if (tabId !== this.lender.tabId) return this.#forget(target);
    const isOpen = await browser.tabs.get(tabId).then(Boolean, ignore);
    void this.end(isOpen ? "unreachable" : "closed");
  };
}

const sessionOfTab = (tabId: number | undefined): string => `tab-${tabId}`;

/** The debugger API gives the protocol's error as JSON in a message. */
function messageIn(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.startsWith("{") ? JSON.parse(text).message : text;
}
