// Opening a list and picking from it is one `select`, whatever was pressed, typed or scrolled on the way.

import { type Choices, choices, type Option } from "../act/options.ts";
import { appearedFor, confirmButton, OPTIONS, watchForPopup } from "../act/popups.ts";
import { ariaOf } from "../dom/aria.ts";
import { isRemover } from "../dom/chips.ts";
import { handles } from "../dom/handles.ts";
import { declaredRole, MODALS } from "../dom/roles.ts";
import { standInFor } from "../dom/stand-ins.ts";
import { focused, holds, lineage, referencedBy } from "../dom/tree.ts";
import { aimAt } from "./aiming.ts";
import { DatePick } from "./dates.ts";
import { comingId, type Meaning, NOTHING, type Reader, retell } from "./gestures.ts";
import { beside, DROPDOWNS, layerOf, takesText } from "./targets.ts";
import type { Deed } from "./types.ts";

const PATH = /\s*[>›»→]\s*|\s+\/\s+/;

const textsOf = ({ value, shown }: Choices): string[] => [value, ...shown.map(({ text }) => text)].filter(Boolean);
const shows = (state: Choices, { label, aliases }: Option): boolean =>
  [label, ...aliases].some((text) => text !== "" && textsOf(state).join(" ").includes(text));

/** The dropdown that a press on one of its parts belongs to: its arrow, its placeholder or a chip. */
export function dropdownAround(hit: Element, control: Element | undefined): Element | undefined {
  if (control && declaredRole(control) && control.matches(DROPDOWNS)) return control;
  const isPart = (one: Element): boolean => lineage(one).slice(0, 3).some(isRemover) || !/\p{L}/u.test(one.textContent);
  const isOwnControl = control && declaredRole(control) && (takesText(control) || !isPart(control));
  if (isOwnControl || control?.matches("a[href],[type=submit],[type=checkbox],[type=radio],select")) return undefined;
  const [only, another] = beside(hit, (one) => one.matches(DROPDOWNS) && declaredRole(one) !== undefined, 6).filter(
    (one, _, all) => !all.some((outer) => outer !== one && holds(outer, one)),
  );
  if (!only || another) return undefined;
  // A button beside a dropdown is its own, unless one drawn box holds both.
  const shared = lineage(hit).find((at) => holds(at, standInFor(only) ?? only));
  return !control || !declaredRole(control) || (shared && isDrawnAsOne(shared)) ? only : undefined;
}

function isDrawnAsOne(holder: Element): boolean {
  const hasEdge = (at: Element): boolean => {
    const { borderBottomWidth, backgroundColor, boxShadow } = getComputedStyle(at);
    return borderBottomWidth !== "0px" || boxShadow !== "none" || !backgroundColor.endsWith(", 0)");
  };
  const height = holder.getBoundingClientRect().height;
  return lineage(holder)
    .slice(0, 4)
    .some((at) => at.getBoundingClientRect().height < height + 24 && hasEdge(at));
}

/** Follows a control from the moment that it is pressed or typed into, in case it opens a list or a calendar. */
export class Picker {
  /** The page says that it is a list of values, rather than a button or a field that may have one. */
  readonly isDropdown: boolean;
  readonly #first = comingId();
  readonly #handle: number;
  readonly #aim: Pick<Deed, "target" | "control">;
  readonly #before: Choices;
  readonly #dates: DatePick;
  /** Every option that it has offered, and those that were pressed. */
  readonly #offered = new Map<string, Option>();
  readonly #picks: Option[] = [];
  /** Set while it is known to take several. */
  #chosen: Set<string> | undefined;
  #atFirst: Set<string> | undefined;
  /** What was chosen just before the last pick. */
  #beforePick = new Set<string>();
  /** A press or a key came after the pick that may have taken it back. */
  #mayBeUndone = false;
  #afterwards: Deed[] = [];
  /** The page marks what was picked as an option. It may be gone by the time that the pick is read. */
  #isDeclared = false;
  #wasUsed = false;
  #isAnswered = false;

  constructor(readonly widget: Element) {
    this.#handle = handles.numberOf(widget);
    this.isDropdown = widget.matches(DROPDOWNS);
    this.#aim = aimAt(widget, "select");
    watchForPopup(this.#handle);
    this.#before = choices(this.#handle);
    this.#dates = new DatePick(widget);
  }

  get isOpen(): boolean {
    return this.#state().options.length > 0;
  }

  /** Whether an element lies in what the control has opened. */
  hasInPopup(element: Element): boolean {
    const layer = this.widget.isConnected ? layerOf(element, this.widget) : undefined;
    return layer !== undefined && appearedFor(this.widget).some((one) => holds(one, element) || holds(layer, one));
  }

  /** Whether what is done to this element may still be on the way to a pick. */
  goesOnAt(element: Element): boolean {
    if (holds(this.widget, element)) return this.isDropdown || takesText(this.widget);
    if (!this.hasInPopup(element)) return false;
    const isForm = lineage(element).some((at) => at.matches(MODALS) && !holds(at, this.widget));
    return this.isDropdown || takesText(this.widget) || this.#dates.isOpen || !(isForm || element.matches(DROPDOWNS));
  }

  /** The meaning of a press, if it is this picker's. `click` is what it would mean by itself. */
  press(hit: Element, control: Element | undefined, click: Meaning): Reader | undefined {
    if (!this.widget.isConnected) return undefined;
    const isInPopup = this.hasInPopup(hit);
    if (isInPopup) this.#keepOpening();
    if (isInPopup && this.#dates.press(hit)) return () => this.#answer(this.#dates.read(), click);
    const state = this.#state();
    const option = state.options.findLast(({ handle }) => holds(handles.get(handle) ?? document.head, hit));
    if (option && this.#isValue(option, isInPopup)) return this.#pick(option, state, click);

    const isOnWidget = !isInPopup && this.isDropdown && dropdownAround(hit, control) === this.widget;
    const removes = isOnWidget && lineage(hit).slice(0, 4).some(isRemover);
    if (removes) this.#takeSeveral(state);
    const hasBegun = this.#picks.length > 0 || this.#chosen !== undefined;
    const isAfterPick = hasBegun && (isOnWidget || (isInPopup && state.options.length > 0));
    if (!isAfterPick || (control && takesText(control))) return isOnWidget ? () => NOTHING : undefined;
    const [last] = state.options.slice(-1);
    const isButton = isInPopup && control?.matches("button,[role=button],input") && /\p{L}/u.test(control.textContent);
    const confirms = control && last && confirmButton(last.handle, this.#handle) === handles.numberOf(control);
    this.#mayBeUndone ||= isInPopup;
    if (isButton && !confirms) this.#afterwards = click.deeds;
    return () => this.#answer(this.#read(), click);
  }

  /** The meaning of Enter, Space or Tab while the list is open. `press` is what it would mean by itself. */
  key(press: Meaning, mustShow: boolean): Reader {
    const state = this.#state();
    const here = focused() ?? this.widget;
    const marked = [here, ...referencedBy(here, "aria-activedescendant")].map((one) => handles.numberOf(one));
    const active = state.options.find(({ handle }) => marked.includes(handle));
    if (active && !mustShow && this.#isValue(active, true)) return this.#pick(active, state, press);
    const wasShown = (option: Option): boolean => shows({ ...state, value: this.#before.value }, option);
    const known = this.#picks.length;
    return () => {
      const now = this.#state();
      const isNew = (option: Option): boolean =>
        textsOf(now).includes(option.label) && !wasShown(option) && option.label !== state.value;
      const taken = state.options.find(isNew);
      if (taken && this.#picks.length === known) this.#picks.push(taken);
      return this.#picks.length > known ? this.#answer(this.#read(), press) : press;
    };
  }

  /** Something in the popup was used that is no option. */
  notePress(element: Element): void {
    this.#keepOpening();
    this.#dates.press(element);
  }

  /** Escape while the list is open. */
  escape(): Reader {
    this.#mayBeUndone = true;
    return () => (this.#picks.length > 0 || this.#chosen ? this.#answer(this.#read(), NOTHING) : NOTHING);
  }

  /** Call it when the person goes on to `next`. A list or a menu that was only looked at leaves nothing. */
  end(next: Element | null): void {
    const opensList = this.isDropdown || /^(?:true|menu)$/.test(ariaOf(this.widget, "aria-haspopup") ?? "");
    const isElsewhere = next === null || !layerOf(next, this.widget);
    const wasOnlyOpened = opensList && !takesText(this.widget) && !this.#wasUsed && isElsewhere && this.isOpen;
    const wasOnlyLeafed = this.#dates.wasUsed && !this.#isAnswered;
    if (wasOnlyOpened || wasOnlyLeafed) retell(comingId() - 1, { deeds: [], since: this.#first });
  }

  #state(): Choices {
    if (!this.widget.isConnected) return { ...this.#before, options: [] };
    const state = choices(this.#handle);
    for (const option of state.options) this.#offered.set(option.label, option);
    return state;
  }

  /** A press on a field or a dropdown is no step by itself, but what is done in its popup needs it. */
  #keepOpening(): void {
    const wasSilent = (this.isDropdown || takesText(this.widget)) && this.#state().value === this.#before.value;
    if (!this.#wasUsed && wasSilent) retell(this.#first, { deeds: [{ ...this.#aim, action: { type: "click" } }] });
    this.#wasUsed = true;
  }

  /** Whether an option may be a value. A menu's items are commands, and so is whatever did not open with it. */
  #isValue({ handle }: Option, isInPopup: boolean): boolean {
    const element = handles.get(handle);
    if (!element || this.widget.matches("textarea,[contenteditable]:not([role=combobox])")) return false;
    return isInPopup || (element.matches(OPTIONS) && (this.isDropdown || takesText(this.widget)));
  }

  #takeSeveral(state: Choices): void {
    this.#chosen ??= this.#chosenIn(state);
    this.#atFirst ??= new Set(this.#chosen);
  }

  /** A long list draws only some of its options, so what was chosen out of sight stays chosen. */
  #chosenIn(state: Choices): Set<string> {
    const chips = state.shown.filter(({ remover }) => remover).map(({ text }) => text);
    const texts = state.shown.flatMap(({ text }) => (this.#offered.has(text) ? text : text.split(/[,;] ?/)));
    const values = takesText(this.widget) && !this.widget.matches("[readonly]") ? [] : state.value.split(/[,;] ?/);
    const named = [...chips, ...[...texts, ...values].filter((text) => this.#offered.has(text))];
    const isCounted = state.shown.some(({ text }) => /\d/.test(text) && !named.includes(text));
    const chosen = new Set([...(isCounted || named.length === 0 ? this.#outOfSight(state) : []), ...named]);
    const marksChoices = state.options.some(({ selected, isTickable }) => selected || isTickable);
    for (const { label, selected } of marksChoices ? state.options : []) {
      if (selected) chosen.add(label);
      else chosen.delete(label);
    }
    return chosen;
  }

  #outOfSight({ options }: Choices): string[] {
    const isOnShow = (label: string): boolean => options.some((option) => option.label === label);
    const wasPicked = (label: string): boolean => this.#picks.some((option) => option.label === label);
    return [...(this.#chosen ?? [])].filter((label) => !isOnShow(label) && wasPicked(label));
  }

  #pick(option: Option, state: Choices, alone: Meaning): Reader {
    const hasChips = state.shown.some(({ remover }) => remover) && this.isDropdown;
    const takesSeveral = state.multiple || option.isTickable || state.options.filter((one) => one.selected).length > 1;
    this.#beforePick = this.#chosenIn(state);
    if (takesSeveral || (hasChips && this.#beforePick.size > 1)) this.#takeSeveral(state);
    this.#picks.push(option);
    this.#isDeclared = handles.get(option.handle)?.matches("[role=option],[role=treeitem]") === true;
    this.#mayBeUndone = false;
    this.#wasUsed = true;
    return () => this.#answer(this.#read(), alone);
  }

  #answer(deeds: Deed[] | undefined, alone: Meaning): Meaning {
    this.#isAnswered = deeds !== undefined;
    return deeds ? { deeds, since: this.#first } : alone;
  }

  /** Undefined as long as nothing shows that the presses chose a value. */
  #read(): Deed[] | undefined {
    const now = this.#state();
    const last = this.#picks.at(-1);
    const isAsBefore = JSON.stringify(textsOf(now)) === JSON.stringify(textsOf(this.#before));
    const isClosed = now.options.length === 0 && this.widget.isConnected;
    if (this.#mayBeUndone && isClosed && isAsBefore && now.holdsValue && !(last && shows(now, last))) return [];
    if (last && this.#tookOff(last, now)) {
      this.#chosen ??= this.#beforePick;
      this.#atFirst ??= this.#beforePick;
    }
    if (this.#chosen) return this.#readSeveral(now);
    if (!last) return undefined;
    const isShown = shows(now, last) && (!isAsBefore || now.holdsValue);
    const hasLedOn = last.isBranch && !isShown;
    if (hasLedOn || !(isShown || this.isDropdown || this.#isDeclared)) return undefined;
    const path = textsOf(now).find((text) => text !== last.label && text.split(PATH).at(-1) === last.label);
    const several = this.#chosenIn(now);
    const stillShown = [...new Set(this.#picks.map(({ label }) => label))].filter((label) => several.has(label));
    if (!path && stillShown.length > 1)
      return stillShown.map((label) => ({ ...this.#select(label), addsChoice: true }));
    const spellings = [last.label, ...last.aliases, now.value].filter(Boolean);
    return [{ ...this.#select(path ?? last.label), spellings }, ...this.#afterwards];
  }

  /** A list that stays open and lets go of the option that was pressed takes several, though it may not say so. */
  #tookOff({ label }: Option, now: Choices): boolean {
    return now.options.length > 0 && this.#beforePick.has(label) && !this.#chosenIn(now).has(label);
  }

  #readSeveral(now: Choices): Deed[] {
    const isTelling = this.widget.isConnected && (now.options.length > 0 || this.#picks.length === 0 || now.holdsValue);
    const [known, fresh] = [this.#chosen ?? new Set<string>(), this.#chosenIn(now)];
    const last = this.#picks.at(-1);
    // A list that closes with each pick, and shows its choices elsewhere, tells nothing more.
    if (isTelling && (fresh.size > 0 || now.options.length > 0 || !last)) this.#chosen = fresh;
    else if (last && !last.selected) this.#chosen = known.union(fresh).add(last.label);
    const chosen = [...(this.#chosen ?? [])];
    const kept = chosen.filter((label) => this.#atFirst?.has(label));
    const [only] = chosen;
    const isOne = only !== undefined && chosen.length === 1 && this.#atFirst?.size === 0;
    return [{ ...this.#select(isOne ? only : chosen), kept: kept.length > 0 ? kept : undefined }, ...this.#afterwards];
  }

  #select(option: string | string[]): Deed {
    return { ...this.#aim, action: { type: "select", option } };
  }
}
