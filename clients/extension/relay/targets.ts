import type { Protocol } from "puppeteer";
import { type Browser, browser } from "wxt/browser";
import { BROWSER_SESSION } from "../../../src/contract/relay.ts";
import { ignore } from "../ignore.ts";
import { siteOf } from "../state.ts";
import type { Params } from "./calls.ts";
import { SiteRefused } from "./consent.ts";
import { pause } from "./pause.ts";
import { Target, type TargetOwner } from "./target.ts";

const PROTOCOL = "1.3";
const ANSWER_MS = 15_000;
const RETRY_MS = 100;
const BETWEEN_DOCUMENTS = "Not attached to an active page";

const sessionOfTab = (tabId: number | undefined): string => `tab-${tabId}`;

/** A page that shows a dialog answers no call. */
const silence = (): Promise<never> =>
  new Promise((_, reject) => {
    setTimeout(reject, ANSWER_MS, new Error("Its page does not answer. If it shows a dialog, close that first."));
  });

/** Chrome refuses calls for the moment in which a tab goes from one document to the next. */
async function prepare(target: Target, triesLeft = 20): Promise<unknown> {
  try {
    return await Promise.all([target.readDocuments(), target.guard()]);
  } catch (error) {
    if (triesLeft === 0 || !String(error).includes(BETWEEN_DOCUMENTS)) throw error;
    await pause(RETRY_MS);
    return prepare(target, triesLeft - 1);
  }
}

/** The tabs and frames that the debugger is attached to. The server knows only those that were announced. */
export class Targets {
  readonly #bySession = new Map<string, Target>();
  #hasLeft = false;

  constructor(private readonly owner: TargetOwner) {
    browser.debugger.onEvent.addListener(this.#hear);
  }

  get all(): Target[] {
    return [...this.#bySession.values()];
  }

  get(sessionId: string): Target | undefined {
    return this.#bySession.get(sessionId);
  }

  ofTab(tabId: number | undefined): Target | undefined {
    return this.get(sessionOfTab(tabId));
  }

  /** Throws if the tab shows a site that is not allowed. With `asks`, the user is asked first. */
  async join(tabId: number, asks: boolean): Promise<Target> {
    const target = new Target(sessionOfTab(tabId), { tabId }, undefined, this.owner);
    await browser.debugger.attach(target.debuggee, PROTOCOL);
    try {
      this.#bySession.set(target.sessionId, target);
      await Promise.race([prepare(target), silence()]);
      for (let address = target.refusedAddress; address; address = target.refusedAddress) {
        const site = siteOf(address);
        if (!site || !asks || !(await this.owner.consent.ask(site))) throw new SiteRefused(address);
      }
      if (this.#hasLeft) throw new Error("The work has ended.");
      return target;
    } catch (error) {
      this.#bySession.delete(target.sessionId);
      await browser.debugger.detach(target.debuggee).catch(ignore);
      throw error;
    }
  }

  announce(target: Target, waitingForDebugger: boolean, openerId?: string, parentFrameId?: string): void {
    const { id: targetId, sessionId, parent } = target;
    const targetInfo = { targetId, type: parent ? "iframe" : "page", url: "", title: "", openerId, parentFrameId };
    const params = { sessionId, targetInfo, waitingForDebugger };
    target.isAnnounced = true;
    this.owner.send({ sessionId: parent?.sessionId ?? BROWSER_SESSION, method: "Target.attachedToTarget", params });
  }

  forget(target: Target | undefined): void {
    if (!target || !this.#bySession.delete(target.sessionId)) return;
    for (const other of this.all) if (other.parent === target) this.forget(other);
    const params = { sessionId: target.sessionId, targetId: target.id };
    const sessionId = target.parent?.sessionId ?? BROWSER_SESSION;
    if (target.isAnnounced) this.owner.send({ sessionId, method: "Target.detachedFromTarget", params });
  }

  /** Detaches from all. If the work was cut short, what the gates hold is not sent. */
  async leave(isCutShort: boolean): Promise<void> {
    const { all } = this;
    this.#hasLeft = true;
    this.#bySession.clear();
    browser.debugger.onEvent.removeListener(this.#hear);
    if (isCutShort) await Promise.all(all.map(({ gate }) => gate.failHeldRequests()));
    const tabs = all.filter(({ parent }) => !parent);
    await Promise.allSettled(tabs.map(({ debuggee }) => browser.debugger.detach(debuggee)));
  }

  /** A frame that is on its way has passed the gate. One that was there before may be of any site. */
  async #joinChild(parent: Target, event: Protocol.Target.AttachedToTargetEvent): Promise<void> {
    const { sessionId, targetInfo, waitingForDebugger } = event;
    const child = new Target(sessionId, { ...parent.debuggee, sessionId }, parent, this.owner);
    child.id = targetInfo.targetId;
    if (targetInfo.type === "iframe") {
      this.#bySession.set(sessionId, child);
      child.guard().catch(ignore);
      if (!waitingForDebugger) await child.readDocuments();
      const { refusedAddress } = child;
      if (!refusedAddress) return this.announce(child, waitingForDebugger, undefined, targetInfo.parentFrameId);
      this.forget(child);
      const site = siteOf(refusedAddress);
      if (site) this.owner.consent.mention(site);
    }
    await Promise.all([
      child.command("Runtime.runIfWaitingForDebugger"),
      parent.command("Target.detachFromTarget", { sessionId }),
    ]);
  }

  readonly #hear = (source: Browser.debugger.DebuggerSession, method: string, given: object = {}): void => {
    const target = this.get(source.sessionId ?? sessionOfTab(source.tabId));
    const params: Params = { ...given };
    if (!target) return;
    if (method === "Target.attachedToTarget")
      this.#joinChild(target, given as Protocol.Target.AttachedToTargetEvent).catch(ignore);
    else if (method === "Target.detachedFromTarget") this.forget(this.get(String(params.sessionId)));
    else target.hear(method, params);
  };
}
