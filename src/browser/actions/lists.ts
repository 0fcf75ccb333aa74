// Opens and closes a custom list, and brings an option into it.
import { sleep } from "../../base/deadline.ts";
import type { Choices, Option } from "../../page/act/options.ts";
import { pressKey, pressKeys } from "../input/keyboard.ts";
import { parseChord } from "../input/keys.ts";
import { unlessGone } from "../tabs/frame.ts";
import { findInBranches } from "./branches.ts";
import { choicesOf, choose, matching, partOf } from "./options.ts";
import { aimAt, press } from "./pointer.ts";
import { settle } from "./settle.ts";
import type { Located, Step } from "./step.ts";
import { clickLocated } from "./targeting.ts";
import { enterField, writeText } from "./write.ts";

const MAX_SCREENS = 300;
const POLL_MS = 100;
const PATIENCE_MS = 1500;

async function lookUntil(step: Step, widget: Located, isThere: (options: Option[]) => boolean): Promise<Choices> {
  const until = performance.now() + Math.min(PATIENCE_MS, step.timeLeft());
  for (;;) {
    const state = await choicesOf(widget);
    if (isThere(state.options) || performance.now() >= until) return state;
    await sleep(POLL_MS, step.signal);
  }
}

/** A list that shows nothing until something is typed stays empty. */
export async function openList(step: Step, widget: Located): Promise<Choices> {
  let state = await choicesOf(widget);
  if (state.options.length > 0 || state.kind !== "popup") return state;
  await clickLocated(step, widget);
  state = await choicesOf(widget);
  if (state.options.length > 0) return state;
  if (!state.search) return lookUntil(step, widget, (options) => options.length > 0);
  // Where a click only puts the caret into a combobox, this opens it.
  if (state.isCollapsed)
    await pressKeys(widget.tab, parseChord("Alt+ArrowDown")).then(() => settle(step, widget.frame));
  return choicesOf(widget);
}

export async function closeList(step: Step, widget: Located): Promise<void> {
  const isOpen = async (): Promise<boolean> => {
    const state = await unlessGone(choicesOf(widget));
    return state?.kind === "popup" && state.options.length > 0;
  };
  const pressEscape = (): Promise<unknown> => pressKey(widget.tab, "Escape").then(() => settle(step, widget.frame));
  if (!(await isOpen())) return;
  // Escape would close a dialog round the list too.
  if (!(await widget.frame.call("isInDialog", widget.handle))) await pressEscape();
  const aim = (await isOpen()) ? await aimAt(widget, "click", true) : undefined;
  if (aim?.state === "ready") await press(step, widget, aim.point);
  else if (aim) await pressEscape();
}

/** Scrolls a list from its top until `enough` holds, and gives every option that it passed. */
export async function scrollThrough(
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
    const hasMoved = "moved" in scrolled && scrolled.moved;
    const isAtEnd = screen > 0 && seen.size === known && !hasMoved;
    if (isAtEnd) break;
  }
  return [...seen.values()];
}

export async function typeQuery(step: Step, box: Located, query: string): Promise<void> {
  // In an empty box, Backspace takes off the last chip.
  if (query === "" && (await box.frame.call("fieldFacts", box.handle)).value === "") return;
  if ((await enterField(step, box)).state !== "ready") return;
  await writeText(step, box, query, "own");
  await settle(step, box.frame);
}

async function searchFor(step: Step, widget: Located, search: number, label: string): Promise<Choices> {
  const fits = (options: Option[]): boolean => matching(options, label).length > 0;
  // A search may know an option only by its first word, as with "Paris" for "Paris, France".
  for (const query of new Set([label, /^[\p{L}\p{N}]{2,}/u.exec(label)?.[0] ?? label])) {
    await typeQuery(step, partOf(widget, search), query);
    const state = await lookUntil(step, widget, fits);
    if (fits(state.options)) return state;
  }
  return choicesOf(widget);
}

async function scrollFor(step: Step, widget: Located, scroller: number, label: string): Promise<Option> {
  const hasIt = (options: Option[]): boolean => matching(options, label, true).length > 0;
  const best = await choose(step, widget, await scrollThrough(step, widget, scroller, hasIt), label);
  const isBest = (options: Option[]): boolean => options.some((option) => option.label === best.label);
  const { options } = await choicesOf(widget);
  return choose(
    step,
    widget,
    isBest(options) ? options : await scrollThrough(step, widget, scroller, isBest),
    best.label,
  );
}

/** Opens a list and brings the wanted option into it: by looking, through its branches, by typing, then by scrolling. */
export async function findOption(step: Step, widget: Located, label: string): Promise<Option> {
  const hasIt = ({ options }: Choices): boolean => matching(options, label, true).length > 0;
  const first = await openList(step, widget);
  const inBranch = hasIt(first) ? undefined : await findInBranches(step, widget, first, label);
  if (inBranch) return inBranch;
  const state = hasIt(first) || first.search === undefined ? first : await searchFor(step, widget, first.search, label);
  if (!hasIt(state) && state.scroller !== undefined) return scrollFor(step, widget, state.scroller, label);
  if (matching(state.options, label).length > 0) return choose(step, widget, state.options, label);
  // The error lists what was offered before the search too.
  const offered = first.options.filter((option) => matching([option], label).length === 0);
  return choose(step, widget, [...state.options, ...offered], label);
}
