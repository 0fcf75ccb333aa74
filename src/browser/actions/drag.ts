import type { Protocol } from "puppeteer";
import type { ActionOf } from "../../contract/actions.ts";
import type { Point } from "../../page/protocol.ts";
import { moveMouse, setButton } from "../input/mouse.ts";
import { unlessGone } from "../tabs/frame.ts";
import { inFrame, readyFrames } from "../view/frames.ts";
import { aimAt } from "./pointer.ts";
import { settle } from "./settle.ts";
import { rejected, type Step } from "./step.ts";
import { pointing, reach } from "./targeting.ts";

const MOVES = 6;
/** Far enough for Chrome and for drag libraries to see a drag rather than a click. */
const PICK_UP_PX = 8;

async function isHiddenSomewhere(step: Step, text: string): Promise<boolean> {
  const frames = await readyFrames(await step.tab());
  const answers = await Promise.all(frames.map((frame) => inFrame(frame, () => frame.call("hasHiddenText", text))));
  return answers.includes(true);
}

/** Works for HTML drag and drop, which Chrome hands to us to carry, and for pages that follow the pointer. */
export async function drag(step: Step, { target, to }: ActionOf<"drag">): Promise<void> {
  // A wrong destination is refused before anything is picked up, unless it is hidden until then.
  if (!to.name || !(await isHiddenSomewhere(step, to.name))) await reach(step, to, { purpose: "drop", silent: true });
  const source = await reach(step, target, {
    purpose: "hover",
    prepare: async (found) =>
      aimAt({ ...found, handle: await found.frame.call("gripOf", found.handle) }, "hover", false),
    maySubmit: true,
  });
  const { tab } = source;
  let carried: Protocol.Input.DragData | undefined;
  const carry = ({ data }: Protocol.Input.DragInterceptedEvent): void => {
    carried = data;
  };
  let at = source.point;
  const dragEvent = (type: "dragEnter" | "dragOver" | "drop" | "dragCancel"): Promise<unknown> | undefined =>
    carried && tab.send("Input.dispatchDragEvent", { type, ...at, data: carried });
  const glide = async (end: Point, moves: number): Promise<void> => {
    const start = at;
    for (let move = 1; move <= moves; move++) {
      at = { x: start.x + ((end.x - start.x) * move) / moves, y: start.y + ((end.y - start.y) * move) / moves };
      await (dragEvent("dragOver") ?? moveMouse(tab, at, "left"));
    }
  };

  tab.session.on("Input.dragIntercepted", carry);
  await tab.send("Input.setInterceptDrags", { enabled: true });
  await source.frame.call("changedSince");
  let [dropped, acrossFrames] = [false, false];
  try {
    await Promise.all([moveMouse(tab, at), setButton(tab, at, true)]);
    // Some libraries start only after the button has been held for a moment.
    await source.frame.call("settle", 600);
    await glide({ x: at.x + PICK_UP_PX, y: at.y + PICK_UP_PX }, 2);
    await source.frame.call("nextFrame");
    await dragEvent("dragEnter");
    const zone = await reach(step, to, { ...pointing("drop"), silent: true });
    acrossFrames = zone.frame !== source.frame;
    await glide(zone.point, MOVES);
    // A list that is making room ignores the pointer until its rows have come to rest.
    await source.frame.call("settle", 600);
    await glide(at, 1);
    await source.frame.call("nextFrame");
    await dragEvent("drop");
    dropped = true;
  } finally {
    tab.session.off("Input.dragIntercepted", carry);
    if (!dropped) await dragEvent("dragCancel");
    await Promise.all([
      setButton(tab, dropped ? at : source.point, false),
      tab.send("Input.setInterceptDrags", { enabled: false }),
    ]);
  }
  await settle(step, source.frame);
  const noticed =
    step.tabs.journal.exchanges.length > 0 || acrossFrames || (await unlessGone(source.frame.call("changedSince")));
  if (noticed === false)
    throw rejected("The drag changed nothing on the page; the target may not be draggable, or not to there.");
}
