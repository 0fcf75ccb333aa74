import { namesIn } from "../../base/templates.ts";
import { forPicker } from "../../browser/actions/values.ts";
import { same } from "../../text/normalize.ts";
import { formatOf } from "../formats.ts";
import { affinity, asAnswer, truthOf } from "../words.ts";
import { slotsOf, withSlots } from "./generalize.ts";
import { type Analysis, isTick, roleOf, type SeenStep, tickedBy } from "./lesson.ts";

/** A value this short equals another too easily. */
const SHORT_VALUE = 3;

/** Something that the model spelled out, and the vars that it may have come from. */
interface SpelledValue {
  seen: SeenStep;
  kind: "typed" | "chosen" | "ticked";
  text: string;
  label: string;
  candidates: string[];
}

/** The text that a step puts into a field. */
export function typedBy({ action }: SeenStep): string | undefined {
  const given =
    action.type === "wait" || action.type === "find"
      ? undefined
      : (action.value ?? action.text ?? action.option ?? action.files);
  const [text, another] = [given].flat();
  return typeof text === "string" && another === undefined ? text : undefined;
}

function asPicked(type: string | undefined, value: string): string {
  try {
    return forPicker(type ?? "", value);
  } catch {
    return value;
  }
}

const namesChoice = (value: string, label: string): boolean => same(value, label) || same(asAnswer(value), label);

/** Whether a value is one of the parts that marks set off in a label, as NOK is in "NOK - Norwegian Krone". */
const isPartOf = (value: string, label: string): boolean =>
  value.trim().length > 1 && label.split(/ [-–—|/] |[(),:]/).some((part) => same(part, value));

function entriesOf(seen: SeenStep, { vars }: Analysis): SpelledValue[] {
  const { name = "", field, group, inputType, locators = [], row } = seen.outcome.target ?? {};
  const context = [field, group, ...locators.map(({ near }) => near)];
  const entry = (
    kind: SpelledValue["kind"],
    text: string,
    labels: (string | undefined)[],
    fits: (value: string) => boolean,
  ): SpelledValue => ({
    seen,
    kind,
    text,
    label: labels.join(" "),
    candidates: [...vars].flatMap(([each, value]) => (fits(value) ? [each] : [])),
  });
  const typed = typedBy(seen);
  if (typed !== undefined) {
    const isChoice = seen.action.type === "select" || roleOf(seen) === "select";
    const fits = (value: string): boolean => {
      if (isChoice) return namesChoice(value, typed) || isPartOf(value, typed);
      const isVerbatim = value.trim() === typed.trim();
      return isVerbatim || asPicked(inputType, value) === typed || formatOf(value, typed) !== undefined;
    };
    return [entry("typed", typed, [name, ...context], fits)];
  }
  const ticked = isTick(seen) ? tickedBy(seen) : undefined;
  const isPick = ["click", "check", "download"].includes(seen.action.type) && name !== "" && !row;
  return [
    ...(isPick ? [entry("chosen", name, context, (value) => namesChoice(value, name))] : []),
    ...(ticked === undefined ? [] : [entry("ticked", "", [name, ...context], (value) => truthOf(value) === ticked)]),
  ];
}

/** How well a label suits a var: by the var's name, or by the words before it in the task. */
export function labelAffinity({ wording }: Analysis, name: string, label: string): number {
  return Math.max(affinity(name, label), affinity(wording.leadsTo(name), label) * 0.9);
}

/** The var that suits an entry's label better than any other does. */
function bestOf(
  analysis: Analysis,
  { label }: SpelledValue,
  names: string[],
): { name: string; score: number } | undefined {
  const [best, next] = names
    .map((name) => ({ name, score: labelAffinity(analysis, name, label) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score > (next?.score ?? 0) ? best : undefined;
}

/** Takes the first of several vars with one value. The recipe then holds only while they agree. */
function firstAmongEquals({ assumes }: Analysis, [first, ...others]: string[]): string | undefined {
  for (const other of others) assumes[other] = `{{${first}}}`;
  return first;
}

/** A var that another field has taken may serve again: typed twice, or picked from suggestions. */
function usedAgain(analysis: Analysis, entry: SpelledValue): string | undefined {
  const { seen, kind, text, candidates } = entry;
  const best = bestOf(analysis, entry, candidates);
  if (analysis.wording.names(text) && !best) return undefined;
  if (kind === "typed") {
    if (best) return best.name;
    return text.length > SHORT_VALUE ? firstAmongEquals(analysis, candidates) : undefined;
  }
  const typing = analysis.steps
    .slice(0, analysis.steps.indexOf(seen))
    .find((step) => step.action.type === "fill" || step.action.type === "type");
  const cameUp = typing && !typing.before?.text.includes(text) && !/^(?:button|radio|checkbox)$/.test(roleOf(seen));
  return cameUp ? firstAmongEquals(analysis, candidates) : undefined;
}

/** The var of an entry whose label suits none: the one that no other entry has claimed. */
function byElimination(analysis: Analysis, entry: SpelledValue, rivals: SpelledValue[]): string | undefined {
  const open = entry.candidates.filter((name) => !analysis.claimed.has(name));
  const [only] = open;
  if (entry.kind === "ticked") return undefined;
  if (only === undefined) return usedAgain(analysis, entry);
  const isYesOrNo =
    truthOf(entry.text) !== undefined && (entry.kind === "chosen" || entry.seen.action.type === "select");
  // A "no" may have been meant for a box that the model then left alone.
  if (isYesOrNo && entry.seen.before?.fields.some(({ name }) => labelAffinity(analysis, only, name) > 0))
    return undefined;
  const isContested = rivals.some(({ candidates }) => candidates.includes(only));
  if (entry.text === "") return open.length === 1 && !isContested ? only : undefined;
  if (analysis.wording.names(entry.text) && (isContested || !analysis.task.includes(`{{${only}}}`))) {
    // The text is also in the task, so the model may have taken it from there and not the var.
    for (const name of isContested ? open : []) analysis.assumes[name] = entry.text;
    return undefined;
  }
  if (open.length === 1) analysis.claimed.add(only);
  return firstAmongEquals(analysis, open);
}

export type Bindings = Record<SpelledValue["kind"], Map<SeenStep, string>>;

/** Binds entries to the vars that their labels suit, best match first. Returns the entries left. */
function bindByLabel(analysis: Analysis, entries: SpelledValue[], bindings: Bindings): SpelledValue[] {
  const left = new Set(entries);
  for (;;) {
    const offers = [...left].flatMap((entry) => {
      const unclaimed = entry.candidates.filter((name) => !analysis.claimed.has(name));
      const best = bestOf(analysis, entry, unclaimed);
      return best ? [{ entry, ...best }] : [];
    });
    const [top] = offers.sort((a, b) => b.score - a.score);
    if (!top) return [...left];
    bindings[top.entry.kind].set(top.entry.seen, top.name);
    analysis.claimed.add(top.name);
    left.delete(top.entry);
  }
}

/** Finds the var behind each value that the model spelled out. Labels tell equal values apart. */
export function bindVars(analysis: Analysis): Bindings {
  const bindings: Bindings = { typed: new Map(), chosen: new Map(), ticked: new Map() };
  const spelled = analysis.steps.flatMap((seen) => typedBy(seen) ?? []);
  const entries = analysis.steps
    .flatMap((seen) => entriesOf(seen, analysis))
    .filter(({ candidates }) => candidates.length > 0);
  const left = bindByLabel(analysis, entries, bindings);

  // A text that equals no var may join several, as "Ana Silva" joins {{first}} and {{last}}.
  const joined = spelled.filter((text) => !entries.some((entry) => entry.text === text));
  for (const name of joined.flatMap((text) => namesIn(withSlots(text, slotsOf(analysis.vars)))))
    analysis.claimed.add(name);

  const typedFirst = left.toSorted((a, b) => Number(b.kind === "typed") - Number(a.kind === "typed"));
  for (const entry of typedFirst) {
    const rivals = typedFirst.filter((other) => other !== entry && other.kind === entry.kind);
    const name = byElimination(analysis, entry, rivals);
    if (name !== undefined) bindings[entry.kind].set(entry.seen, name);
  }
  return bindings;
}
