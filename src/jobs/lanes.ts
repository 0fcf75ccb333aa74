import { LegworkError, messageOf } from "../base/errors.ts";
import type { Lane, SessionBrowser, TabStorage } from "../browser/types.ts";

/** A tab's process grows with each page that it has shown, so it is replaced after so many items. */
const MOST_USES = 25;

/** The tabs that a job's items work in. */
export interface Lanes extends AsyncDisposable {
  take(): Promise<Lane>;
  /** `mayServeAgain` is for an item that ended well, where the next will begin by loading its own page. */
  giveBack(lane: Lane, mayServeAgain: boolean): Promise<void>;
}

function asCrash(error: unknown): never {
  throw error instanceof LegworkError
    ? error
    : new LegworkError("browser_crashed", `Chrome failed: ${messageOf(error)}`);
}

/**
 * With isolation, each item gets a fresh copy of the browser's cookies and storage. `storage` is
 * what each tab starts with.
 */
export async function openLanes(browser: SessionBrowser, isWanted: boolean, storage?: TabStorage): Promise<Lanes> {
  const isolates = isWanted && browser.copiesCookies;
  const state = isolates ? await browser.saveState().catch(asCrash) : undefined;
  /** Starting a tab's process and filling its cache is most of an item's cost, so the next item takes the tab over. */
  const spare: Lane[] = [];
  const usesOf = new WeakMap<Lane, number>();
  async function open(): Promise<Lane> {
    const lane = await browser.openLane(state);
    await lane.adoptStorage(storage);
    return lane;
  }
  return {
    take: async () => spare.pop() ?? open().catch(asCrash),
    async giveBack(lane, mayServeAgain) {
      const uses = (usesOf.get(lane) ?? 0) + 1;
      usesOf.set(lane, uses);
      const isWorthKeeping = mayServeAgain && uses < MOST_USES && lane.tabCount() === 1;
      const isClean = isWorthKeeping && (!isolates || (await lane.reset(storage).catch(() => false)));
      if (isClean) spare.push(lane);
      else await lane[Symbol.asyncDispose]();
    },
    async [Symbol.asyncDispose]() {
      await Promise.all(spare.map((lane) => lane[Symbol.asyncDispose]()));
    },
  };
}
