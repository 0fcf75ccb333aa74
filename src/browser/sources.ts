import { attachChrome } from "./chrome/attach.ts";
import { Chrome } from "./chrome/chrome.ts";
import type { ChromeProcess } from "./chrome/launch.ts";
import { bundlePageScripts, type PageScripts } from "./chrome/scripts.ts";
import { borrowRelayed } from "./relay/relayed-chrome.ts";
import { openSession } from "./session-browser.ts";
import type { BrowserPool, BrowserSetup, BrowserSource, SessionBrowser } from "./types.ts";

export interface SourceOptions {
  dataDir: string;
  /** For a setup that names no source. */
  usual?: BrowserSource | undefined;
}

/** Gives each setup its browser: one of the pool's, or somebody's own, which takes no place in the pool. */
export function withOtherSources(pool: BrowserPool, { dataDir, usual }: SourceOptions): BrowserPool {
  const borrowed = new Set<Chrome>();
  let scripts: Promise<PageScripts> | undefined;

  async function open(reach: () => Promise<ChromeProcess>, setup: BrowserSetup): Promise<SessionBrowser> {
    scripts ??= bundlePageScripts();
    const bundled = await scripts;
    const chrome = new Chrome(await reach(), bundled, setup);
    borrowed.add(chrome);
    const release = (): Promise<void> => chrome.close().finally(() => borrowed.delete(chrome));
    try {
      await chrome.start();
      return await openSession(chrome, setup, release);
    } catch (error) {
      await release();
      throw error;
    }
  }

  return {
    ...pool,
    acquire(setup, wait) {
      const chosen = setup.browser ?? usual;
      if (chosen?.source === "attached") return open(() => attachChrome(chosen, dataDir), setup);
      if (chosen?.source === "relayed") return open(() => borrowRelayed(chosen.relay, dataDir, wait?.signal), setup);
      return pool.acquire(setup, wait);
    },
    async close() {
      await Promise.allSettled([pool.close(), ...[...borrowed].map((chrome) => chrome.close())]);
    },
  };
}
