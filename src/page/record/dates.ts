// Leafing through a calendar and picking a day is one `fill` of the field that then shows it.
import { type Calendar, calendarOf } from "../act/calendar.ts";
import { handles } from "../dom/handles.ts";
import { isReadOnly } from "../dom/roles.ts";
import { holds } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { shownValue } from "../view/control-text.ts";
import { aimAt } from "./aiming.ts";
import { beside, takesText } from "./targets.ts";
import type { Deed } from "./types.ts";

const MAX_FIELDS = 4;

/** A day that is not of the calendar's first month is of the one before or after. */
function daysMeantBy(hit: Element, { year, month, days }: Calendar): string[] {
  const iso = (offset: number, day: number): string =>
    new Date(Date.UTC(year, month - 1 + offset, day)).toISOString().slice(0, 10);
  const number = Number(hit.textContent.trim());
  if (!(number >= 1 && number <= 31)) return [];
  const own = handles.get(days[number - 1]?.handle ?? -1);
  const isOwn = own !== undefined && (holds(own, hit) || holds(hit, own));
  return (isOwn ? [0] : [1, -1, 2]).map((offset) => iso(offset, number));
}

export class DatePick {
  wasUsed = false;
  /** A range has a field for each end, and a calendar's button stands beside its field. */
  readonly #fields: { field: Element; before: string; aim?: Pick<Deed, "target" | "control"> }[];
  readonly #days: string[] = [];

  constructor(private readonly widget: Element) {
    const isField = (one: Element): boolean => one.matches("input") && takesText(one) && isVisible(one);
    const others = beside(widget, (one) => one !== widget && isField(one), 3).slice(0, MAX_FIELDS);
    this.#fields = [widget, ...others].map((field) => ({ field, before: shownValue(field) }));
  }

  get isOpen(): boolean {
    return this.widget.isConnected && calendarOf(handles.numberOf(this.widget)) !== null;
  }

  /** False if the popup that was pressed is no calendar. Its lists of months and years count once it has been one. */
  press(hit: Element): boolean {
    const calendar = calendarOf(handles.numberOf(this.widget));
    if (calendar) this.#days.unshift(...daysMeantBy(hit, calendar));
    for (const each of calendar ? this.#fields : []) if (each.field.isConnected) each.aim ??= aimAt(each.field, "fill");
    this.wasUsed ||= calendar !== null;
    return this.wasUsed;
  }

  /** Undefined until a field shows another day. */
  read(): Deed[] | undefined {
    const changed = this.#fields.filter(({ field, before }) => shownValue(field) !== before);
    const deeds = changed.map(({ field, aim }): Deed => {
      const calendar = { days: this.#days, isTypeable: takesText(field) && !isReadOnly(field) };
      return { ...aim, action: { type: "fill", value: shownValue(field) }, calendar };
    });
    // A field may show the day under the pointer before any is picked.
    const hasPicked = this.#days.length > 0 || !this.isOpen;
    return hasPicked && deeds.length > 0 ? deeds : undefined;
  }
}
