import type { CDPSession } from "puppeteer";
import { unlessAborted, within } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { FileInfo } from "../../contract/actions.ts";
import type { HttpLogin } from "../../net/types.ts";
import type { BrowserState } from "../setup.ts";
import { Downloads } from "./downloads.ts";
import { GoneError, type PageContext } from "./frame.ts";
import { gateScripts } from "./gate.ts";
import { instrument } from "./instrument.ts";
import { Journal } from "./journal.ts";
import type { PersonInTabs } from "./person.ts";
import type { GateRules } from "./rules.ts";
import { type Script, Tab, type TabHost, type TabOwner, type TabRecorder } from "./tab.ts";

const MAX_TABS = 20;

/** A PDF that an action opened. A browser would show it in place of the page. */
export interface OpenPdf {
  file: FileInfo;
  text(): Promise<string>;
}

/** The tabs that one session, job item or fan-out branch works in. */
export class Tabs implements TabOwner {
  readonly list: Tab[] = [];
  readonly downloads: Downloads;
  readonly pageContext: PageContext = { nextRef: 1, secrets: () => undefined };
  /** Where pages have been, for saving their storage. */
  readonly origins = new Set<string>();
  /** False once there may be state that `resetState` cannot find: of another tab or site, in the cache, or on its way. */
  canBeReset = true;
  knownStorage: BrowserState["localStorage"] = {};
  rules: GateRules = {};
  logins: HttpLogin[] = [];
  journal = new Journal();
  script: Script | undefined;
  active: Tab | undefined;
  acting = false;
  /** Set from a person's first input until the next action. */
  person: PersonInTabs | undefined;
  recorder: TabRecorder | undefined;
  redact = (text: string): string => text;
  pdf: OpenPdf | undefined;
  /** The page that was lost to a crash, or to closing an idle browser. */
  toReopen: string | undefined;
  readonly #watchers = new Set<() => void>();

  constructor(
    readonly chrome: TabHost,
    public setup: TabOwner["setup"],
    readonly contextId?: string,
  ) {
    this.downloads = new Downloads(this, contextId);
  }

  async configure(setup: TabOwner["setup"]): Promise<void> {
    this.setup = setup;
    const isEmulated = setup.viewport || setup.locale || setup.timezone || setup.userAgent;
    if (isEmulated) await Promise.all(this.list.map((tab) => tab.emulate()));
  }

  async setLogins(logins: HttpLogin[]): Promise<void> {
    const hasChanged = !Bun.deepEquals(logins, this.logins);
    this.logins = logins;
    if (hasChanged) await Promise.all(this.list.map((tab) => gateScripts(tab, this.rules.hold !== undefined)));
  }

  /** The active tab, ready for use. One that has crashed is replaced. */
  async current(): Promise<Tab> {
    this.chrome.process.gone.throwIfAborted();
    const dead = this.active?.ended.aborted ? this.active : undefined;
    if (dead || !this.active) await this.open();
    if (dead) {
      if (!dead.posted && dead.main.url.startsWith("http")) this.toReopen = dead.main.url;
      await this.close(dead);
    }
    const tab = this.active;
    if (!tab) throw new GoneError();
    await tab.ready;
    return tab;
  }

  async open(): Promise<Tab> {
    if (this.list.length >= MAX_TABS && !this.active?.ended.aborted) throw tooManyTabs();
    if (this.active) this.canBeReset = false;
    const { id, session } = await this.chrome.createPage(this.contextId);
    const tab = this.#add(new Tab(id, session, this, this.active));
    await tab.ready;
    return tab;
  }

  /** Takes in a tab that a page opened, and makes it the active one. */
  adopt(id: string, session: CDPSession, openerId?: string): void {
    const tab = this.#add(new Tab(id, session, this, this.tabWith(openerId) ?? this.active));
    this.canBeReset = false;
    tab.isUnasked = this.journal.isPopupUnasked;
    const promised = this.journal.promised.tab;
    this.journal.promised.tab = undefined;
    if (promised) tab.main.enter("requested");
    if (this.list.length <= MAX_TABS) return;
    this.journal.failure ??= tooManyTabs();
    this.close(tab).catch(() => undefined);
  }

  async close(tab: Tab): Promise<void> {
    this.forget(tab.id);
    await this.chrome.closePage(tab).catch((error: unknown) => {
      if (error instanceof LegworkError) throw error;
    });
  }

  forget(id: string | undefined): void {
    const tab = this.list.find((one) => one.id === id);
    if (!tab) return;
    this.list.splice(this.list.indexOf(tab), 1);
    if (this.active === tab) this.active = tab.opener && this.list.includes(tab.opener) ? tab.opener : this.list.at(-1);
    tab.end(new GoneError());
  }

  tabWith(frameId: string | undefined): Tab | undefined {
    return this.list.find((tab) => tab.frames.get(frameId));
  }

  changed(): void {
    for (const watcher of this.#watchers) watcher();
  }

  /** Calls back on every event of these tabs, until the returned function is called. */
  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Waits for a condition that the tabs' events bring about. False if it has not come after `ms`. */
  async until(holds: () => boolean, ms: number, signal?: AbortSignal): Promise<boolean> {
    if (holds()) return true;
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const stop = this.watch(() => holds() && resolve(true));
    try {
      return await within(ms, unlessAborted(unlessAborted(promise, signal), this.chrome.process.gone), () => false);
    } finally {
      resolve(false);
      stop();
    }
  }

  #add(tab: Tab): Tab {
    tab.ready = instrument(tab);
    // Whoever uses the tab awaits this; a popup may close before anyone does.
    tab.ready.catch(() => undefined);
    this.list.push(tab);
    this.active = tab;
    this.changed();
    return tab;
  }
}

const tooManyTabs = (): LegworkError =>
  new LegworkError("limit_exceeded", `At most ${MAX_TABS} tabs may be open. Close one first.`);
