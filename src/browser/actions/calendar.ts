// A date field that takes no typing is set as a person would set it, in its calendar.
import { sleep } from "../../base/deadline.ts";
import type { Calendar } from "../../page/act/calendar.ts";
import { pressKey } from "../input/keyboard.ts";
import { unlessGone } from "../tabs/frame.ts";
import { partOf } from "./options.ts";
import { selectNative } from "./select-native.ts";
import { settle } from "./settle.ts";
import { quote } from "./step.ts";
import { clickLocated, readBack } from "./targeting.ts";
import { type Day, showsDay } from "./values.ts";
import { type Entry, enterField, noteShown, refusal, writeText } from "./write.ts";

const TURNING_MS = 60_000;
const OPENING_MS = 500;
const POLL_MS = 50;

const monthsOf = ({ year, month }: { year: number; month: number }): number => 12 * year + month;

async function look({ step, field }: Entry): Promise<Calendar | null> {
  for (let waited = 0; ; waited += POLL_MS) {
    const calendar = await field.frame.call("calendarOf", field.handle);
    if (calendar || waited >= OPENING_MS) return calendar;
    await sleep(POLL_MS, step.signal);
  }
}

async function setYear(entry: Entry, handle: number, year: number): Promise<void> {
  const { step } = entry;
  const field = partOf(entry.field, handle);
  if ((await enterField(step, field)).state !== "ready") return;
  const choices = await field.frame.call("choices", handle);
  if (choices.kind !== "native") await writeText(step, field, `${year}`, "own");
  else if (choices.options.some(({ label }) => label === `${year}`)) await selectNative(step, field, [`${year}`]);
  await settle(step, field.frame);
}

/** Turns to a day's month. How far each arrow turns is learned by pressing it. Null if it cannot get there. */
async function turnTo(entry: Entry, day: Day): Promise<Calendar | null> {
  const { step } = entry;
  let calendar = await look(entry);
  if (calendar?.yearField && calendar.year !== day.year) {
    await setYear(entry, calendar.yearField, day.year);
    calendar = await look(entry);
  }
  const sizes = new Map<string, number>();
  const visited = new Set<string>();
  while (calendar && monthsOf(calendar) !== monthsOf(day)) {
    const from = monthsOf(calendar);
    const distance = monthsOf(day) - from;
    const arrows = calendar.arrows
      .filter(({ isBack }) => isBack === distance < 0)
      .map(({ handle, isBack }, at) => ({ handle, key: `${isBack} ${at}`, size: sizes.get(`${isBack} ${at}`) }));
    const fitting = arrows
      .filter(({ size }) => size && size <= Math.abs(distance))
      .sort((a, b) => Number(b.size) - Number(a.size));
    const untried = arrows.find(({ size }) => size === undefined);
    const arrow = Math.abs(distance) >= 12 ? (untried ?? fitting[0]) : (fitting[0] ?? untried);
    if (!arrow || visited.has(`${from} ${arrow.key}`) || step.timeLeft(TURNING_MS) <= 0) return null;
    visited.add(`${from} ${arrow.key}`);
    await clickLocated(step, partOf(entry.field, arrow.handle));
    calendar = await look(entry);
    sizes.set(arrow.key, calendar ? Math.abs(monthsOf(calendar) - from) : 0);
  }
  return calendar;
}

async function close(entry: Entry): Promise<void> {
  const { step, field } = entry;
  const isOpen = async (): Promise<boolean> => Boolean(await unlessGone(field.frame.call("calendarOf", field.handle)));
  // Escape would close a dialog round the field too.
  if (!(await isOpen()) || (await field.frame.call("isInDialog", field.handle))) return;
  await pressKey(field.tab, "Escape");
  await settle(step, field.frame);
}

/** Picks a day, or the two ends of a range. False if the field opens no calendar. */
export async function fillCalendar(entry: Entry, days: Day[]): Promise<boolean> {
  const { step, field, target } = entry;
  await field.frame.call("watchForPopup", field.handle);
  await clickLocated(step, field);
  if (!(await look(entry))) return false;
  const shown = async (): Promise<string> => (await readBack(field, target, "fill"))?.value ?? "";
  let last: Calendar["days"][number] | undefined;
  for (const day of days) {
    last = (await turnTo(entry, day))?.days[day.day - 1];
    if (!last || last.disabled) break;
    await clickLocated(step, partOf(entry.field, last.handle));
  }
  const isTaken = (text: string): boolean => days.every((day) => showsDay(text, day));
  const isOffered = last !== undefined && !last.disabled;
  const [first] = isOffered ? ((await field.frame.call("calendarOf", field.handle))?.days ?? []) : [];
  const confirm = first && (await field.frame.call("confirmButton", first.handle, field.handle));
  if (confirm) await clickLocated(step, partOf(entry.field, confirm));
  await close(entry);
  const now = await shown();
  const why = isOffered ? "did not take that day from its calendar" : "does not offer that day in its calendar";
  if (!isTaken(now))
    throw await refusal(entry, `${why}; it ${now === entry.facts.value ? "still" : "now"} shows ${quote(now)}`);
  noteShown(entry, now);
  return true;
}
