// Puts the page scripts, the gate and the listeners into a tab, and into each frame that has a process of its own.
import type { CDPSession } from "puppeteer";
import { unlessAborted, within } from "../../base/deadline.ts";
import { fetchPageFiles } from "../relay/downloads.ts";
import { catchUp, enterFrames, joinedLate } from "./catch-up.ts";
import { answerDialogs } from "./dialogs.ts";
import { WORLD } from "./frame.ts";
import { installGate } from "./gate.ts";
import { recordActivity } from "./reports.ts";
import type { Tab } from "./tab.ts";

const CHILD_FRAMES_MS = 2000;

/** Resumes a target that we do not work in, such as a worker, and detaches from it. It may have gone already. */
export function releaseTarget(parent: CDPSession, child: CDPSession): void {
  const leave = (): Promise<unknown> => parent.send("Target.detachFromTarget", { sessionId: child.id() });
  Promise.allSettled([child.send("Runtime.runIfWaitingForDebugger"), leave()]);
}

/** The calls are sent together and in this order, since the page is paused until the last one. */
async function instrumentSession(tab: Tab, session: CDPSession): Promise<void> {
  const { scripts, process } = tab.owner.chrome;
  let children: Promise<void>[] | undefined = [];
  tab.frames.listen(session);
  answerDialogs(session, tab);
  if (process.source === "relayed") fetchPageFiles(session, tab);
  session.on("Target.attachedToTarget", ({ sessionId, targetInfo, waitingForDebugger }) => {
    const child = session.connection()?.session(sessionId);
    if (!child) return;
    // Chrome holds a worker too until it is told to run, even one that the filter would hide.
    if (targetInfo.type !== "iframe") return releaseTarget(session, child);
    tab.frames.moveTo(child, targetInfo.targetId, targetInfo.parentFrameId);
    if (!waitingForDebugger && joinedLate.has(session)) joinedLate.add(child);
    // A frame that goes away meanwhile needs nothing more.
    const ready = instrumentSession(tab, child).catch(() => undefined);
    children?.push(ready);
  });
  const running = joinedLate.has(session) ? await tab.guard(enterFrames(tab, session), session) : undefined;
  const work = Promise.all([
    session.send("Page.enable"),
    session.send("Runtime.enable"),
    session.send("Page.addScriptToEvaluateOnNewDocument", { source: scripts.page, worldName: WORLD }),
    ...tab.scriptsOfPage.map((source) => session.send("Page.addScriptToEvaluateOnNewDocument", { source })),
    recordActivity(session, tab),
    tab.owner.recorder?.attach(session, tab),
    installGate(session, tab),
    tab.emulate(session),
    session === tab.session && session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
    session.send("Target.setAutoAttach", {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: true,
      filter: [{ type: "service_worker", exclude: true }, {}],
    }),
    session.send("Runtime.runIfWaitingForDebugger"),
  ]);
  await unlessAborted(work, tab.ended);
  // A stuck advert must not hold up its page.
  if (running) await Promise.all([catchUp(tab, running), within(CHILD_FRAMES_MS, Promise.all(children), () => [])]);
  children = undefined;
}

export async function instrument(tab: Tab): Promise<void> {
  await instrumentSession(tab, tab.session);
  await tab.measure().catch(() => undefined);
}
