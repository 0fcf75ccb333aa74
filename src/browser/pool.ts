import { createPool } from "generic-pool";
import { sleep } from "../base/deadline.ts";
import { LegworkError, messageOf } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { Chrome } from "./chrome/chrome.ts";
import { sweepFolders } from "./chrome/folders.ts";
import { type LaunchOptions, launchChrome } from "./chrome/launch.ts";
import { bundlePageScripts } from "./chrome/scripts.ts";
import { capMemory, type MemoryCaps } from "./memory-cap.ts";
import { openSession } from "./session-browser.ts";
import type { Patience } from "./tabs/tab.ts";
import type { BrowserPool } from "./types.ts";

const RETRY_MS = { first: 250, longest: 10_000 };
/** A replacement's launch would take the processor from the session's first page. */
const REFILL_DELAY_MS = 400;

export interface PoolOptions extends LaunchOptions {
  min: number;
  max: number;
  log: Log;
  patience?: Patience;
  memory?: MemoryCaps;
  /** Starts a Chrome at once even if none is to be kept warm, so that `stats` can tell whether one would. */
  provesLaunch?: boolean;
}

/** Keeps `min` Chromes warm beside those in use. One that has served a session is destroyed, never handed on. */
export function createBrowserPool(options: PoolOptions): BrowserPool {
  const { min, max, log } = options;
  const prepared = Promise.all([bundlePageScripts(), sweepFolders(options.dataDir)]);
  const closed = new AbortController();
  const live = new Set<Chrome>();
  const memoryCap = options.memory && capMemory(live, options.memory, log);
  const launching = new Set<Promise<Chrome>>();
  const waiters = new Set<PromiseWithResolvers<Chrome>>();
  const warm: Chrome[] = [];
  const tried = Promise.withResolvers<void>();
  let ordered = 0;
  let launchError: LegworkError | undefined;
  let retryMs = 0;
  let retryNow = new AbortController();
  let inUse = 0;

  async function launch(): Promise<Chrome> {
    const [scripts] = await prepared;
    const chrome = new Chrome(await launchChrome(options), scripts, {}, options.patience);
    try {
      await chrome.start();
      closed.signal.throwIfAborted();
    } catch (error) {
      await chrome.close();
      throw error;
    }
    live.add(chrome);
    return chrome;
  }

  /** Never rejects: generic-pool would retry at once, for ever, and tell no one why. */
  async function create(): Promise<Chrome> {
    while (!closed.signal.aborted) {
      const attempt = launch();
      launching.add(attempt);
      try {
        const chrome = await attempt.finally(() => launching.delete(attempt));
        [launchError, retryMs] = [undefined, 0];
        tried.resolve();
        return chrome;
      } catch (error) {
        const cause =
          error instanceof LegworkError
            ? error
            : new LegworkError("browser_crashed", `Chrome would not start: ${messageOf(error)}`);
        if (!closed.signal.aborted && cause.message !== launchError?.message) log.error(cause.message);
        launchError = cause;
        tried.resolve();
        for (const waiter of waiters) waiter.reject(cause);
        waiters.clear();
        retryMs = Math.min(RETRY_MS.longest, retryMs * 2 || RETRY_MS.first);
        await sleep(retryMs, AbortSignal.any([closed.signal, retryNow.signal])).catch(() => undefined);
      }
    }
    return new Promise(() => {});
  }

  const pool = createPool({ create, destroy: async (chrome) => void live.delete(chrome) }, { min: 0, max });

  /** The browser goes first: generic-pool frees the slot at once. */
  async function destroy(chrome: Chrome, onGone?: () => void): Promise<void> {
    await chrome.close().catch((error: unknown) => log.warn(`Chrome's folder was left behind: ${messageOf(error)}`));
    onGone?.();
    if (pool.isBorrowedResource(chrome)) await pool.destroy(chrome);
    refill();
  }

  function serve(): void {
    for (const waiter of waiters) {
      const chrome = warm.shift();
      if (!chrome) return;
      waiters.delete(waiter);
      inUse++;
      waiter.resolve(chrome);
    }
  }

  /** generic-pool cannot cancel a request, so none belongs to a caller: each Chrome goes to whoever has waited longest. */
  function order(wanted: number, isProof = false): void {
    for (; !closed.signal.aborted && ordered + warm.length < wanted; ordered++) {
      void pool.acquire().then((chrome) => {
        ordered--;
        warm.push(chrome);
        chrome.process.gone.addEventListener("abort", () => dropIfWarm(chrome), { once: true });
        serve();
        if (isProof) dropIfWarm(chrome);
      });
    }
  }

  function dropIfWarm(chrome: Chrome): void {
    if (!warm.includes(chrome)) return;
    warm.splice(warm.indexOf(chrome), 1);
    void destroy(chrome);
  }

  const refill = (): void => order(Math.min(waiters.size + min, max - inUse));

  async function take(signal: AbortSignal | undefined, waitMs: number | undefined): Promise<Chrome> {
    const stop = AbortSignal.any(signal ? [signal, closed.signal] : [closed.signal]);
    stop.throwIfAborted();
    const waiter = Promise.withResolvers<Chrome>();
    const giveUp = (reason: unknown): unknown => waiters.delete(waiter) && waiter.reject(reason);
    const abort = (): unknown => giveUp(stop.reason);
    waiters.add(waiter);
    stop.addEventListener("abort", abort);
    // Only a full pool is a reason to give up; a launch is waited for.
    const full = inUse + waiters.size > max;
    const busy = `All ${max} browsers are in use. Try again shortly, delete a session, or raise POOL_MAX.`;
    const timer =
      full && waitMs !== undefined ? setTimeout(() => giveUp(new LegworkError("too_busy", busy)), waitMs) : undefined;
    retryNow.abort();
    retryNow = new AbortController();
    order(Math.min(waiters.size, max - inUse));
    serve();
    try {
      return await waiter.promise;
    } finally {
      clearTimeout(timer);
      stop.removeEventListener("abort", abort);
    }
  }

  refill();
  if (options.provesLaunch) order(1, true);
  else tried.resolve();
  return {
    tried: tried.promise,
    async acquire(setup, { signal, waitMs } = {}) {
      const chrome = await take(signal, waitMs);
      setTimeout(refill, REFILL_DELAY_MS).unref();
      let released: Promise<void> | undefined;
      const release = (): Promise<void> => {
        released ??= destroy(chrome, () => inUse--);
        return released;
      };
      try {
        return await openSession(chrome, setup, release);
      } catch (error) {
        await release();
        throw error;
      }
    },
    stats: () => ({
      max,
      inUse,
      idle: warm.length,
      waiting: waiters.size,
      ...(launchError && { launchError: launchError.message }),
    }),
    async close() {
      closed.abort(new LegworkError("unavailable", "The server is shutting down."));
      memoryCap?.[Symbol.dispose]();
      await Promise.allSettled(launching);
      await Promise.allSettled([...live].map((chrome) => chrome.close()));
    },
  };
}
