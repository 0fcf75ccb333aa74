import { LegworkError } from "../../base/errors.ts";
import type { FileBox, Picture } from "../../browser/types.ts";
import type { ActionResult, Snapshot } from "../../contract/actions.ts";
import type { LiveInput, LiveWindow } from "../../contract/live.ts";
import type { ActionsAnswer, ActionsRequest } from "../../contract/sessions.ts";
import type { Limits } from "../tenants/limits.ts";
import { metered } from "../tenants/text-meter.ts";
import type { LiveSession } from "./live-session.ts";

/** Does the actions in order, up to the first failure. Nothing here touches the database unless a file is saved. */
export async function act(session: LiveSession, request: ActionsRequest, limits: Limits): Promise<ActionsAnswer> {
  const [busyWith] = session.pending;
  if (busyWith) {
    throw new LegworkError("session_busy", `The session is working on ${busyWith}. Wait for its end, or stop it.`);
  }
  return session.takeTurn(async () => {
    using lease = await session.lease();
    using meter = limits.meterFor(session.row.tenantId);
    const driver = metered(lease.browser.driver, meter);
    const results: ActionResult[] = [];
    for (const action of request.actions) {
      const { result } = await driver.act(action, { files: session.folder, signal: session.screen.closed });
      results.push(result);
      if (!result.ok) break;
    }
    if (!request.snapshot) return { results };
    // The actions have happened, so their results are owed even if the page can no longer be read.
    const snapshot = await driver.snapshot({ view: request.snapshot }).catch((error: unknown) => {
      if (!(error instanceof LegworkError)) throw error;
      return { url: session.redactor.text(driver.url), title: "", text: `The page cannot be read: ${error.message}` };
    });
    return { results, snapshot };
  });
}

export async function takeSnapshot(session: LiveSession, full: boolean): Promise<Snapshot> {
  using lease = await session.lease();
  return await lease.browser.driver.snapshot({ view: full ? "full" : "page" });
}

export async function takeScreenshot(session: LiveSession, format: "jpeg" | "png"): Promise<Picture> {
  using lease = await session.lease();
  return await lease.browser.driver.screenshot(format);
}

export async function windowOf(session: LiveSession): Promise<LiveWindow> {
  using lease = await session.lease();
  return lease.browser.driver.window();
}

export async function sendInput(
  session: LiveSession,
  events: LiveInput[],
  pathOfUpload?: FileBox["pathOf"],
): Promise<void> {
  using _lease = await session.lease();
  await session.screen.input(events, pathOfUpload);
}
