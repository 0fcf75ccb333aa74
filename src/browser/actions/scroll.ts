import { LegworkError } from "../../base/errors.ts";
import type { ActionOf } from "../../contract/actions.ts";
import type { Direction } from "../../page/act/scroll.ts";
import type { Frame } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";
import { inFrame, readyFrames, stateOf } from "../view/frames.ts";
import { dismissWall } from "./consent.ts";
import { aimAt } from "./pointer.ts";
import { settle } from "./settle.ts";
import { quote, type Step } from "./step.ts";
import { reach } from "./targeting.ts";

const TOWARDS: Partial<Record<Direction, Direction>> = { top: "up", bottom: "down" };
const WHEEL_PX = 150;
const SEARCH_MS = 60_000;
/** How long the end of a list is given to grow, beyond what settling saw. */
const GROWTH_MS = 1200;

/** Some lists have no scroll bar, and move their rows by script when the wheel turns. */
async function wheel(
  step: Step,
  { tab, frame, handle }: { tab: Tab; frame: Frame; handle: number | null },
  direction: Direction,
): Promise<boolean> {
  const aim = handle === null ? undefined : await aimAt({ tab, frame, handle }, "hover", false);
  const point = aim && "point" in aim ? aim.point : { x: tab.viewport.width / 2, y: tab.viewport.height / 2 };
  const delta = ["up", "left", "top"].includes(direction) ? -WHEEL_PX : WHEEL_PX;
  const sideways = direction === "left" || direction === "right";
  const before = await frame.call("read", "plain", handle);
  await tab.send("Input.dispatchMouseEvent", {
    type: "mouseWheel",
    ...point,
    deltaX: sideways ? delta : 0,
    deltaY: sideways ? 0 : delta,
  });
  await frame.call("nextFrame");
  await settle(step, frame);
  return !Bun.deepEquals(before, await frame.call("read", "plain", handle));
}

async function scrollOnce(
  step: Step,
  tab: Tab,
  frame: Frame,
  handle: number | null,
  direction: Direction,
): Promise<boolean> {
  const scrolled = await frame.call("scroll", handle, direction);
  if ("frameId" in scrolled) {
    const inner = tab.frames.get(scrolled.frameId);
    return inner ? scrollOnce(step, tab, inner, null, direction) : false;
  }
  await settle(step, frame);
  return scrolled.moved || (scrolled.hasNoPane && wheel(step, { tab, frame, handle }, direction));
}

async function revealText(tab: Tab, text: string): Promise<boolean> {
  for (const frame of await readyFrames(tab)) {
    if ((await stateOf(frame)) !== "hidden" && (await inFrame(frame, () => frame.call("revealText", text))))
      return true;
  }
  return false;
}

export async function scroll(step: Step, { target, direction, until }: ActionOf<"scroll">): Promise<void> {
  const tab = await step.tab();
  await dismissWall(step, tab);
  await readyFrames(tab);
  const pane = target && (await reach(step, target, { purpose: "scroll", silent: true }));
  const [frame, handle] = [pane?.frame ?? tab.main, pane?.handle ?? null];
  const way = direction ?? "down";
  if (until === undefined) {
    const onlyShow = handle !== null && !direction && (await frame.call("reveal", handle));
    if (onlyShow) await settle(step, frame);
    else if (!(await scrollOnce(step, tab, frame, handle, way)))
      step.notes.push(`It does not scroll any further ${TOWARDS[way] ?? way}.`);
    return;
  }
  let movedAt = performance.now();
  while (!(await revealText(tab, until))) {
    if (await scrollOnce(step, tab, frame, handle, way)) movedAt = performance.now();
    else if (performance.now() - movedAt > GROWTH_MS && !(await revealText(tab, until))) {
      throw new LegworkError("target_not_found", `${quote(until)} did not appear before the end was reached.`);
    }
    if (step.timeLeft(SEARCH_MS) <= 0)
      throw new LegworkError("timeout", `${quote(until)} has not appeared yet; scroll again to go on from here.`);
  }
  await settle(step, frame);
}
