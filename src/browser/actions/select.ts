import { sleep } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { ActionOf } from "../../contract/actions.ts";
import type { Choices, Option } from "../../page/act/options.ts";
import { pressKey } from "../input/keyboard.ts";
import { GoneError, unlessGone } from "../tabs/frame.ts";
import { enterField, writeText } from "./fill.ts";
import { guardSecret } from "./keys.ts";
import { choicesOf, choose, matching } from "./options.ts";
import { aimAt, press } from "./pointer.ts";
import { settle } from "./settle.ts";
import { type Located, quote, rejected, type Step } from "./step.ts";
import { mention } from "./target-errors.ts";
import { clickLocated, reach } from "./targeting.ts";

const MAX_DESELECTED = 100;
const MAX_SCREENS = 300;
const POLL_MS = 100;

async function selectNative(step: Step, widget: Located, first: Choices, labels: string[]): Promise<void> {
  const { tab, frame } = widget;
  let state = first;
  // Its options may still be on their way, after a choice in another field.
  while (labels.some((label) => matching(state.options, label).length === 0) && step.timeLeft() > 0) {
    await sleep(POLL_MS, step.signal);
    state = await choicesOf(widget);
  }
  if (!state.multiple && labels.length !== 1) throw rejected(`${await mention(widget)} takes exactly one option.`);
  const wanted: number[] = [];
  for (const label of labels) wanted.push((await choose(step, widget, state.options, label)).handle);
  const isSet = ({ options }: Choices): boolean =>
    options.every(({ handle, selected }) => selected === wanted.includes(handle));
  const chosen = (options: Option[]): string => options.map(({ label }) => label).join(", ");
  const wantedOptions = state.options.filter(({ handle }) => wanted.includes(handle));
  step.shown = chosen(wantedOptions);
  if (isSet(state)) return;
  const key = wanted[0] === undefined ? null : await frame.call("stepTowards", wanted[0]);
  if (key) await pressKey(tab, key);
  else await frame.call("setSelected", state.select ?? widget.handle, wanted);
  await settle(step, frame);
  const after = await unlessGone(choicesOf(widget));
  const now = after?.options.filter(({ selected }) => selected);
  if (now && chosen(now) !== step.shown) throw rejected(`${await mention(widget)} went back to ${quote(chosen(now))}.`);
}

/** Scrolls a list from its top until `enough` holds, and gives every option that it passed. */
async function sweep(
  step: Step,
  widget: Located,
  scroller: number,
  enough: (options: Option[]) => boolean,
): Promise<Option[]> {
  const seen = new Map<string, Option>();
  for (let screen = 0; screen < MAX_SCREENS; screen++) {
    const scrolled = await widget.frame.call("scroll", scroller, screen === 0 ? "top" : "down");
    await settle(step, widget.frame);
    const { options } = await choicesOf(widget);
    const known = seen.size;
    if (enough(options)) return options;
    for (const option of options) seen.set(option.label, option);
    if (screen > 0 && seen.size === known && !("moved" in scrolled && scrolled.moved)) break;
  }
  return [...seen.values()];
}

async function typeQuery(step: Step, box: Located, query: string): Promise<void> {
  if ((await enterField(step, box)).state !== "ready") return;
  await writeText(step, box, query, "own");
  await settle(step, box.frame);
}

/** Opens a list and brings the wanted option into it: by looking, by typing, then by scrolling. */
async function seek(step: Step, widget: Located, label: string): Promise<Option> {
  const hasIt = (options: Option[]): boolean => matching(options, label, true).length > 0;
  const look = async (patienceMs: number): Promise<Choices> => {
    const until = performance.now() + patienceMs;
    for (;;) {
      const state = await choicesOf(widget);
      if (matching(state.options, label).length > 0 || performance.now() >= until) return state;
      await sleep(POLL_MS, step.signal);
    }
  };
  let state = await choicesOf(widget);
  if (state.kind === "popup" && !hasIt(state.options)) {
    if (state.options.length === 0) await clickLocated(step, widget);
    state = await choicesOf(widget);
    if (state.options.length === 0 && !state.search) state = await look(Math.min(1500, step.timeLeft()));
  }
  const offered = state.options;
  // A search may know an option only by its first word, as with "Paris" for "Paris, France".
  for (const query of new Set([label, /^[\p{L}\p{N}]{2,}/u.exec(label)?.[0] ?? label])) {
    if (
      state.search === undefined ||
      hasIt(state.options) ||
      (query !== label && matching(state.options, label).length > 0)
    )
      break;
    await typeQuery(step, { ...widget, handle: state.search }, query);
    state = await look(Math.min(1500, step.timeLeft()));
  }
  if (hasIt(state.options) || state.scroller === undefined)
    return choose(
      step,
      widget,
      matching(state.options, label).length > 0
        ? state.options
        : [...state.options, ...offered.filter((option) => !matching([option], label).length)],
      label,
    );
  const best = await choose(step, widget, await sweep(step, widget, state.scroller, hasIt), label);
  const isBest = (options: Option[]): boolean => options.some((option) => option.label === best.label);
  const { options } = await choicesOf(widget);
  return choose(
    step,
    widget,
    isBest(options) ? options : await sweep(step, widget, state.scroller, isBest),
    best.label,
  );
}

async function closeList(step: Step, widget: Located): Promise<void> {
  const isOpen = async (): Promise<boolean> => {
    const state = await unlessGone(choicesOf(widget));
    return state?.kind === "popup" && state.options.length > 0;
  };
  if (!(await isOpen())) return;
  // Escape would close a dialog round the list too.
  if (!(await widget.frame.call("isInDialog", widget.handle)))
    await pressKey(widget.tab, "Escape").then(() => settle(step, widget.frame));
  const aim = (await isOpen()) ? await aimAt(widget, "click", true) : undefined;
  if (aim?.state === "ready") await press(step, widget, aim.point);
  else if (aim) await pressKey(widget.tab, "Escape").then(() => settle(step, widget.frame));
}

async function pick(step: Step, widget: Located, label: string): Promise<void> {
  const before = await choicesOf(widget);
  const option = await seek(step, widget, label);
  const { multiple, kind } = await choicesOf(widget);
  if (option.selected && (multiple || kind === "inline")) return;
  await clickLocated(step, { ...widget, handle: option.handle });
  const after = await unlessGone(choicesOf(widget));
  if (!after || after.options.some((one) => one.label === option.label && one.selected)) return;
  const shows = [option.label, ...option.aliases].some((text) => text && after.shown.includes(text));
  // A menu of commands shows nothing of the choice; it just closes.
  const closed = kind === "popup" && after.options.length === 0 && !after.holdsValue;
  if (!shows && !closed && after.shown === before.shown)
    throw rejected(`${quote(option.label)} was clicked, but ${await mention(widget)} did not take it.`);
}

async function selectCustom(step: Step, widget: Located, labels: string[], replace: boolean): Promise<void> {
  const original = await widget.frame.call("fieldFacts", widget.handle);
  try {
    for (const label of labels) {
      // A list that redraws itself takes its options away between looking and clicking.
      await pick(step, widget, label).catch((error: unknown) =>
        error instanceof GoneError ? pick(step, widget, label) : Promise.reject(error),
      );
    }
    if (replace && (await unlessGone(choicesOf(widget)))?.options.length === 0) await clickLocated(step, widget);
    for (let rounds = 0; rounds < MAX_DESELECTED; rounds++) {
      const state = await unlessGone(choicesOf(widget));
      const wanted = labels.flatMap((label) => matching(state?.options ?? [], label));
      const extra = state?.multiple
        ? state.options.find((option) => option.selected && !wanted.includes(option))
        : undefined;
      if (!extra) break;
      await clickLocated(step, { ...widget, handle: extra.handle });
    }
  } catch (error) {
    const typed =
      original.kind === "text" &&
      (await unlessGone(widget.frame.call("fieldFacts", widget.handle)))?.value !== original.value;
    if (typed && error instanceof LegworkError) await unlessGone(typeQuery(step, widget, original.value));
    throw error;
  } finally {
    if (!step.signal?.aborted) await unlessGone(closeList(step, widget));
  }
}

export async function select(
  step: Step,
  { target, option }: Pick<ActionOf<"select">, "target" | "option">,
): Promise<void> {
  const labels = typeof option === "string" ? [option] : option;
  const widget = await reach(step, target, {
    purpose: "select",
    async refine(found) {
      const handle = await found.frame.call("dropdownFor", found.handle);
      return handle === null ? null : { ...found, handle };
    },
    async prepare(found) {
      const native = (await found.frame.call("fieldFacts", found.handle)).type.startsWith("select");
      return native
        ? enterField(step, found)
        : aimAt(found, "hover", false).then(async (aim) =>
            (await found.frame.call("isDisabled", found.handle)) ? { state: "disabled" } : aim,
          );
    },
  });
  guardSecret(step, widget.frame);
  await widget.frame.call("watchForOptions", widget.handle);
  const state = await choicesOf(widget);
  if (state.kind === "native") return selectNative(step, widget, state, labels);
  if (state.kind === "popup" || state.kind === "inline")
    return selectCustom(step, widget, labels, typeof option !== "string");
  const { label, aliases } = await choose(step, widget, state.options, labels[0] ?? "");
  await typeQuery(step, widget, aliases[0] ?? label);
}
