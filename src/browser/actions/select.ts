import { LegworkError } from "../../base/errors.ts";
import type { ActionOf, Target } from "../../contract/actions.ts";
import type { Choices, Option } from "../../page/act/options.ts";
import { GoneError, unlessGone } from "../tabs/frame.ts";
import { closeList, findOption, openList, typeQuery } from "./lists.ts";
import { choicesOf, choose, partOf } from "./options.ts";
import { aimAt } from "./pointer.ts";
import { guardSecret } from "./secrets.ts";
import { selectNative } from "./select-native.ts";
import { selectExactly } from "./select-several.ts";
import { type Located, quote, rejected, type Step } from "./step.ts";
import { mention } from "./target-errors.ts";
import { clickLocated, followRedraw, reach } from "./targeting.ts";
import { enterField } from "./write.ts";

const textOf = ({ value, shown }: Choices): string => [value, ...shown.map(({ text }) => text)].join(" ").trim();
const showsPiece = ({ shown }: Choices, { label }: Option): boolean => shown.some(({ text }) => text === label);

/** Presses the button of a popup that waits for one, and closes what is still open. */
async function finish(step: Step, widget: Located): Promise<void> {
  const { kind, options } = (await unlessGone(choicesOf(widget))) ?? {};
  const last = kind === "popup" ? options?.at(-1) : undefined;
  const confirm = last && (await widget.frame.call("confirmButton", last.handle, widget.handle));
  if (confirm) await clickLocated(step, partOf(widget, confirm));
  await unlessGone(closeList(step, widget));
}

/** Whether a widget shows that an option was chosen. `before` is from before its list was opened. */
function hasTaken(option: Option, before: Choices, after: Choices): boolean {
  if (after.options.some(({ label, selected }) => label === option.label && selected)) return true;
  const shows = [option.label, ...option.aliases].some((text) => text && textOf(after).includes(text));
  // It may show a code or a count in place of the label.
  return shows || textOf(after) !== textOf(before);
}

/** Whether a widget takes more than one option, as far as it lets that be seen. */
function mayTakeSeveral({ multiple, options, shown }: Choices): boolean {
  const isChosen = (option: Option): boolean => option.selected || shown.some(({ text }) => text === option.label);
  const hasChips = shown.some(({ remover }) => remover);
  return multiple || hasChips || options.some((option) => option.isTickable || isChosen(option));
}

/** Chooses one option, and gives its whole label. `before` is from before the list was opened. */
async function pick(step: Step, widget: Located, label: string, before: Choices, target?: Target): Promise<string> {
  const { frame } = widget;
  const [chip] = before.shown.filter(({ text, remover }) => remover && text === label);
  const isListed = (await choicesOf(widget)).options.some((option) => option.label === label);
  if (chip && !isListed) return closeList(step, widget).then(() => label);
  const timesBefore = await frame.call("timesShown", label);
  const option = await findOption(step, widget, label);
  const { multiple, kind } = await choicesOf(widget);
  // A second click would take it off again.
  const marksAreReliable = multiple || kind === "inline" || option.isTickable;
  const isMarked = option.selected && (marksAreReliable || showsPiece(before, option));
  if (!isMarked && !chip) await clickLocated(step, partOf(widget, option.handle, option.label));
  const atOnce = await unlessGone(choicesOf(widget));
  // A list that stays open and says that it takes several is like a native one, where a choice replaces the others.
  const replaces = atOnce?.multiple === true;
  if (replaces) await selectExactly(step, widget, [option.label]);
  step.addsChoice = !replaces && kind === "popup";
  await finish(step, widget);
  if (replaces || isMarked || chip) return option.label;

  const isThere = !target || (await followRedraw(widget, target, "select"));
  const after = isThere ? await unlessGone(choicesOf(widget)) : undefined;
  if (!after) return option.label;
  const wasTakenOff = showsPiece(before, option) && !showsPiece(after, option);
  if (wasTakenOff) return pick(step, widget, label, after, target);
  // A menu of commands shows nothing of the choice; it just closes.
  const isCommand = kind === "popup" && atOnce?.options.length === 0 && !after.holdsValue;
  const wasMarked = atOnce?.options.some((one) => one.label === option.label && one.selected) && !after.holdsValue;
  if (hasTaken(option, before, after) || isCommand || wasMarked) return option.label;
  if ((await frame.call("timesShown", label)) > timesBefore) return option.label;
  throw rejected(`${quote(option.label)} was clicked, but ${await mention(widget)} did not take it.`);
}

async function pickAll(step: Step, widget: Located, option: string | string[], target?: Target): Promise<string[]> {
  const labels = [option].flat();
  const before = await choicesOf(widget);
  const opened = await openList(step, widget);
  const isOne = typeof option === "string" || (labels.length === 1 && !mayTakeSeveral(opened));
  if (isOne) return [await pick(step, widget, labels.join(), before, target)];
  const chosen = await selectExactly(step, widget, labels);
  await finish(step, widget);
  return chosen;
}

/** Takes back what was typed in search of an option, and says what the widget shows if that is not as it was. */
async function tidyUp(step: Step, widget: Located, before: Choices): Promise<string> {
  const { value, search } = await choicesOf(widget);
  if (value !== before.value && search === widget.handle) await typeQuery(step, widget, before.value);
  await closeList(step, widget);
  const after = await choicesOf(widget);
  const wordsOf = (state: Choices): string => textOf(state).split(" ").sort().join(" ");
  return wordsOf(after) === wordsOf(before) ? "" : ` It now shows ${quote(textOf(after))}.`;
}

async function selectCustom(
  step: Step,
  widget: Located,
  option: string | string[],
  before: Choices,
  target?: Target,
): Promise<void> {
  try {
    // A list that redraws itself takes its options away between looking and clicking.
    const chosen = await pickAll(step, widget, option, target).catch(async (error: unknown) => {
      if (!(error instanceof GoneError)) throw error;
      if (target) await followRedraw(widget, target, "select");
      return pickAll(step, widget, option, target);
    });
    step.shown = chosen.join(", ");
  } catch (error) {
    if (!(error instanceof LegworkError) || error.code === "browser_crashed") throw error;
    error.message += (await unlessGone(tidyUp(step, widget, before))) ?? "";
    throw error;
  }
}

/** Chooses in a widget that is ready. `target` finds it again if the page draws it anew. */
export async function chooseIn(step: Step, widget: Located, option: string | string[], target?: Target): Promise<void> {
  const labels = [option].flat();
  guardSecret(step, widget.frame);
  await widget.frame.call("watchForPopup", widget.handle);
  const state = await choicesOf(widget);
  if (state.kind === "native") return selectNative(step, widget, labels, target);
  if (state.kind !== "suggested") return selectCustom(step, widget, option, state, target);
  const { label, aliases } = await choose(step, widget, state.options, labels[0] ?? "");
  await typeQuery(step, widget, aliases[0] ?? label);
  step.shown = label;
}

export async function select(
  step: Step,
  { target, option }: Pick<ActionOf<"select">, "target" | "option">,
): Promise<void> {
  const widget = await reach(step, target, {
    purpose: "select",
    async refine(found) {
      const handle = await found.frame.call("dropdownFor", found.handle);
      return handle === null ? null : partOf(found, handle);
    },
    async prepare(found) {
      if ((await found.frame.call("fieldFacts", found.handle)).type.startsWith("select"))
        return enterField(step, found);
      const aim = await aimAt(found, "hover", false);
      return (await found.frame.call("isDisabled", found.handle)) ? { state: "disabled" } : aim;
    },
  });
  await chooseIn(step, widget, option, target);
}
