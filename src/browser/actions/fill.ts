import type { ActionOf } from "../../contract/actions.ts";
import type { Holder } from "../../page/act/field-for.ts";
import type { FieldFacts } from "../../page/act/fields.ts";
import { pressKey } from "../input/keyboard.ts";
import { fillCalendar } from "./calendar.ts";
import { editCell } from "./cells.ts";
import { fillCode } from "./code-editors.ts";
import { fillBoxes, fillDate } from "./fill-parts.ts";
import { fillText } from "./fill-text.ts";
import { aimAt } from "./pointer.ts";
import { guardSecret, hasSecret } from "./secrets.ts";
import { chooseIn, select } from "./select.ts";
import { settle } from "./settle.ts";
import { type Located, quote, type Step } from "./step.ts";
import { notReady } from "./target-errors.ts";
import { READY, reach, readBack } from "./targeting.ts";
import { daysIn, forPicker, inFormatOf } from "./values.ts";
import { type Entry, enterField, refusal, undoneError } from "./write.ts";

const MAX_SLIDER_STEPS = 1000;

async function fillPicker(entry: Entry): Promise<void> {
  const { step, field, facts, value, target } = entry;
  const assign = async (text: string): Promise<{ taken: string; shown: string }> => {
    const { taken, complaint } = await field.frame.call("assignValue", field.handle, text);
    if (complaint && text !== facts.value) throw await refusal(entry, `does not take ${quote(value)}: ${complaint}`);
    await settle(step, field.frame);
    return { taken, shown: (await readBack(field, target, "fill"))?.value ?? taken };
  };
  const { taken, shown } = await assign(forPicker(facts.type, value));
  if (shown !== taken)
    throw await undoneError(
      entry,
      shown,
      facts.value,
      shown === facts.value ? shown : (await assign(facts.value)).shown,
    );
  step.shown = shown;
}

/** A custom slider is walked with the arrow keys. */
async function fillSlider(entry: Entry): Promise<void> {
  const { step, field, facts, value } = entry;
  const walkTo = async (goal: number, from: number): Promise<number> => {
    let at = from;
    for (let steps = 0; at !== goal && at < goal === from < goal && steps < MAX_SLIDER_STEPS; steps++) {
      await pressKey(field.tab, at < goal ? "ArrowUp" : "ArrowDown");
      await field.frame.call("settle", 20);
      const next = Number((await field.frame.call("fieldFacts", field.handle)).value);
      if (next === at) break;
      at = next;
    }
    return at;
  };
  const [start, goal] = [Number(facts.value), Number.parseFloat(value)];
  const end = Number.isNaN(goal) ? start : await walkTo(goal, start);
  const now = end === goal ? end : await walkTo(start, end);
  await settle(step, field.frame);
  if (end !== goal)
    throw await refusal(entry, `cannot be set to ${quote(value)}; it stops at ${end}, and is now at ${now}`);
}

/** What a date field gets. Any other field gets the value as it was written. */
const asDate = ({ options }: Step, value: string): string => options.dateOf?.(value) ?? value;

/** Writes into a field that has been entered. */
async function fillField(entry: Entry): Promise<void> {
  const { step, facts, value } = entry;
  const dated = { ...entry, value: asDate(step, value) };
  if (facts.kind === "picker") return fillPicker(dated);
  if (facts.kind === "slider") return fillSlider(entry);
  if (facts.kind === "code") return fillCode(entry);
  if ((facts.partOf === "date" || facts.kind === "segment") && (await fillDate(dated))) return;
  if (facts.partOf === "code" && (await fillBoxes(entry))) return;
  return fillText({ ...entry, value: inFormatOf(facts.placeholder, dated.value) ?? value });
}

async function enterAndFill(entry: Entry): Promise<void> {
  const aim = await enterField(entry.step, entry.field);
  if (aim.state !== "ready") throw await notReady(entry.field, aim);
  return fillField(entry);
}

async function fillCell(entry: Entry): Promise<void> {
  const { step, field, value, target } = entry;
  await editCell(step, field, value, async (editor) => {
    const facts = await editor.frame.call("fieldFacts", editor.handle);
    if (facts.kind === "select") return chooseIn(step, editor, value);
    // The editor has no name by which to find it again.
    return enterAndFill({
      ...entry,
      field: editor,
      facts: { ...facts, hearsLeaving: false },
      target: { ...target, ref: "e0" },
    });
  });
}

export async function fill(step: Step, { target, value }: ActionOf<"fill">): Promise<void> {
  const seen: { facts?: FieldFacts; as?: Holder["as"] } = {};
  const date = asDate(step, value);
  const isChosen = (): boolean =>
    seen.facts?.kind === "select" || (seen.facts?.opensList === true && seen.facts.readOnly);
  const mayHaveCalendar = (): boolean =>
    (seen.as === "opener" || seen.facts?.readOnly === true) && daysIn(date).length > 0;

  async function refine(found: Located): Promise<Located | null> {
    seen.facts = found.progress?.facts ?? (await found.frame.call("fieldFacts", found.handle));
    seen.as = "field";
    if (!["other", "choice", "file"].includes(seen.facts.kind)) return found;
    const holder = seen.facts.kind === "other" ? await found.frame.call("fieldFor", found.handle) : null;
    if (!holder || (holder.as === "opener" && daysIn(date).length === 0)) return null;
    seen.facts = await found.frame.call("fieldFacts", holder.handle);
    seen.as = holder.as;
    return { ...found, handle: holder.handle };
  }

  const field = await reach(step, target, {
    purpose: "fill",
    eager: !hasSecret(step),
    // A date may have to be rewritten for its field first.
    text: /^\d{4}-\d\d-\d\d/.test(date) ? undefined : value,
    refine,
    async prepare(found) {
      if (seen.as !== "field" || mayHaveCalendar()) return aimAt(found, "hover", false);
      return isChosen() ? READY : enterField(step, found);
    },
  });
  if (!seen.facts) return;
  guardSecret(step, field.frame);
  const entry: Entry = { step, field, facts: seen.facts, value, target };
  if (seen.as === "cell") return fillCell(entry);
  if (seen.as === "date") return void (await fillDate({ ...entry, value: date }));
  if (mayHaveCalendar() && (await fillCalendar({ ...entry, value: date }, daysIn(date)))) return;
  if (isChosen()) return select(step, { target, option: value });
  if (seen.as === "opener") throw await refusal(entry, "opens no calendar");
  return mayHaveCalendar() ? enterAndFill(entry) : fillField(entry);
}
