import { Slots } from "../base/slots.ts";
import type { BrowserPool, BrowserState, SessionBrowser } from "../browser/types.ts";
import type { JobFields } from "../contract/jobs.ts";
import type { RunBrowser } from "../runs/execution/run-browser.ts";
import { redactorFor, secretsIn } from "../runs/secrets.ts";
import type { OpenBrowser } from "../runs/sessions/browsers.ts";
import type { LiveSession } from "../runs/sessions/live-session.ts";
import type { Shares } from "../runs/sessions/shares.ts";
import type { JobRow } from "../store/jobs.ts";

/** A job keeps a browser at least this long, so that launching them does not become its main work. */
const TURN_MS = 2000;

/** The browser that a job's items run in, until it dies or is given up. */
export interface JobBrowser extends AsyncDisposable, Pick<RunBrowser, "setup" | "redactor" | "folder"> {
  browser: SessionBrowser;
  /** Whether others wait for a browser, and the job has had its turn. */
  isWanted(): boolean;
  /** Saves this browser's cookies and storage for the job's next browser. */
  keepState(): Promise<void>;
}

export type TakeBrowser = (signal: AbortSignal) => Promise<JobBrowser>;

export function sessionBrowser(session: LiveSession, fields: JobFields): TakeBrowser {
  return async (signal) => {
    session.hide(secretsIn(fields));
    const lease = await session.lease(signal);
    const { setup, redactor, folder } = session;
    const release = async (): Promise<void> => lease[Symbol.dispose]();
    return {
      browser: lease.browser,
      setup,
      redactor,
      folder,
      isWanted: () => false,
      keepState: () => session.checkpoint(),
      [Symbol.asyncDispose]: release,
    };
  };
}

/** Gives jobs browsers of their own. One tenant's jobs get half of the pool at most, and take turns at it. */
export function createOwnBrowsers(
  pool: BrowserPool,
  shares: Shares,
  openBrowser: OpenBrowser,
): (job: JobRow, fields: JobFields) => TakeBrowser {
  const share = Math.ceil(pool.stats().max / 2);
  const slots = new Slots();

  function othersWait(tenantId: string): boolean {
    const { inUse, waiting, max } = pool.stats();
    return inUse + waiting > max || slots.waiting(tenantId) > 0 || shares.isWanted(tenantId);
  }

  return ({ id: holder, tenantId }, fields) => {
    const setup = fields.session ?? {};
    const redactor = redactorFor(secretsIn(fields));
    let state: BrowserState | undefined;
    return async (signal) => {
      await using stack = new AsyncDisposableStack();
      stack.use(await slots.take(tenantId, share, signal));
      const held = stack.use(await openBrowser({ tenantId, holder, setup, redactor, state, signal }));
      async function keepState(): Promise<void> {
        const now = await held.checkpoint();
        state = now ? { ...now, page: undefined } : state;
      }
      if (fields.isolate === false) stack.defer(keepState);
      const turnEnds = Date.now() + TURN_MS;
      const owned = stack.move();
      return {
        browser: held.browser,
        setup,
        redactor,
        keepState,
        isWanted: () => Date.now() > turnEnds && othersWait(tenantId),
        [Symbol.asyncDispose]: () => owned.disposeAsync(),
      };
    };
  };
}
