import type { Browser, CDPSession, Target } from "puppeteer";
import { LegworkError } from "../../base/errors.ts";

export const crashed = (message: string): LegworkError => new LegworkError("browser_crashed", message);

/** Puppeteer's options for a browser whose pages it is to leave alone. */
export const BARE = {
  targetFilter: (target: Target) => target.type() === "browser",
  defaultViewport: null,
  protocolTimeout: 0,
};

/** Puppeteer starts the browser and carries the protocol. Its own tracking of pages is turned off: we do that. */
export async function takeControl(browser: Browser): Promise<{ root: CDPSession; gone: AbortSignal }> {
  const gone = new AbortController();
  browser.once("disconnected", () =>
    gone.abort(crashed("Chrome has crashed or was killed. The next call gets a new one.")),
  );
  const root = await browser.target().createCDPSession();
  await root
    .connection()
    ?.send("Target.setAutoAttach", { autoAttach: false, waitForDebuggerOnStart: false, flatten: true });
  await root.connection()?.send("Target.setDiscoverTargets", { discover: false });
  return { root, gone: gone.signal };
}
