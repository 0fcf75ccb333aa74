import { LegworkError } from "../../base/errors.ts";
import type { ActionOf } from "../../contract/actions.ts";
import type { Point } from "../../page/protocol.ts";
import { clickAt, moveMouse } from "../input/mouse.ts";
import { unlessGone } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";
import { readyFrames } from "../view/frames.ts";
import { beginInFrames, settle } from "./settle.ts";
import type { Step } from "./step.ts";
import { pointing, pressUntilHit, reach } from "./targeting.ts";

export async function click(step: Step, { target, button, count, modifiers }: ActionOf<"click">): Promise<void> {
  // A word in a sentence is no control, but it can be selected or have a menu.
  const takesProse = (count ?? 1) > 1 || button === "right" || Boolean(modifiers?.length);
  await pressUntilHit(step, () => reach(step, target, { ...pointing("click"), takesProse }), {
    button,
    count,
    modifiers,
  });
}

export function assertInViewport({ viewport: { width, height } }: Tab, { x, y }: Point): void {
  if (x >= 0 && y >= 0 && x < width && y < height) return;
  throw new LegworkError("target_not_found", `${x},${y} is outside the viewport of ${width}×${height}; scroll first.`);
}

/** Tells the caller what lies at a point. `maySubmit` overrides what the page suggests. */
export async function announcePoint(step: Step, tab: Tab, point: Point, maySubmit?: boolean): Promise<void> {
  assertInViewport(tab, point);
  if (!step.needsAnnouncing) return;
  await readyFrames(tab);
  const handle = await tab.main.call("controlAt", point);
  const described = handle === null ? undefined : await unlessGone(tab.main.call("describe", handle, "click"));
  const { maySubmit: suggested = true, ...facts } = described ?? {};
  await step.announce({ maySubmit: maySubmit ?? suggested, ...("role" in facts && { target: facts }) });
}

export async function clickPoint(step: Step, { x, y, button, count, modifiers }: ActionOf<"click_at">): Promise<void> {
  const tab = await step.tab();
  await announcePoint(step, tab, { x, y });
  beginInFrames(tab);
  await unlessGone(clickAt(tab, { x, y }, { button, count, modifiers }));
  await settle(step, tab.main);
}

export async function hover(step: Step, { target }: ActionOf<"hover">): Promise<void> {
  const { tab, frame, point } = await reach(step, target, { ...pointing("hover"), maySubmit: false });
  await moveMouse(tab, point);
  await settle(step, frame);
}

export async function hoverPoint(step: Step, { x, y }: ActionOf<"hover_at">): Promise<void> {
  const tab = await step.tab();
  await announcePoint(step, tab, { x, y }, false);
  beginInFrames(tab);
  await moveMouse(tab, { x, y });
  await settle(step, tab.main);
}
