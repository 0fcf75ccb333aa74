import type { CDPSession, Protocol } from "puppeteer";
import { unlessAborted, within } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import { letGo, type TabHost } from "../tabs/tab.ts";
import { Tabs } from "../tabs/tabs.ts";
import type { BrowserSetup } from "../types.ts";
import type { ChromeProcess } from "./launch.ts";
import type { PageScripts } from "./scripts.ts";

const FROZEN_MS = 10_000;

/** A running Chrome: hands each page that opens, and each download, to the set of tabs that it belongs to. */
export class Chrome implements TabHost {
  readonly main: Tabs;
  readonly #sets = new Set<Tabs>();
  readonly #unclaimed = new Map<string, CDPSession>();
  #creating = 0;
  #closing: Promise<void> | undefined;

  constructor(
    readonly process: ChromeProcess,
    readonly scripts: PageScripts,
  ) {
    this.main = this.newTabs({});
    const { root } = process;
    root.on("Target.attachedToTarget", (event) => this.#place(event));
    root.on("Target.detachedFromTarget", ({ targetId }) => {
      for (const set of this.#sets) set.forget(targetId);
    });
    root.on("Browser.downloadWillBegin", (event) => {
      const sets = [...this.#sets];
      // A tab that opened only to download may have closed already.
      (sets.find((set) => set.tabWith(event.frameId)) ?? sets.find((set) => set.acting) ?? this.main).downloads.begin(
        event,
      );
    });
    root.on("Browser.downloadProgress", (event) => {
      for (const set of this.#sets) set.downloads.progress(event);
    });
  }

  get alive(): boolean {
    return !this.process.gone.aborted && !this.#closing;
  }

  /** Takes over the first tab, or opens one, so that a session finds it ready. */
  async start(): Promise<void> {
    await this.send("Target.setAutoAttach", {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: true,
      filter: [{ type: "page" }],
    });
    await Promise.all([this.main.downloads.capture(), this.main.current()]);
  }

  /** A call to the browser itself. One that gets no answer means that it is frozen, and it is killed. */
  readonly send: CDPSession["send"] = (method, params) =>
    within(FROZEN_MS, unlessAborted(this.process.root.send(method, params), this.process.gone), () => {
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
      const where = {
        ...(contextId && { browserContextId: contextId }),
        ...(this.process.proxy && { newWindow: true }),
      };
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

  close(): Promise<void> {
    this.#closing ??= this.process.close();
    return this.#closing;
  }

  #place({ sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): void {
    const session = this.process.root.connection()?.session(sessionId);
    if (!session) return;
    const { targetId, openerId } = targetInfo;
    const owner = openerId && [...this.#sets].find((set) => set.tabWith(openerId));
    if (owner) owner.adopt(targetId, session, openerId);
    else if (this.#creating > 0) this.#unclaimed.set(targetId, session);
    else this.#adoptStray(targetId, session);
  }

  /** A page with no opener: the first tab, a middle click, or in an attached Chrome one of the user's own. */
  #adoptStray(id: string, session: CDPSession): void {
    if (this.process.proxy) ([...this.#sets].find((set) => set.acting) ?? this.main).adopt(id, session);
    else letGo(this.process.root, session);
  }
}
