import type { CDPSession, Protocol } from "puppeteer";
import { sleep, unlessAborted, within } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import { joinedLate } from "../tabs/catch-up.ts";
import { releaseTarget } from "../tabs/instrument.ts";
import type { Patience, Tab, TabHost } from "../tabs/tab.ts";
import { Tabs } from "../tabs/tabs.ts";
import type { BrowserSetup } from "../types.ts";
import { findTab } from "./borrow.ts";
import type { ChromeProcess } from "./launch.ts";
import type { PageScripts } from "./scripts.ts";

const PATIENCE: Patience = { pageMs: 15_000, chromeMs: 10_000 };
const LEAVE_MS = 5000;
const LEAVE_POLL_MS = 25;

/** A running Chrome: hands each page that opens, and each download, to the set of tabs that it belongs to. */
export class Chrome implements TabHost {
  readonly main: Tabs;
  readonly #sets = new Set<Tabs>();
  readonly #unclaimed = new Map<string, CDPSession>();
  /** In an attached Chrome, the tabs that have been told to close. */
  readonly #closed = new Set<string>();
  #creating = 0;
  /** A tab of the user's own that is worked in, and never closed. */
  #borrowed: string | undefined;
  #closing: Promise<void> | undefined;

  constructor(
    readonly process: ChromeProcess,
    readonly scripts: PageScripts,
    setup: Omit<BrowserSetup, "redactor"> = {},
    readonly patience = PATIENCE,
  ) {
    this.main = this.newTabs(setup);
    const { root } = process;
    root.on("Target.attachedToTarget", (event) => this.#place(event));
    root.on("Target.detachedFromTarget", ({ targetId }) => {
      for (const set of this.#sets) set.forget(targetId);
    });
    root.on("Browser.downloadWillBegin", (event) => {
      const sets = [...this.#sets];
      // A tab that opened only to download may have closed already. In an attached Chrome, it may be the user's.
      const likeliest = this.#isAttached
        ? sets.find((set) => set.journal.promised.download !== undefined)
        : (sets.find((set) => set.acting) ?? this.main);
      (sets.find((set) => set.tabWith(event.frameId)) ?? likeliest)?.downloads.begin(event);
    });
    root.on("Browser.downloadProgress", (event) => {
      for (const set of this.#sets) set.downloads.progress(event);
    });
  }

  get alive(): boolean {
    return !this.process.gone.aborted && !this.#closing;
  }

  /** How many sets of tabs work beside the main one. */
  get lanes(): number {
    return this.#sets.size - 1;
  }

  /** Only in an attached Chrome does the protocol also show its user's own pages. */
  get #isAttached(): boolean {
    return this.process.source === "attached";
  }

  /** Takes over the first tab, or opens one, so that a session finds it ready. */
  async start(): Promise<void> {
    const wanted = this.process.tab;
    this.#borrowed = wanted === undefined ? undefined : await findTab(this.send, wanted);
    await this.send("Target.setAutoAttach", {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: true,
      filter: [{ type: "page" }],
    });
    const [tab] = await Promise.all([this.main.current(), this.main.downloads.capture()]);
    if (this.process.source === "launched")
      await Promise.all([tab.main.call("warmUp"), this.send("Storage.getCookies", {})]);
  }

  /** A call to the browser itself. One that gets no answer means that it is frozen, and it is killed. */
  readonly send: CDPSession["send"] = (method, params) =>
    within(this.patience.chromeMs, unlessAborted(this.process.root.send(method, params), this.process.gone), () => {
      void this.close();
      throw new LegworkError(
        "browser_crashed",
        "Chrome stopped answering and was killed. The next call gets a new one.",
      );
    });

  newTabs(setup: Omit<BrowserSetup, "redactor">, contextId?: string): Tabs {
    const set = new Tabs(this, setup, contextId);
    this.#sets.add(set);
    return set;
  }

  async closeTabs(set: Tabs, ownContext?: string): Promise<void> {
    this.#sets.delete(set);
    if (!this.alive) return;
    if (ownContext) await this.send("Target.disposeBrowserContext", { browserContextId: ownContext });
    else await Promise.all([...set.list].map((tab) => set.close(tab)));
  }

  async createPage(contextId: string | undefined): Promise<{ id: string; session: CDPSession }> {
    this.#creating++;
    try {
      // In a full Chrome a tab in the background takes no clicks, so each of ours gets a window.
      const where = { newWindow: true, ...(contextId && { browserContextId: contextId }) };
      const { targetId } = await this.send("Target.createTarget", { url: "about:blank", ...where });
      const session = this.#unclaimed.get(targetId);
      this.#unclaimed.delete(targetId);
      if (!session) throw new LegworkError("browser_crashed", "Chrome would not open a tab.");
      return { id: targetId, session };
    } finally {
      if (--this.#creating === 0) {
        for (const [id, session] of this.#unclaimed) this.#adoptStray(id, session);
        this.#unclaimed.clear();
      }
    }
  }

  closePage({ id, session }: Tab): Promise<unknown> {
    if (id === this.#borrowed) return this.send("Target.detachFromTarget", { sessionId: session.id() });
    if (this.#isAttached) this.#closed.add(id);
    return this.send("Target.closeTarget", { targetId: id });
  }

  close(): Promise<void> {
    this.#closing ??= this.#isAttached ? this.#leave() : this.process.close();
    return this.#closing;
  }

  /** An attached Chrome lives on, so our tabs must not stay behind in it. */
  async #leave(): Promise<void> {
    await Promise.allSettled([...this.#sets].flatMap(({ list }) => list.map((tab) => this.closePage(tab))));
    // Chrome answers before a tab has gone.
    for (const deadline = Date.now() + LEAVE_MS; Date.now() < deadline; await sleep(LEAVE_POLL_MS)) {
      const open = await this.send("Target.getTargets").catch(() => undefined);
      if (!open?.targetInfos.some(({ targetId }) => this.#closed.has(targetId))) break;
    }
    await this.process.close();
  }

  #place({ sessionId, targetInfo, waitingForDebugger }: Protocol.Target.AttachedToTargetEvent): void {
    const session = this.process.root.connection()?.session(sessionId);
    if (!session || targetInfo.type !== "page") return;
    const { targetId, openerId } = targetInfo;
    if (this.process.source !== "launched" && !waitingForDebugger) joinedLate.add(session);
    const owner = openerId && [...this.#sets].find((set) => set.tabWith(openerId));
    if (owner) owner.adopt(targetId, session, openerId);
    else if (this.#creating > 0) this.#unclaimed.set(targetId, session);
    else this.#adoptStray(targetId, session);
  }

  /** A page with no opener: the first tab, a middle click, or in an attached Chrome one of the user's own. */
  #adoptStray(id: string, session: CDPSession): void {
    if (!this.#isAttached || id === this.#borrowed)
      ([...this.#sets].find((set) => set.acting) ?? this.main).adopt(id, session);
    else releaseTarget(this.process.root, session);
  }
}
