import type { Aim, Point, Purpose } from "../../page/protocol.ts";
import { type ClickStyle, clickAt, moveMouse } from "../input/mouse.ts";
import { type Frame, unlessGone } from "../tabs/frame.ts";
import { beginInFrames, settle } from "./settle.ts";
import type { Located, Step } from "./step.ts";

/** Carries a frame's aim up to the tab's viewport, through each frame above. */
export async function throughFrames(frame: Frame, aim: Aim, guarded: boolean): Promise<Aim> {
  const { parent } = frame;
  if (!parent || !("point" in aim)) return aim;
  const outer = await parent.call("aimThroughFrame", frame.id, aim.point, guarded && aim.state === "ready");
  return throughFrames(parent, "point" in outer ? { state: aim.state, point: outer.point } : outer, guarded);
}

async function aimOnce({ tab, frame, handle, name }: Located, purpose: Purpose, guarded: boolean): Promise<Aim> {
  if (purpose !== "drop") beginInFrames(tab, frame);
  const aim = await frame.call("aim", handle, purpose, guarded, name);
  if (frame.session === tab.session || !("point" in aim)) return throughFrames(frame, aim, guarded);
  // Chrome routes input to another process by what it last drew, and scrolls the frames above a moment later.
  await throughFrames(frame, aim, false);
  await Promise.all([frame.call("nextFrame"), tab.main.call("nextFrame")]);
  return throughFrames(
    frame,
    aim.state === "changes on hover" ? aim : await frame.call("aim", handle, purpose, guarded, name),
    guarded,
  );
}

/** `first` is an aim that the page has taken already. Where an element changes under the pointer, it is aimed at again. */
export async function aimAt(found: Located, purpose: Purpose, guarded: boolean, first?: Aim): Promise<Aim> {
  const aim = first ?? (await aimOnce(found, purpose, guarded));
  if (aim.state !== "changes on hover") return aim;
  await moveMouse(found.tab, aim.point);
  await found.frame.call("awaitRedraw", found.handle);
  return aimOnce(found, purpose, guarded);
}

/** Clicks a guarded point and settles. False if the page moved under the pointer, in which case nothing was pressed. */
export async function press(
  step: Step,
  { tab, frame }: Located,
  point: Point,
  style: ClickStyle = {},
): Promise<boolean> {
  if (style.button === "middle") step.tabs.journal.promised.tab = performance.now();
  // A popup may close itself before it acknowledges the release.
  await unlessGone(clickAt(tab, point, style));
  const report = await settle(step, frame);
  return report?.press !== "missed" && !(report?.press === "none" && frame.parent);
}
