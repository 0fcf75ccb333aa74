import type { ActionOf, Target } from "../../contract/actions.ts";
import type { FieldFacts } from "../../page/act/fields.ts";
import type { Aim } from "../../page/protocol.ts";
import { graphemes, insertText, pressKey, typeCharacter } from "../input/keyboard.ts";
import { unlessGone } from "../tabs/frame.ts";
import { pageText, shows } from "../view/page-text.ts";
import { guardSecret, hasSecret } from "./keys.ts";
import { throughFrames } from "./pointer.ts";
import { beginInFrames, settle } from "./settle.ts";
import { type Located, quote, rejected, type Step } from "./step.ts";
import { mention } from "./target-errors.ts";
import { READY, reach, readBack } from "./targeting.ts";
import { forPicker, holdsValue } from "./values.ts";

const FIELDS =
  "input:not([type=hidden],[type=checkbox],[type=radio],[type=button],[type=submit]),textarea,[contenteditable=true]";
/** Longer text is pasted even into a field that listens for keys. */
const MAX_TYPED = 300;
const MAX_SLIDER_STEPS = 1000;

export async function enterField(step: Step, { tab, frame, handle }: Located): Promise<Aim> {
  guardSecret(step, frame);
  beginInFrames(tab, frame);
  return throughFrames(frame, await frame.call("enterField", handle, hasSecret(step)), false);
}

/** Replaces the selection in the focused field. Keys are slower than inserting, so they are used where a page listens. */
export async function writeText(
  step: Step,
  field: Located,
  value: string,
  keys: FieldFacts["keys"] | "slowly",
): Promise<void> {
  const { tab, frame } = field;
  if (value === "") return void (await pressKey(tab, "Backspace"));
  // Keys go wherever the focus is, and another frame could take it; this cannot leave the field's own document.
  if (hasSecret(step) && keys === "none") return frame.call("insertText", field.handle, value);
  const characters = keys === "none" ? [] : graphemes(value);
  const typed = keys === "above" || characters.length > MAX_TYPED ? characters.slice(-1) : characters;
  const pasted = keys === "none" ? value : characters.slice(0, characters.length - typed.length).join("");
  if (pasted) await (hasSecret(step) ? frame.call("insertText", field.handle, pasted) : insertText(tab, pasted));
  for (const character of typed) {
    step.signal?.throwIfAborted();
    if (hasSecret(step) && !(await frame.call("holdsFocus"))) return;
    // Enter could send a form, and Tab would leave the field.
    await (/[\n\t]/.test(character) ? insertText(tab, character) : typeCharacter(tab, character));
    if (keys === "slowly") await frame.call("settle", 30);
  }
}

async function refusal(field: Located, facts: FieldFacts, why: string): Promise<Error> {
  return rejected(`${await mention(field)} ${facts.concealed ? "did not keep the value" : why}.`);
}

/** A code that is spread over one box for each character. */
async function fillBoxes(step: Step, field: Located, value: string): Promise<boolean> {
  await field.frame.call("watchTyping");
  await writeText(step, field, value, "slowly");
  const values = await unlessGone(field.frame.call("typedValues", hasSecret(step)));
  await settle(step, field.frame);
  return !values || values.join("") === value;
}

async function fillText(step: Step, field: Located, facts: FieldFacts, value: string, target: Target): Promise<void> {
  const { frame, handle } = field;
  if (!facts.multiline && /[\r\n]/.test(value))
    throw await refusal(field, facts, "holds one line, and the value has several");
  if (facts.maxLength >= 0 && value.length > facts.maxLength) {
    if (
      facts.maxLength === 1 &&
      (await frame.call("boxesFrom", handle)) >= value.length &&
      (await fillBoxes(step, field, value))
    )
      return;
    throw rejected(
      `${await mention(field)} takes at most ${facts.maxLength} characters, and the value has ${value.length}.`,
    );
  }
  if (facts.value === "" && value === "") return;
  /** What the field shows once the page has had its say; undefined if the page has moved on. */
  const outcome = async (): Promise<string | undefined> => {
    const { typed, isFinal } = (await settle(step, frame)) ?? {};
    return (isFinal ? typed : undefined) ?? (await readBack(field, target, "fill"))?.value;
  };
  const holds = (shown: string | undefined): boolean =>
    shown === undefined || holdsValue(shown, value, facts.type === "password");

  let shown: string | undefined;
  const ways = [facts.keys, ...(facts.kind === "editor" ? (["paste"] as const) : []), "slowly"] as const;
  for (const way of ways) {
    if (way !== facts.keys) await enterField(step, field).then(() => writeText(step, field, "", "none"));
    if (way === "none" && !facts.multiline && value !== "") {
      // Calls to a page arrive in order, which input does not, so the wait can set out with the text.
      [, shown] = await Promise.all([unlessGone(frame.call("insertText", handle, value)), outcome()]);
    } else {
      await unlessGone(way === "paste" ? frame.call("paste", handle, value) : writeText(step, field, value, way));
      shown = await outcome();
    }
    if (holds(shown)) break;
  }
  if (shown !== undefined && holds(shown) && facts.hearsLeaving && (await unlessGone(frame.call("commitField")))) {
    shown = await outcome();
    // A tag box or a to-do list takes the text out of the field and shows it.
    if (shown === "" && !facts.concealed && shows(await pageText(field.tab, "plain"), value)) return;
  }
  if (shown !== undefined && !holds(shown)) {
    // Part of a value must not be left where a later click would send it.
    if ((await enterField(step, field)).state === "ready")
      await writeText(step, field, facts.value, "none").then(outcome);
    throw await refusal(
      field,
      facts,
      hasSecret(step)
        ? "did not keep the value"
        : `turned ${quote(value)} into ${quote(shown)}, so its old value was put back`,
    );
  }
  if (!facts.concealed) step.shown = shown;
  if (shown !== undefined && shown !== value && !facts.concealed && !hasSecret(step) && !facts.multiline)
    step.notes.push(`The field shows it as ${quote(shown)}.`);
}

async function fillPicker(step: Step, field: Located, facts: FieldFacts, value: string): Promise<void> {
  const { taken, complaint } = await field.frame.call("assignValue", field.handle, forPicker(facts.type, value));
  if (complaint) throw await refusal(field, facts, `does not take ${quote(value)}: ${complaint}`);
  await settle(step, field.frame);
  const shown = (await unlessGone(field.frame.call("fieldFacts", field.handle)))?.value ?? taken;
  if (shown !== taken) throw await refusal(field, facts, `turned ${quote(value)} into ${quote(shown)}`);
  step.shown = shown;
}

/** A custom slider is walked with the arrow keys. */
async function fillSlider(step: Step, field: Located, facts: FieldFacts, value: string): Promise<void> {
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
  if (end !== goal) await walkTo(start, end);
  await settle(step, field.frame);
  if (end !== goal) throw await refusal(field, facts, `cannot be set to ${quote(value)}; it stops at ${end}`);
}

/** False if the target turns out to be a dropdown, which is left untouched. */
export async function fill(step: Step, { target, value }: ActionOf<"fill">): Promise<boolean> {
  const seen: { facts?: FieldFacts } = {};
  const field = await reach(step, target, {
    purpose: "fill",
    eager: !hasSecret(step),
    async refine(found) {
      seen.facts = found.early?.facts ?? (await found.frame.call("fieldFacts", found.handle));
      if (!["other", "choice", "file"].includes(seen.facts.kind)) return found;
      const handle =
        target.ref && seen.facts.kind === "other"
          ? await found.frame.call("controlWithin", found.handle, FIELDS, 0)
          : null;
      if (handle === null) return null;
      seen.facts = await found.frame.call("fieldFacts", handle);
      return { ...found, handle };
    },
    prepare: async (found) => (seen.facts?.kind === "select" ? READY : enterField(step, found)),
  });
  const { facts } = seen;
  if (!facts || facts.kind === "select") return false;
  await (facts.kind === "picker" ? fillPicker : facts.kind === "slider" ? fillSlider : fillText)(
    step,
    field,
    facts,
    value,
    target,
  );
  return true;
}
