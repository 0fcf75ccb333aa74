import type { CDPSession } from "puppeteer";
import { REPORT_BINDING, type Report } from "../../page/protocol.ts";
import { WORLD } from "./frame.ts";
import { recordSockets } from "./sockets.ts";
import type { Tab } from "./tab.ts";
import { recordRequests } from "./traffic.ts";

const MAX_ANNOUNCED = 200;

/** Fills the journal from the network's events, and from what the page script reports unasked. */
export function recordActivity(session: CDPSession, tab: Tab): Promise<unknown> {
  const { owner } = tab;
  /** The page's own requests are announced just before they go. */
  const announced: string[] = [];

  function isBackground(url: string): boolean {
    const at = announced.indexOf(url);
    if (at >= 0) announced.splice(at, 1);
    return at >= 0;
  }

  session.on("Runtime.bindingCalled", ({ name, payload }) => {
    if (name !== REPORT_BINDING) return;
    const report: Report = JSON.parse(payload);
    if ("gesture" in report) return owner.recorder?.hear(tab, report.gesture);
    if ("background" in report) {
      if (announced.push(report.background) > MAX_ANNOUNCED) announced.shift();
      return;
    }
    const { lines, complaints, notices } = report.glimpse;
    const redact = (texts: string[]): string[] => texts.map(owner.redact);
    owner.journal.addGlimpse({ lines: redact(lines), complaints: redact(complaints), notices: redact(notices) });
  });
  recordSockets(session, tab, isBackground);
  return Promise.all([
    session.send("Runtime.addBinding", { name: REPORT_BINDING, executionContextName: WORLD }),
    recordRequests(session, tab, isBackground),
  ]);
}
