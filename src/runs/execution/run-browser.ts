import type { JobContext } from "../../agent/host.ts";
import type { Redactor } from "../../base/redactor.ts";
import type { BrowserState, Driver, Lane } from "../../browser/types.ts";
import type { RunRequest } from "../../contract/runs.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import type { RunRow } from "../../store/runs.ts";
import type { Folder } from "../files/folder.ts";
import { redactorFor, secretsIn } from "../secrets.ts";
import type { OpenBrowser } from "../sessions/browsers.ts";
import type { LiveSession } from "../sessions/live-session.ts";
import type { Screen } from "../sessions/screen.ts";

/** Where a run works: a session's browser, a browser of its own, or a lane of a job's. Disposed at the run's end. */
export interface RunBrowser extends AsyncDisposable {
  driver: Driver;
  openLane(state?: BrowserState): Promise<Lane>;
  setup: SessionSetup;
  /** The one that the browser was given. */
  redactor: Redactor;
  /** Without these, the run gets a folder and a screen of its own. */
  folder?: Folder;
  screen?: Screen;
  job?: JobContext;
  /** Called before a model takes the run over. What it throws ends the run. */
  beforeModel?(): void;
}

/** Waits for a browser until the signal aborts. The run stays queued meanwhile, and fails with what this throws. */
export type AcquireBrowser = (run: RunRow, request: RunRequest, signal: AbortSignal) => Promise<RunBrowser>;

export function ownBrowser(openBrowser: OpenBrowser): AcquireBrowser {
  return async (run, request, signal) => {
    const setup = request.session ?? {};
    const redactor = redactorFor(secretsIn(request));
    const held = await openBrowser({ tenantId: run.tenantId, holder: run.id, setup, redactor, signal });
    return {
      driver: held.browser.driver,
      openLane: held.browser.openLane,
      setup,
      redactor,
      [Symbol.asyncDispose]: () => held[Symbol.asyncDispose](),
    };
  };
}

export function inSession(session: LiveSession): AcquireBrowser {
  return async (_run, request, signal) => {
    session.hide(secretsIn(request));
    const lease = await session.lease(signal);
    const { setup, redactor, folder, screen } = session;
    return {
      driver: lease.browser.driver,
      openLane: lease.browser.openLane,
      setup,
      redactor,
      folder,
      screen,
      [Symbol.asyncDispose]: async () => lease[Symbol.dispose](),
    };
  };
}
