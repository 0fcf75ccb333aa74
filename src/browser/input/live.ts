import type { Protocol } from "puppeteer";
import type { LiveFrame, LiveInput } from "../../contract/live.ts";
import type { Tab } from "../tabs/tab.ts";
import type { Tabs } from "../tabs/tabs.ts";
import { insertText, pressKeys } from "./keyboard.ts";
import { parseChord } from "./keys.ts";
import { type Button, moveMouse, setButton } from "./mouse.ts";

/** About ten frames a second: Chrome sends the next only when the last is acknowledged. */
const FRAME_GAP_MS = 100;
/** A tab can close under a watcher at any moment, which is no fault. */
const ignore = (): void => {};

/** Lets people watch the active tab and use it. The screencast runs only while someone is watching. */
export class LiveView {
  readonly #viewers = new Set<(frame: LiveFrame) => void>();
  #casting: { tab: Tab; stop(): void } | undefined;
  #latest: LiveFrame | undefined;
  #held: Button | undefined;

  constructor(private readonly tabs: Tabs) {
    tabs.watch(() => this.#follow());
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

  async input(event: LiveInput): Promise<void> {
    const tab = await this.tabs.current();
    if (event.type === "text") await insertText(tab, event.text);
    else if (event.type === "key") await pressKeys(tab, parseChord(event.key));
    else if (event.type === "wheel") await tab.send("Input.dispatchMouseEvent", { ...event, type: "mouseWheel" });
    else if (event.op === "move") await moveMouse(tab, event, this.#held);
    else {
      this.#held = event.op === "down" ? (event.button ?? "left") : undefined;
      await setButton(tab, event, event.op === "down", event.button, event.count);
    }
  }

  #follow(): void {
    const tab = this.#viewers.size > 0 ? this.tabs.active : undefined;
    if (tab === this.#casting?.tab) return;
    this.#casting?.stop();
    this.#casting = undefined;
    this.#latest = undefined;
    if (!tab) return;
    const { session } = tab;
    const show = (jpeg: string): void => {
      this.#latest = { jpeg, ...tab.viewport, url: tab.main.url };
      for (const viewer of this.#viewers) viewer(this.#latest);
    };
    const onFrame = ({ data, sessionId }: Protocol.Page.ScreencastFrameEvent): void => {
      show(data);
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
