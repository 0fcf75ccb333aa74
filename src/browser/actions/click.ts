import { LegworkError } from "../../base/errors.ts";
import type { ActionOf } from "../../contract/actions.ts";
import { clickAt, moveMouse } from "../input/mouse.ts";
import { unlessGone } from "../tabs/frame.ts";
import { readyFrames } from "../view/frames.ts";
import { aimAt } from "./pointer.ts";
import { beginInFrames, settle } from "./settle.ts";
import { type Located, rejected, type Step } from "./step.ts";
import { mention } from "./target-errors.ts";
import { type Approach, pointing, pressUntilHit, READY, reach, readBack } from "./targeting.ts";

const CHOICES = "input[type=checkbox],input[type=radio],[role=checkbox],[role=radio],[role=switch]";

export async function click(step: Step, { target, button, count }: ActionOf<"click">): Promise<void> {
  await pressUntilHit(step, () => reach(step, target, pointing("click")), button, count);
}

export async function clickPoint(step: Step, { x, y }: ActionOf<"click_at">): Promise<void> {
  const tab = await step.tab();
  const { width, height } = tab.viewport;
  if (x < 0 || y < 0 || x >= width || y >= height) {
    throw new LegworkError(
      "target_not_found",
      `${x},${y} is outside the viewport of ${width}×${height}; scroll first.`,
    );
  }
  if (step.needsAnnouncing) {
    await readyFrames(tab);
    const handle = await tab.main.call("controlAt", { x, y });
    const { maySubmit = true, ...facts } =
      (handle === null ? undefined : await unlessGone(tab.main.call("describe", handle, "click"))) ?? {};
    await step.announce({ maySubmit, ...("role" in facts && { target: facts }) });
  }
  beginInFrames(tab);
  await unlessGone(clickAt(tab, { x, y }));
  await settle(step, tab.main);
}

export async function hover(step: Step, { target }: ActionOf<"hover">): Promise<void> {
  const { tab, frame, point } = await reach(step, target, { ...pointing("hover"), maySubmit: false });
  await moveMouse(tab, point);
  await settle(step, frame);
}

export async function check(step: Step, { target, checked }: ActionOf<"check">): Promise<void> {
  const isSet = async ({ frame, handle }: Located): Promise<boolean> =>
    (await frame.call("fieldFacts", handle)).checked === checked;
  const finding: Approach = {
    purpose: "check",
    async refine(found) {
      if ((await found.frame.call("fieldFacts", found.handle)).kind === "choice") return found;
      const handle = await found.frame.call("controlWithin", found.handle, CHOICES, 3);
      return handle === null ? null : { ...found, handle };
    },
  };
  const aiming: Approach = {
    ...finding,
    prepare: async (found, final) => ((await isSet(found)) ? READY : aimAt(found, "check", final)),
  };
  const first = await reach(step, target, aiming);
  if (await isSet(first)) return;
  if (!checked && (await first.frame.call("fieldFacts", first.handle)).type === "radio") {
    await first.frame.call("releaseGuard");
    throw rejected(`${await mention(first)} cannot be unchecked; check another of its group instead.`);
  }
  let aimed: typeof first | undefined = first;
  const box = await pressUntilHit(step, async () => {
    const found = aimed ?? (await reach(step, target, aiming));
    aimed = undefined;
    return found;
  });
  if ((await readBack(box, target, "check"))?.checked === !checked)
    throw rejected(`${await mention(box)} was clicked but is still ${checked ? "unchecked" : "checked"}.`);
}
