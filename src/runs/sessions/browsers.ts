import { messageOf } from "../../base/errors.ts";
import type { Redactor } from "../../base/redactor.ts";
import type { BrowserPool, BrowserSource, BrowserState, SessionBrowser } from "../../browser/types.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import type { Context } from "../context.ts";
import type { Profiles } from "./profiles.ts";
import type { Shares } from "./shares.ts";
import { isPooled } from "./sources.ts";

/** A request is kept waiting briefly; queued work waits for as long as it takes, within reason. */
const PROFILE_WAIT_MS = { request: 1000, queued: 3_600_000 };
const QUEUED_POOL_WAIT_MS = 7 * 86_400_000;

export interface BrowserRequest {
  tenantId: string;
  /** The session, run or job that it is for. */
  holder: string;
  setup: SessionSetup & { browser?: BrowserSource; cdp?: boolean };
  redactor: Redactor;
  /** Where an earlier browser of the same holder left off. */
  state?: BrowserState;
  /** Given by queued work, which waits until it aborts. Without it a full pool soon throws `too_busy`. */
  signal?: AbortSignal;
  /** Called once it has its profile and its tenant's share, and waits only for the pool. */
  onPlaced?(): void;
}

/** A browser together with its profile. Disposing saves the profile and gives both back. */
export interface HeldBrowser extends AsyncDisposable {
  browser: SessionBrowser;
  /** Reads the cookies and storage, and saves them to the profile. Undefined if the browser is past answering. */
  checkpoint(): Promise<BrowserState | undefined>;
}

export type OpenBrowser = (order: BrowserRequest) => Promise<HeldBrowser>;

export function createBrowserOpener(
  { settings, log }: Context,
  pool: BrowserPool,
  profiles: Profiles,
  shares: Shares,
): OpenBrowser {
  return async ({ tenantId, holder, setup, redactor, state: earlier, signal, onPlaced }) => {
    const { profile: name, idleTimeoutMs: _, ...options } = setup;
    await using stack = new AsyncDisposableStack();
    const profileWait = { signal, waitMs: PROFILE_WAIT_MS[signal ? "queued" : "request"] };
    const profile = name ? stack.use(await profiles.hold({ tenantId, name, holder }, profileWait)) : undefined;
    // Another holder may have renewed the login in the meantime, so the profile's copy is the one to trust.
    const state = profile?.state ? { ...profile.state, page: earlier?.page } : earlier;
    if (isPooled(setup.browser)) stack.use(await shares.take(tenantId, signal));
    onPlaced?.();
    const waitMs = signal ? QUEUED_POOL_WAIT_MS : settings.POOL_WAIT_MS;
    const browser = await pool.acquire({ ...options, state, redactor }, { signal, waitMs });
    stack.defer(() => browser.close());

    async function checkpoint(): Promise<BrowserState | undefined> {
      if (!browser.alive || !browser.copiesCookies) return undefined;
      const current = await browser.saveState().catch((error: unknown) => {
        log.warn({ tenantId, holder }, `The browser's cookies could not be read: ${messageOf(error)}`);
        return undefined;
      });
      if (current) await profile?.save(current);
      return current;
    }

    if (profile) stack.defer(async () => void (await checkpoint()));
    const owned = stack.move();
    return { browser, checkpoint, [Symbol.asyncDispose]: () => owned.disposeAsync() };
  };
}
