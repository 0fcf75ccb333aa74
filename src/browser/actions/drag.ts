import type { Protocol } from "puppeteer";
import type { ActionOf } from "../../contract/actions.ts";
import type { Point } from "../../page/protocol.ts";
import { moveMouse, setButton } from "../input/mouse.ts";
import { unlessGone } from "../tabs/frame.ts";
import type { Tab } from "../tabs/tab.ts";
import { inFrame, readyFrames } from "../view/frames.ts";
import { announcePoint, assertInViewport } from "./click.ts";
import { aimAt } from "./pointer.ts";
import { beginInFrames, settle } from "./settle.ts";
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

/** The pointer with its button held. An HTML drag is intercepted and its events are sent by us. Other pages follow the pointer. */
class Drag {
  #data: Protocol.Input.DragData | undefined;
  #hasEntered = false;
  #at: Point;

  constructor(
    private readonly tab: Tab,
    private readonly start: Point,
  ) {
    this.#at = start;
  }

  /** Presses, lets `move` lead the pointer, and drops. If `move` fails, what was picked up goes back. */
  async run(move: () => Promise<void>): Promise<void> {
    const { tab, start } = this;
    const keepData = ({ data }: Protocol.Input.DragInterceptedEvent): void => {
      this.#data = data;
    };
    tab.session.on("Input.dragIntercepted", keepData);
    await tab.send("Input.setInterceptDrags", { enabled: true });
    let dropped = false;
    try {
      await Promise.all([moveMouse(tab, start), setButton(tab, start, true)]);
      await move();
      await this.#send("drop");
      dropped = true;
    } finally {
      tab.session.off("Input.dragIntercepted", keepData);
      if (!dropped) await this.#send("dragCancel");
      const released = setButton(tab, dropped ? this.#at : start, false);
      await Promise.all([released, tab.send("Input.setInterceptDrags", { enabled: false })]);
    }
  }

  async moveTo(end: Point, moves: number): Promise<void> {
    const { x, y } = this.#at;
    for (let move = 1; move <= moves; move++) {
      this.#at = { x: x + ((end.x - x) * move) / moves, y: y + ((end.y - y) * move) / moves };
      if (this.#data && !this.#hasEntered) await this.#send("dragEnter");
      this.#hasEntered = this.#data !== undefined;
      await (this.#send("dragOver") ?? moveMouse(this.tab, this.#at, "left"));
    }
  }

  #send(type: "dragEnter" | "dragOver" | "drop" | "dragCancel"): Promise<unknown> | undefined {
    return this.#data && this.tab.send("Input.dispatchDragEvent", { type, ...this.#at, data: this.#data });
  }
}

export async function drag(step: Step, { target, to }: ActionOf<"drag">): Promise<void> {
  // A wrong destination is refused before anything is picked up, unless it is hidden until then.
  if (!to.name || !(await isHiddenSomewhere(step, to.name))) await reach(step, to, { purpose: "drop", silent: true });
  const { tab, frame, point } = await reach(step, target, {
    purpose: "hover",
    prepare: async (found) =>
      aimAt({ ...found, handle: await found.frame.call("gripOf", found.handle) }, "hover", false),
    maySubmit: true,
  });
  const dragging = new Drag(tab, point);
  let acrossFrames = false;
  await frame.call("changedSince");
  await dragging.run(async () => {
    // Some libraries start only after the button has been held for a moment.
    await frame.call("settle", 600);
    await dragging.moveTo({ x: point.x + PICK_UP_PX, y: point.y + PICK_UP_PX }, 2);
    await frame.call("nextFrame");
    const zone = await reach(step, to, { ...pointing("drop"), silent: true });
    acrossFrames = zone.frame !== frame;
    await dragging.moveTo(zone.point, MOVES);
    // A list that is making room ignores the pointer until its rows have come to rest.
    await frame.call("settle", 600);
    await dragging.moveTo(zone.point, 1);
    await frame.call("nextFrame");
  });
  await settle(step, frame);
  const noticed =
    step.tabs.journal.exchanges.length > 0 || acrossFrames || (await unlessGone(frame.call("changedSince")));
  if (noticed === false)
    throw rejected("The drag changed nothing on the page; the target may not be draggable, or not to there.");
}

export async function dragPath(step: Step, { points }: ActionOf<"drag_path">): Promise<void> {
  const tab = await step.tab();
  const [start, ...rest] = points;
  if (!start) return;
  for (const point of rest) assertInViewport(tab, point);
  await announcePoint(step, tab, start, true);
  beginInFrames(tab);
  const dragging = new Drag(tab, start);
  await dragging.run(async () => {
    await tab.main.call("settle", 600);
    for (const [at, point] of rest.entries()) {
      step.signal?.throwIfAborted();
      const from = points[at] ?? start;
      const length = Math.hypot(point.x - from.x, point.y - from.y);
      await dragging.moveTo(point, Math.max(1, Math.min(MOVES, Math.ceil(length / PICK_UP_PX))));
    }
    await tab.main.call("nextFrame");
  });
  await settle(step, tab.main);
}
