// Values that go into several fields: a date in its parts, a code in its boxes.
import type { DatePart } from "../../page/dom/split-fields.ts";
import { unlessGone } from "../tabs/frame.ts";
import { settle } from "./settle.ts";
import type { Located } from "./step.ts";
import { notReady } from "./target-errors.ts";
import { partsOfMoment } from "./values.ts";
import { type Entry, enterField, noteShown, refusal, undoneError, writeText } from "./write.ts";

/** The year and the month come first, since they decide which days there are. */
const ORDER: DatePart[] = ["year", "month", "day", "hour", "minute", "second", "period"];
const MAX_DIGITS = 6;

interface Part {
  field: Located;
  value: string;
}

const isNumber = (text: string): boolean => /^\d+$/.test(text);
const isSame = (shown: string, value: string): boolean =>
  isNumber(shown) && isNumber(value)
    ? Number(shown) === Number(value)
    : shown.toLowerCase().replace(/\W/g, "") === value.toLowerCase();

async function valuesOf(parts: Part[]): Promise<string[] | undefined> {
  return unlessGone(Promise.all(parts.map(({ field }) => field.frame.call("valueOfPart", field.handle))));
}

async function typeInto({ step }: Entry, { field, value }: Part): Promise<void> {
  // A segment starts afresh only when the focus comes to it.
  await field.frame.call("leaveField", true);
  const aim = await enterField(step, field);
  if (aim.state !== "ready") throw await notReady(field, aim);
  if (value !== "") return writeText(step, field, value, "slowly");
  for (let digit = 0; digit < MAX_DIGITS && (await field.frame.call("valueOfPart", field.handle)) !== ""; digit++)
    await writeText(step, field, "", "own").then(() => field.frame.call("settle", 30));
}

/** Types each part that differs, and gives what they all hold afterwards. */
async function typeAll(entry: Entry, parts: Part[]): Promise<string[] | undefined> {
  for (const part of parts) {
    const [now] = (await valuesOf([part])) ?? [];
    if (now !== undefined && !isSame(now, part.value)) await unlessGone(typeInto(entry, part));
  }
  // A date is put right only as it is left: until then it may show the 30th of February.
  if (entry.facts.partOf !== "code") await unlessGone(entry.field.frame.call("leaveField", true));
  await settle(entry.step, entry.field.frame);
  return valuesOf(parts);
}

/** `kept` are parts beside them, which a digit too many could reach. */
async function fillParts(entry: Entry, wanted: Part[], kept: Located[], separator: string): Promise<void> {
  const fields = [...wanted.map(({ field }) => field), ...kept];
  const old = (await valuesOf(fields.map((field) => ({ field, value: "" })))) ?? [];
  const parts = fields.map((field, at) => wanted[at] ?? { field, value: old[at] ?? "" });
  const made = await typeAll(entry, parts);
  if (!made || parts.every(({ value }, at) => isSame(made[at] ?? "", value)))
    return noteShown(entry, made && entry.value);
  // A code that the page has checked and cleared was taken all the same.
  if (separator === "" && made.join("") === "" && entry.step.tabs.journal.exchanges.length > 0) return;
  const oldParts = fields.map((field, at) => ({ field, value: old[at] ?? "" }));
  const now = await typeAll(entry, separator === "" && old.join("") === "" ? oldParts.toReversed() : oldParts);
  const told = made.slice(0, wanted.length).join(separator);
  throw await undoneError(entry, told, old.join(separator), now?.join(separator));
}

/** Fills one segment, or all that a whole date or time names. False if the value is for one ordinary field. */
export async function fillDate(entry: Entry): Promise<boolean> {
  const { field, facts, value } = entry;
  const found = await field.frame.call("dateParts", field.handle);
  const segments = new Map(found.map(([part, handle]) => [part, { ...field, handle }]));
  const moment = partsOfMoment(value, segments.has("period"));
  const wanted = ORDER.flatMap((part): Part[] => {
    const [segment, text] = [segments.get(part), value === "" && facts.kind === "other" ? "" : moment?.[part]];
    return segment && text !== undefined ? [{ field: segment, value: text }] : [];
  });
  if (wanted.length === 0 && facts.kind === "text") return false;
  if (wanted.length === 0 && facts.kind !== "segment")
    throw await refusal(entry, "takes a date as YYYY-MM-DD, or a time as HH:MM");
  if (wanted.length === 0) wanted.push({ field, value });
  const kept = [...segments.values()].filter(({ handle }) => !wanted.some((part) => part.field.handle === handle));
  await fillParts(entry, wanted, kept, "-");
  return true;
}

/** Spreads a code over its boxes. False if the value is for this box alone, or does not fit them. */
export async function fillBoxes(entry: Entry): Promise<boolean> {
  const { field, value } = entry;
  const boxes = await field.frame.call("boxesFrom", field.handle);
  const characters = [...value.replace(/[\s()./-]/g, "")];
  const room = boxes.reduce((sum, { capacity }) => sum + capacity, 0);
  const fits = characters.length === room || (characters.length < room && entry.facts.maxLength === 1);
  if (!fits || characters.length <= (boxes[0]?.capacity ?? 0)) return false;
  const parts = boxes.map(({ handle, capacity }) => ({
    field: { ...field, handle },
    value: characters.splice(0, capacity).join(""),
  }));
  await fillParts(entry, parts, [], "");
  return true;
}
