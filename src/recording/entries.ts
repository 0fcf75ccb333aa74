// The values that a step entered, in all the ways in which a var may give them.
import { showsDay } from "../browser/actions/values.ts";
import type { Deed } from "../browser/record/gesture.ts";
import { formatOf } from "../recipes/formats.ts";
import type { Shown } from "./shown.ts";

export interface Entry {
  step: Shown;
  kind: "text" | "option" | "file" | "tick" | "radio" | "answer";
  /** As the action has it. */
  text: string;
  /** As a var is proposed. A date that was picked is YYYY-MM-DD, however its field shows it. */
  value: string;
  /** Other forms that do as well. */
  spellings: string[];
  label: string;
}

function dayOf(iso: string): { year: number; month: number; day: number } {
  const [year = 0, month = 0, day = 0] = iso.split("-").map(Number);
  return { year, month, day };
}

/** A field that takes no typing is filled through its calendar, by the day itself. */
function pickedDate({ days, isTypeable }: NonNullable<Deed["calendar"]>, shown: string): Pick<Entry, "text" | "value"> {
  const picked = [...new Set(days)].filter((iso) => showsDay(shown, dayOf(iso)));
  const isRange = picked.length > 1 && (shown.match(/\d+/g) ?? []).length > 3;
  const iso = isRange ? picked.slice(0, 2).toSorted().join(" - ") : picked[0];
  if (iso === undefined) return { text: shown, value: shown };
  if (!isTypeable) return { text: iso, value: iso };
  return { text: shown, value: formatOf(iso, shown) ? iso : shown };
}

function ofAction(step: Shown, deed: Deed): Entry[] {
  const { action, target, spellings = [], calendar } = deed;
  const entry = (kind: Entry["kind"], text: string, more: Partial<Entry> = {}): Entry => ({
    ...{ step, kind, text, value: text, spellings, label: target?.name || (target?.field ?? "") },
    ...more,
  });
  if (action.type === "fill" && calendar)
    return [entry("text", action.value, { ...pickedDate(calendar, action.value), spellings: [action.value] })];
  if (action.type === "fill") return [entry("text", action.value)];
  if (action.type === "type") return [entry("text", action.text)];
  if (action.type === "select") return [action.option].flat().map((option) => entry("option", option));
  if (action.type === "upload") return action.files.map((name) => entry("file", name, { label: "file" }));
  if (action.type !== "check" || !target || deed.isRequired) return [];
  if (/radio/.test(target.role)) return [entry("radio", target.name, { label: target.group ?? "choice" })];
  // A box in a row picks that row.
  return (target.row?.texts.length ?? 0) > 1 ? [] : [entry("tick", action.checked ? "yes" : "no")];
}

/** The question that a step's page asked last, and how the person answered it. */
export function dialogOf({ deed, journal }: Shown): { accept: boolean; text?: string; message: string } | undefined {
  const asked = journal.dialogs.findLast(({ type }) => type === "confirm" || type === "prompt");
  return asked && { accept: asked.accepted, text: asked.text ?? deed?.action.dialog?.text, message: asked.message };
}

export function entriesOf(step: Shown): Entry[] {
  const { text, message = "" } = dialogOf(step) ?? {};
  const answer: Entry[] = text ? [{ step, kind: "answer", text, value: text, spellings: [], label: message }] : [];
  return [...(step.deed ? ofAction(step, step.deed) : []), ...answer];
}
