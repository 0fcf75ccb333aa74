import type { Log } from "../base/log.ts";
import { createTurns } from "../base/turns.ts";
import { inBackground } from "./failures.ts";

export interface Repeater {
  /** Brings the next round forward, to at most `ms` from now. */
  soon(ms: number): void;
  /** Resolves once the round under way has ended. */
  stop(): Promise<void>;
}

/** Does a chore at once and then `everyMs` after each round, never two rounds at a time. A failure is logged. */
export function repeat(chore: (stopping: AbortSignal) => Promise<void>, everyMs: number, log: Log): Repeater {
  const takeTurn = createTurns();
  const stopping = new AbortController();
  let next: { at: number; timer: Timer } | undefined;

  async function round(): Promise<void> {
    next = undefined;
    try {
      if (!stopping.signal.aborted) await chore(stopping.signal);
    } finally {
      soon(everyMs);
    }
  }

  function soon(ms: number): void {
    const at = Date.now() + ms;
    if (stopping.signal.aborted || (next && next.at <= at)) return;
    clearTimeout(next?.timer);
    next = { at, timer: setTimeout(() => inBackground(takeTurn(round), log), ms) };
  }

  soon(0);
  return {
    soon,
    stop() {
      stopping.abort();
      clearTimeout(next?.timer);
      return takeTurn(async () => {});
    },
  };
}
