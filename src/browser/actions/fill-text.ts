import type { Settled } from "../../page/protocol.ts";
import { unlessGone } from "../tabs/frame.ts";
import { pageText, shows } from "../view/page-text.ts";
import { settle } from "./settle.ts";
import { quote, rejected } from "./step.ts";
import { mention } from "./target-errors.ts";
import { readBack } from "./targeting.ts";
import { holdsLines, holdsValue, lettersOf } from "./values.ts";
import { type Entry, enterField, isPrivate, noteShown, refusal, undoneError, writeText } from "./write.ts";

type Method = Entry["facts"]["keys"] | "paste" | "slowly";

/** What the field shows once the page has settled; undefined if the field has gone. */
async function outcome({ step, field, target }: Entry, settled?: Settled): Promise<string | undefined> {
  const { typed, isFinal } = (await settle(step, field.frame, settled)) ?? {};
  return (isFinal ? typed : undefined) ?? (await readBack(field, target, "fill"))?.value;
}

function holds({ facts, value }: Entry, shown: string | undefined): boolean {
  if (shown === undefined) return true;
  if (facts.multiline) return holdsLines(shown, value, facts.kind === "text");
  if (facts.type === "number" && shown !== "" && value !== "")
    return Number(shown) === Number(value) || holdsValue(shown, value);
  return holdsValue(shown, value, facts.type === "password");
}

/** The likeliest way first. Keys would set off an editor's own indenting and closing of brackets. */
function methodsFor({ facts, value }: Entry): Method[] {
  const isCode = facts.multiline && facts.keys === "own" && /[\n([{"'`<]/.test(value);
  const first = isCode ? "above" : facts.keys;
  const methods = new Set<Method>([first]);
  if (facts.kind === "editor") methods.add("paste");
  methods.add("none");
  // A mask that deals out the keys to its own parts may still take the whole value as a paste.
  if (facts.keys !== "none") methods.add("paste");
  return [...methods.add("slowly")];
}

/** Writes over what the entered field holds, and gives what it then shows. */
async function write(entry: Entry, value: string, method: Method): Promise<string | undefined> {
  const { step, field, facts } = entry;
  const { frame, handle } = field;
  if (method === "none" && !facts.multiline && value !== "") {
    // Calls to a page arrive in order, which input does not, so the wait can be sent along with the text.
    const [, shown] = await Promise.all([unlessGone(frame.call("insertText", handle, value)), outcome(entry)]);
    return shown;
  }
  await unlessGone<unknown>(
    method === "paste" ? frame.call("paste", handle, value) : writeText(step, field, value, method),
  );
  return outcome(entry);
}

async function writeAfresh(entry: Entry, value: string, method: Method): Promise<string | undefined> {
  const { step, field } = entry;
  const enter = async (): Promise<boolean> => (await unlessGone(enterField(step, field)))?.state === "ready";
  if (!(await enter())) return outcome(entry);
  const emptied = await write(entry, "", "none");
  // Emptying it may have drawn it anew, or filled it with a default.
  return value !== "" && (await enter()) ? write(entry, value, method) : emptied;
}

/** Part of a value must not be left where a later click would send it. */
async function putBack(entry: Entry): Promise<string | undefined> {
  const { field, facts } = entry;
  let now: string | undefined;
  for (const method of new Set<Method>(["none", ...methodsFor({ ...entry, value: facts.value })])) {
    now = await writeAfresh(entry, facts.value, method);
    if (facts.hearsLeaving && (await unlessGone(field.frame.call("commitField")))) now = await outcome(entry);
    if (now === facts.value || now === undefined) break;
  }
  return now;
}

/** A field for a path or for tags takes the start of a value out, and shows it beside itself. True if it has. */
async function wasSetAside(entry: Entry, shown: string): Promise<boolean> {
  const { step, field, value } = entry;
  const texts = isPrivate(entry) ? [] : ((await unlessGone(field.frame.call("textsSetAside"))) ?? []);
  const aside = texts.filter((text) => lettersOf(text) !== "" && value.includes(text));
  if (aside.length === 0) return false;
  const told = `shows ${aside.map(quote).join(", ")} beside it and now holds ${quote(shown)}`;
  // Another try would set them aside again.
  if (lettersOf(aside.join("") + shown) !== lettersOf(value)) throw await refusal(entry, told);
  step.notes.push(`The field ${told}.`);
  return true;
}

export async function fillText(entry: Entry): Promise<void> {
  const { field, facts, value } = entry;
  if (!facts.multiline && /[\r\n]/.test(value)) throw await refusal(entry, "holds one line, and the value has several");
  if (facts.maxLength >= 0 && value.length > facts.maxLength)
    throw rejected(
      `${await mention(field)} takes at most ${facts.maxLength} characters, and the value has ${value.length}.`,
    );
  if (facts.value === "" && value === "") return;

  let shown: string | undefined;
  for (const [attempt, method] of methodsFor(entry).entries()) {
    if (attempt > 0) shown = await writeAfresh(entry, value, method);
    else if (field.progress?.isWritten) shown = await outcome(entry, field.progress.settled);
    else shown = await write(entry, value, method);
    if (shown === undefined || holds(entry, shown)) break;
    if (await wasSetAside(entry, shown)) return;
  }
  const mayChangeOnLeaving = shown !== undefined && holds(entry, shown) && facts.hearsLeaving;
  if (mayChangeOnLeaving && (await unlessGone(field.frame.call("commitField")))) {
    shown = await outcome(entry);
    // A tag box or a to-do list takes the text out of the field and shows it.
    if (shown === "" && !facts.concealed && shows(await pageText(field.tab, "plain"), value)) return;
  }
  if (shown !== undefined && !holds(entry, shown))
    throw await undoneError(entry, shown, facts.value, await putBack(entry));
  noteShown(entry, shown);
}
