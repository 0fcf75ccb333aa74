import { sleep } from "../../base/deadline.ts";
import type { Target } from "../../contract/actions.ts";
import type { Option } from "../../page/act/options.ts";
import { pressKey } from "../input/keyboard.ts";
import { unlessGone } from "../tabs/frame.ts";
import { choicesOf, choose, matching } from "./options.ts";
import { settle } from "./settle.ts";
import { type Located, quote, rejected, type Step } from "./step.ts";
import { mention } from "./target-errors.ts";
import { followRedraw } from "./targeting.ts";

const POLL_MS = 100;

const labelsOf = (options: Option[]): string => options.map(({ label }) => label).join(", ");

/** `target` finds the list again if the page draws it anew. */
export async function selectNative(step: Step, widget: Located, labels: string[], target?: Target): Promise<void> {
  const { tab, frame } = widget;
  let state = await choicesOf(widget);
  // Its options may still be on their way, after a choice in another field.
  while (labels.some((label) => matching(state.options, label).length === 0) && step.timeLeft() > 0) {
    await sleep(POLL_MS, step.signal);
    state = await choicesOf(widget);
  }
  if (!state.multiple && labels.length !== 1) throw rejected(`${await mention(widget)} takes exactly one option.`);
  const wanted: number[] = [];
  for (const label of labels) wanted.push((await choose(step, widget, state.options, label)).handle);
  const chosen = labelsOf(state.options.filter(({ handle }) => wanted.includes(handle)));
  step.shown = chosen;
  if (state.options.every(({ handle, selected }) => selected === wanted.includes(handle))) return;

  // A list that adds its choice to the page stands at its prompt, before and after.
  const mayAdd = !state.multiple && !state.options.slice(1).some(({ selected }) => selected);
  const timesBefore = mayAdd ? await frame.call("timesShown", chosen) : Number.POSITIVE_INFINITY;
  const key = wanted[0] === undefined ? null : await frame.call("stepTowards", wanted[0]);
  if (key) await pressKey(tab, key);
  else await frame.call("setSelected", widget.handle, wanted);
  await settle(step, frame);
  const isThere = !target || (await followRedraw(widget, target, "select"));
  const now = isThere ? (await unlessGone(choicesOf(widget)))?.options.filter(({ selected }) => selected) : undefined;
  if (!now || labelsOf(now) === chosen) return;
  if ((await frame.call("timesShown", chosen)) <= timesBefore)
    throw rejected(`${await mention(widget)} did not keep ${quote(chosen)}; it now shows ${quote(labelsOf(now))}.`);
  step.addsChoice = true;
  step.notes.push(`The list went back to its prompt, and the page now shows ${quote(chosen)}.`);
}
