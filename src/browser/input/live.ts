import type { Protocol } from "puppeteer";
import type { LiveFrame, LiveWindow } from "../../contract/live.ts";
import type { Tab } from "../tabs/tab.ts";
import type { Tabs } from "../tabs/tabs.ts";

/** About ten frames a second: Chrome sends the next only when the last is acknowledged. */
const FRAME_GAP_MS = 100;
/** A tab can close under a watcher at any moment, which is no fault. */
const ignore = (): void => {};

/** Lets people watch the active tab. The screencast runs only while someone is watching. */
export class LiveView {
  readonly #viewers = new Set<(frame: LiveFrame) => void>();
  #casting: { tab: Tab; stop(): void } | undefined;
  #latest: LiveFrame | undefined;
  readonly #titles = new WeakMap<Tab, { url: string; title: string }>();

  constructor(private readonly tabs: Tabs) {
    tabs.watch(() => this.#follow());
  }

  get window(): LiveWindow {
    const { list, active, person } = this.tabs;
    const tabs = list.map((tab) => ({
      url: tab.main.url,
      title: this.#titles.get(tab)?.title ?? "",
      active: tab === active,
    }));
    return { url: active?.main.url ?? "about:blank", tabs, downloads: [], ...person?.window };
  }

  watch(viewer: (frame: LiveFrame) => void): () => void {
    this.#viewers.add(viewer);
    if (this.#latest) viewer(this.#latest);
    this.#follow();
    return () => {
      this.#viewers.delete(viewer);
      this.#follow();
    };
  }

  #show(jpeg: string | undefined): void {
    const tab = this.#casting?.tab;
    const frame = tab && jpeg && { jpeg, ...tab.viewport, ...this.window };
    if (!frame || Bun.deepEquals(frame, this.#latest)) return;
    this.#latest = frame;
    for (const viewer of this.#viewers) viewer(frame);
  }

  /** A tab's history is kept outside its page, so this works while the page is busy. */
  #readTitle(tab: Tab): void {
    const { url, phase } = tab.main;
    if (phase !== "idle" || this.#titles.get(tab)?.url === url) return;
    const known = { url, title: "" };
    this.#titles.set(tab, known);
    tab.send("Page.getNavigationHistory").then(({ entries, currentIndex }) => {
      known.title = entries[currentIndex]?.title ?? "";
      this.#show(this.#latest?.jpeg);
    }, ignore);
  }

  #follow(): void {
    const tab = this.#viewers.size > 0 ? this.tabs.active : undefined;
    if (tab) for (const each of this.tabs.list) this.#readTitle(each);
    if (tab === this.#casting?.tab) return this.#show(this.#latest?.jpeg);
    this.#casting?.stop();
    this.#casting = undefined;
    this.#latest = undefined;
    if (!tab) return;
    const { session } = tab;
    const onFrame = ({ data, sessionId }: Protocol.Page.ScreencastFrameEvent): void => {
      this.#show(data);
      setTimeout(() => tab.send("Page.screencastFrameAck", { sessionId }).catch(ignore), FRAME_GAP_MS);
    };
    session.on("Page.screencastFrame", onFrame);
    tab.ready.then(() => tab.send("Page.startScreencast", { format: "jpeg", quality: 70 })).catch(ignore);
    const stop = (): void => {
      session.off("Page.screencastFrame", onFrame);
      if (!tab.ended.aborted) tab.send("Page.stopScreencast").catch(ignore);
    };
    this.#casting = { tab, stop };
  }
}
