// Which of the entered values are vars: as the person gave them, or as the fields' labels suggest.
import { holdsValue } from "../browser/actions/values.ts";
import { formatOf } from "../recipes/formats.ts";
import { affinity, truthOf } from "../recipes/words.ts";
import { same } from "../text/normalize.ts";
import { holdsName } from "../text/phrases.ts";
import { type Entry, entriesOf } from "./entries.ts";
import { nameFor, takeName } from "./names.ts";
import type { Edits } from "./secrets.ts";
import type { Shown } from "./shown.ts";

/** A value this short equals another too easily. */
export const SHORT_VALUE = 3;

export interface Bound extends Entry {
  /** The var that is its whole value. */
  name?: string;
}

export interface Binding {
  vars: Map<string, string>;
  entries: Bound[];
  /** The keys of the marks in the result. */
  keys: Map<Shown, string>;
}

interface Parts {
  signIn: Shown[];
  steps: Shown[];
  secrets: Map<Shown, string>;
  edits: Edits;
}

/** The values that were pointed at or copied before a step, and so may come from a page. */
export function takenBefore(steps: Shown[], step: Shown): string[] {
  const earlier = steps.slice(0, steps.indexOf(step) + 1);
  return earlier.flatMap(({ mark, copied = [] }) => [...(mark?.kind === "value" ? [mark.text] : []), ...copied]);
}

function keysOf({ steps, edits }: Parts): Map<Shown, string> {
  const taken = new Set<string>();
  const marks = steps.filter(({ mark }) => mark && mark.kind !== "proof");
  const nameOf = ({ id, mark }: Shown): string =>
    edits.get(id)?.var ?? nameFor(mark?.label ?? "", mark?.kind === "list" ? "rows" : "value");
  return new Map(marks.map((step) => [step, takeName(taken, nameOf(step))]));
}

const entriesIn = ({ signIn, steps, secrets }: Parts): Bound[] =>
  [...signIn, ...steps].flatMap((step) =>
    entriesOf(step).filter(({ kind }) => kind === "answer" || !secrets.has(step)),
  );

/** The vars that answer which row is meant. */
function rowVars({ steps, edits }: Parts): [string, string][] {
  return steps.flatMap(({ id, mark }): [string, string][] => {
    const { var: name, row } = edits.get(id) ?? {};
    return name && row && !mark ? [[name, row]] : [];
  });
}

/** A name that is given with `row` is the row's, and not that of the step's value. */
function editedName({ edits }: Parts, { step }: Entry): string | null | undefined {
  const edit = edits.get(step.id);
  return edit?.row === undefined ? edit?.var : undefined;
}

export function propose(parts: Parts): Binding {
  const vars = new Map(rowVars(parts));
  const entries = entriesIn(parts);
  const chosen = entries.flatMap((entry) => editedName(parts, entry) ?? []);
  const taken = new Set([...parts.secrets.values(), ...vars.keys(), ...chosen, "today"]);
  for (const entry of entries) {
    const { step, value, label, kind } = entry;
    const edited = editedName(parts, entry);
    const isRead = kind === "text" && takenBefore(parts.steps, step).some((text) => holdsName(value, text));
    const isFixed = parts.signIn.includes(step) || value.trim() === "" || isRead;
    if (edited === null || (edited === undefined && isFixed)) continue;
    // What is typed twice, as into a search and then a form, is one var.
    const isRepeat = kind === "text" && value.length > SHORT_VALUE && isTypedTwice(entries, entry);
    const twin = isRepeat ? [...vars.keys()].find((name) => vars.get(name) === value) : undefined;
    const isFree = edited !== undefined && (vars.get(edited) ?? value) === value;
    entry.name = isFree ? edited : (twin ?? takeName(taken, edited ?? nameFor(label, "value")));
    vars.set(entry.name, value);
  }
  return { vars, entries, keys: keysOf(parts) };
}

/** Two fields of one form may be equal by chance, as a start and an end date are. */
function isTypedTwice(entries: Entry[], entry: Entry): boolean {
  const first = entries.find(({ value }) => value === entry.value);
  if (!first) return false;
  const isOnAnotherPage = first.step.from !== entry.step.from;
  const isConfirmation = affinity(first.label, entry.label) > 0.8 && !/^[\d\W]+$/.test(entry.value);
  return isOnAnotherPage || isConfirmation;
}

/** How well a var's value gives an entry. 0 if it does not. */
function fitOf({ kind, text, value, spellings }: Entry, given: string): number {
  if (given.trim() === "") return 0;
  if (kind === "tick") return truthOf(given) === truthOf(text) ? 1 : 0;
  if (given.trim() === text.trim() || given.replaceAll("\r\n", "\n") === text) return 3;
  if (kind === "text" && formatOf(given, text)) return 3;
  if (kind === "text") return given === value || [text, ...spellings].some((shown) => isMasked(shown, given)) ? 2 : 0;
  if (kind !== "option" && kind !== "radio") return 0;
  const isAnswer = truthOf(given) !== undefined && /^(?:yes|no)$/i.test(text) && truthOf(given) === truthOf(text);
  if (same(given, text) || isAnswer) return 3;
  if (kind === "radio") return 0;
  // An option's hidden value is often a small number, which says nothing.
  const isSpelling = !/^\d{1,3}$/.test(given) && spellings.some((each) => same(each, given));
  return isSpelling ? 2 : given.length > 1 && holdsName(text, given) ? 0.5 : 0;
}

/** Whether a field would show this for that value, as "(555) 010-0199" for "5550100199". */
const isMasked = (shown: string, given: string): boolean => /\d/.test(given) && holdsValue(shown, given);

export function bindGiven(parts: Parts, all: Map<string, string>): Binding {
  const secretNames = new Set(parts.secrets.values());
  const vars = new Map([...[...all].filter(([name]) => !secretNames.has(name)), ...rowVars(parts)]);
  const entries = entriesIn(parts);
  const offers = entries.flatMap((entry) =>
    [...vars].flatMap(([name, value]) => {
      const edited = editedName(parts, entry);
      const fit = edited === null ? 0 : fitOf(entry, value);
      const suits = edited === name ? 10 : affinity(name, `${entry.label} ${entry.step.deed?.target?.field ?? ""}`);
      return fit > 0 ? [{ entry, name, value, fit, suits }] : [];
    }),
  );
  // Each var goes to the entry that it suits best. Among equals, the order of the vars and of the fields decides.
  const claimed = new Set<string>();
  for (const { entry, name, suits } of offers.toSorted((a, b) => b.fit - a.fit || b.suits - a.suits)) {
    const rivals = offers.filter((other) => other.name === name || other.entry === entry);
    const isGuess =
      suits === 0 && (entry.kind === "tick" ? rivals.length > 1 || !isYesOrNo(vars.get(name)) : isTied(rivals, entry));
    if (entry.name !== undefined || claimed.has(name) || isGuess) continue;
    entry.name = name;
    claimed.add(name);
  }
  for (const { entry, name, value, fit } of offers) {
    const isOnlyOne = offers.filter((other) => other.entry === entry).length === 1;
    if (isOnlyOne && fit >= 2 && value.length > SHORT_VALUE) entry.name ??= name;
  }
  return { vars, entries, keys: keysOf(parts) };
}

const isYesOrNo = (value = ""): boolean => !/^\d$/.test(value.trim());

/** Two vars that are still free have this entry's value, and no label tells which is meant. */
function isTied(offers: { entry: Bound; name: string; fit: number }[], entry: Entry): boolean {
  return offers.filter((offer) => offer.entry === entry && offer.fit >= 2 && !offer.entry.name).length > 1;
}
