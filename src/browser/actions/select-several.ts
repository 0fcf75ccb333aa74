// Brings a custom list to exactly the wanted choices.
import { LegworkError } from "../../base/errors.ts";
import type { Choices } from "../../page/act/options.ts";
import { SHORTCUT_KEY } from "../input/keys.ts";
import { closeList, findOption, openList, scrollThrough, typeQuery } from "./lists.ts";
import { choicesOf, choose, matching, partOf } from "./options.ts";
import { type Located, quote, rejected, type Step } from "./step.ts";
import { mention } from "./target-errors.ts";
import { clickLocated } from "./targeting.ts";

const listed = (labels: Iterable<string>): string => [...labels].map(quote).join(", ") || "nothing";

/** What is chosen in a list, kept up from what it marks and shows. A long list draws only some of its options at a time. */
class Selection {
  chosen = new Set<string>();
  /** As in a desktop list, a plain click replaces the selection. */
  #needsKey = false;
  readonly #labels = new Set<string>();
  #onShow = new Set<string>();
  /** The widget's own value is a search, not a list of its choices. */
  #typed = false;
  #marksChoices = false;

  constructor(
    private readonly step: Step,
    private readonly widget: Located,
  ) {}

  #take({ options, shown, value }: Choices): void {
    for (const { label } of options) this.#labels.add(label);
    const texts = [...shown.map(({ text }) => text), ...(this.#typed ? [] : [value])];
    const named = texts
      .flatMap((text) => (this.#labels.has(text) ? [text] : text.split(/[,;] ?/)))
      .filter((text) => this.#labels.has(text));
    const chips = shown
      .filter(({ remover }) => remover)
      .map(({ text }) => matching(options, text, true)[0]?.label ?? text);
    for (const label of this.#onShow) this.chosen.delete(label);
    this.#onShow = new Set([...named, ...chips]);
    // Some lists hand over their choices only as they close, so their marks count for more than what the field shows.
    this.#marksChoices ||= options.some(({ selected, isTickable }) => selected || isTickable);
    for (const label of this.#onShow) this.chosen.add(label);
    for (const { label, selected } of options) {
      if (selected) this.chosen.add(label);
      else if (!this.#onShow.has(label) || this.#marksChoices) this.chosen.delete(label);
    }
  }

  async read(): Promise<Choices> {
    const state = await openList(this.step, this.widget);
    this.#typed = state.search === this.widget.handle;
    this.#take(state);
    return state;
  }

  /** As `read`, through the whole of a list that does not show all its choices. */
  async readAll(): Promise<Choices> {
    const state = await this.read();
    const hasUnexplained = state.shown.some(({ text }) => /\d/.test(text) && !this.chosen.has(text));
    if (state.scroller === undefined || (this.#onShow.size > 0 && !hasUnexplained)) return state;
    this.#take({ ...state, options: await scrollThrough(this.step, this.widget, state.scroller, () => false) });
    return this.read();
  }

  async clearAndRead(): Promise<void> {
    const { search } = await choicesOf(this.widget);
    if (search !== undefined) await typeQuery(this.step, partOf(this.widget, search), "");
    await this.read();
  }

  /** Presses an option, and gives its whole label. With `isWanted`, only if that changes it to what is wanted. */
  async #toggle(label: string, isWanted: boolean): Promise<string> {
    const { step, widget } = this;
    const option = await findOption(step, widget, label);
    this.#take(await choicesOf(widget));
    if (this.chosen.has(option.label) !== isWanted) {
      await clickLocated(step, partOf(widget, option.handle, option.label), {
        modifiers: this.#needsKey ? [SHORTCUT_KEY] : [],
      });
      this.#take(await choicesOf(widget));
    }
    await this.clearAndRead();
    return option.label;
  }

  async #add(label: string): Promise<string> {
    const whole = await this.#toggle(label, true);
    if (!this.chosen.has(whole)) await closeList(this.step, this.widget).then(() => this.read());
    if (this.chosen.has(whole)) return whole;
    throw rejected(`${quote(whole)} was clicked, but ${await mention(this.widget)} did not take it.`);
  }

  async #remove(label: string): Promise<void> {
    const { step, widget } = this;
    const { options, shown } = await this.read();
    const chip = (pieces: Choices["shown"]): number | undefined => pieces.find(({ text }) => text === label)?.remover;
    const isListed = options.some((option) => option.label === label && option.selected);
    if (isListed || chip(shown) === undefined) await this.#toggle(label, false);
    const remover = this.chosen.has(label) ? chip((await choicesOf(widget)).shown) : undefined;
    if (remover !== undefined) await clickLocated(step, partOf(widget, remover)).then(() => this.read());
  }

  /** Gives the whole labels. */
  async setTo(labels: string[]): Promise<string[]> {
    const wanted: string[] = [];
    for (const label of labels) {
      wanted.push(this.chosen.has(label) ? label : await this.#add(label));
      if (wanted.every((each) => this.chosen.has(each))) continue;
      if (this.#needsKey) throw rejected(`${await mention(this.widget)} takes only one option.`);
      this.#needsKey = true;
      return this.setTo(labels);
    }
    for (const extra of this.chosen.difference(new Set(wanted))) {
      if (this.chosen.has(extra)) await this.#remove(extra);
      if (!this.chosen.has(extra) && wanted.every((each) => this.chosen.has(each))) continue;
      if (this.#needsKey) throw rejected(`${await mention(this.widget)} would not give up ${quote(extra)}.`);
      this.#needsKey = true;
      return this.setTo(labels);
    }
    return wanted;
  }
}

/** Chooses these and no others. If that fails, the old choices are put back, and the error says what is chosen now. */
export async function selectExactly(step: Step, widget: Located, labels: string[]): Promise<string[]> {
  const selection = new Selection(step, widget);
  const state = await selection.readAll();
  const old = [...selection.chosen];
  const showsAll =
    state.search === undefined && state.scroller === undefined && !state.options.some(({ isBranch }) => isBranch);
  if (showsAll)
    for (const label of labels) if (!selection.chosen.has(label)) await choose(step, widget, state.options, label);
  try {
    return await selection.setTo(labels);
  } catch (error) {
    if (!(error instanceof LegworkError) || error.code === "browser_crashed") throw error;
    const isAsBefore = (): boolean => selection.chosen.symmetricDifference(new Set(old)).size === 0;
    await selection.clearAndRead();
    if (isAsBefore()) throw error;
    await selection
      .setTo(old)
      .catch((again: unknown) => (again instanceof LegworkError ? undefined : Promise.reject(again)));
    const told = isAsBefore() ? "Its old choices were put back." : `It now has ${listed(selection.chosen)} chosen.`;
    error.message += ` ${told}`;
    throw error;
  }
}
