// Each call to a page costs more than the work that it does there, so the usual steps of an action are done in one.
import type { Target } from "../../contract/actions.ts";
import { type Description, describe } from "../find/describe.ts";
import { locate } from "../find/locate.ts";
import type { Aim, Handle, Matches, Purpose, Settled } from "../protocol.ts";
import { aim } from "./aim.ts";
import { enterField, type FieldFacts, fieldFacts, insertText, typedValue } from "./fields.ts";
import { nextTask, settledAlready } from "./settle.ts";

/** What to go on with if the target has just one match. */
export interface Shortcut {
  /** The caller has yet to agree to the action, so the element is described, and no press is guarded and nothing is written. */
  describes: boolean;
  /** For a plain field: the text to put in. */
  text?: string | undefined;
  glimpses: boolean;
}

/** As much of a `Shortcut` as was done. */
export interface Progress {
  facts?: FieldFacts;
  aim?: Aim;
  description?: Description;
  isWritten?: true;
  /** Set if the writing set nothing off. */
  settled?: Settled;
}

/** Whether a field needs no keys, no splitting of the text, and no error. */
function takesAsItIs(facts: FieldFacts, text: string): boolean {
  const isPlain = facts.keys === "none" && !facts.multiline && !facts.partOf;
  const isShortEnough = facts.maxLength < 0 || text.length <= facts.maxLength;
  return isPlain && isShortEnough && /^[^\r\n]+$/.test(text);
}

function prepare(handle: Handle, purpose: Purpose, guarded: boolean, name: string | undefined): Progress {
  if (purpose === "click") return { aim: aim(handle, purpose, guarded, name) };
  const facts = fieldFacts(handle);
  return facts.kind === "text" && !facts.readOnly ? { facts, aim: enterField(handle, false) } : { facts };
}

async function write(handle: Handle, text: string, glimpses: boolean): Promise<Progress> {
  // The page answers the focus first, as it would for a person.
  await nextTask();
  insertText(handle, text);
  const settled = await settledAlready(glimpses);
  return { isWritten: true, ...(settled && { settled: { ...settled, typed: typedValue() } }) };
}

export async function approach(target: Target, purpose: Purpose, shortcut?: Shortcut): Promise<Matches & Progress> {
  const matches = locate(target, purpose);
  const [only, rival] = matches.handles;
  if (!shortcut || only === undefined || rival !== undefined || matches.isProse) return matches;
  const { describes, text, glimpses } = shortcut;
  const prepared = { ...matches, ...prepare(only, purpose, !describes, target.name) };
  if (prepared.aim?.state !== "ready") return prepared;
  if (describes) return { ...prepared, description: describe(only, purpose) };
  const isWritable = text !== undefined && prepared.facts && takesAsItIs(prepared.facts, text);
  return isWritable ? { ...prepared, ...(await write(only, text, glimpses)) } : prepared;
}
