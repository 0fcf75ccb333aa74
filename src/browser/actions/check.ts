import type { ActionOf } from "../../contract/actions.ts";
import type { Tick } from "../../page/dom/ticks.ts";
import { aimAt } from "./pointer.ts";
import { type Located, rejected, type Step } from "./step.ts";
import { mention } from "./target-errors.ts";
import { type Approach, clickLocated, pressUntilHit, READY, reach, readBack } from "./targeting.ts";

const wordFor = (tick: Tick): string => (tick === "mixed" ? "half checked" : tick ? "checked" : "unchecked");

export async function check(step: Step, { target, checked }: ActionOf<"check">): Promise<void> {
  const factsOf = ({ frame, handle }: Located) => frame.call("fieldFacts", handle);
  const aiming: Approach = {
    purpose: "check",
    async refine(found) {
      const handle = await found.frame.call("boxFor", found.handle);
      return handle === null ? null : { ...found, handle };
    },
    prepare: async (found, final) =>
      (await factsOf(found)).checked === checked ? READY : aimAt(found, "check", final),
  };
  const first = await reach(step, target, aiming);
  const before = await factsOf(first);
  if (before.checked === checked) return;
  if (!checked && before.isRadio) {
    await first.frame.call("releaseGuard");
    throw rejected(`${await mention(first)} cannot be unchecked; check another of its group instead.`);
  }
  const aims = [first];
  const box = await pressUntilHit(step, async () => aims.pop() ?? reach(step, target, aiming));
  const tick = async (): Promise<Tick> => (await readBack(box, target, "check"))?.checked ?? checked;
  let now = await tick();
  // A box with three states may have to pass through the one that is not wanted.
  const hasThreeStates = before.checked === "mixed" || now === "mixed";
  if (hasThreeStates && now !== checked && now !== before.checked) {
    await clickLocated(step, box);
    now = await tick();
  }
  if (now === checked) return;
  throw rejected(
    `${await mention(box)} was clicked but is ${now === before.checked ? "still" : "now"} ${wordFor(now)}.`,
  );
}
