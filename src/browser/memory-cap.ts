import { LegworkError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { ownMemoryOf, trackProcessGroups } from "../base/processes.ts";
import { MB } from "../base/units.ts";
import type { Chrome } from "./chrome/chrome.ts";

/** A page can take a gigabyte in a second. */
const LOOK_MS = 100;
/** A job's items each work in tabs of their own, which raise the cap by this share each. */
const SHARE_PER_LANE = 1 / 8;

export interface MemoryCaps {
  browserMb: number;
  poolMb: number;
}

const outOfMemory = (message: string): LegworkError =>
  new LegworkError("browser_crashed", `${message} The next call gets a new one.`).because("out_of_memory");

/** Kills a Chrome that is over its cap and, while all together are over theirs, the largest. Linux only. */
export function capMemory(live: ReadonlySet<Chrome>, { browserMb, poolMb }: MemoryCaps, log: Log): Disposable {
  const listGroups = trackProcessGroups();

  function look(): void {
    const running = [...live].filter((chrome) => chrome.alive && chrome.process.pid);
    if (running.length === 0) return;
    const groups = listGroups();
    const sizes = running.map((chrome) => {
      const members = groups.get(chrome.process.pid ?? 0) ?? [];
      return { chrome, mb: members.reduce((sum, pid) => sum + ownMemoryOf(pid), 0) / MB };
    });
    let total = sizes.reduce((sum, { mb }) => sum + mb, 0);
    for (const { chrome, mb } of sizes.sort((a, b) => b.mb - a.mb)) {
      const cap = Math.round(browserMb * (1 + chrome.lanes * SHARE_PER_LANE));
      if (mb <= cap && total <= poolMb) continue;
      const reason = outOfMemory(
        mb > cap
          ? `Chrome was closed because its pages took more than ${cap} MB (BROWSER_MAX_MB).`
          : `Chrome was closed because it was the largest, at ${Math.round(mb)} MB, when the server ran short of memory (POOL_MAX_MB).`,
      );
      log.warn(reason.message);
      chrome.process.end?.(reason);
      total -= mb;
    }
  }

  const timer = setInterval(look, LOOK_MS).unref();
  return { [Symbol.dispose]: () => clearInterval(timer) };
}
