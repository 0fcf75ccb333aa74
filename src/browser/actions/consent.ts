import { sleep } from "../../base/deadline.ts";
import { unlessGone } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";
import { inFrame, readyFrames, stateOf } from "../view/frames.ts";
import { aimAt, press } from "./pointer.ts";
import { type Located, quote, type Step } from "./step.ts";

const MAX_PRESSES = 16;
const SLIDE_IN_MS = 100;

async function nextButton(
  tab: Tab,
  wanted?: Located,
): Promise<(Located & { label: string; partial: boolean }) | undefined> {
  for (const frame of await readyFrames(tab)) {
    const state = await stateOf(frame);
    if (state === "hidden") continue;
    const own = wanted?.frame === frame ? wanted.handle : null;
    const found = await inFrame(frame, () => frame.call("consentStep", state === "floating", own));
    if (found) return { tab, frame, ...found };
  }
  return undefined;
}

/** Answers a consent wall, unless `wanted` is a part of it. True if it pressed anything. */
export async function dismissConsent(step: Step, tab: Tab, wanted?: Located): Promise<boolean> {
  if (step.options.leavesConsent) return false;
  const { exchanges } = step.tabs.journal;
  const sentBefore = exchanges.length;
  let pressed = false;
  for (let attempt = 0; attempt < MAX_PRESSES; attempt++) {
    const button = await unlessGone(nextButton(tab, wanted));
    if (!button) break;
    const aim = await unlessGone(aimAt(button, "click", true));
    if (aim?.state === "moving") await sleep(SLIDE_IN_MS, step.signal);
    else if (aim?.state !== "ready" && !button.partial) break;
    if (aim?.state !== "ready" || !(await press(step, button, aim.point))) continue;
    pressed = true;
    if (button.partial) continue;
    step.notes.push(`A consent notice was answered with ${quote(button.label)}.`);
    // What the notice sent is not what the action sent.
    exchanges.length = sentBefore;
    break;
  }
  return pressed;
}

/** Before looking at a page: a wall is answered only if it covers all of it. */
export async function dismissWall(step: Step, tab: Tab): Promise<boolean> {
  return (await tab.main.call("isWalledOff")) && dismissConsent(step, tab);
}
