import { namesIn } from "../../base/templates.ts";
import { forPicker } from "../../browser/actions/values.ts";
import { same } from "../../text/normalize.ts";
import { formatOf } from "../formats.ts";
import { affinity, asAnswer, truthOf } from "../words.ts";
import { slotsOf, withSlots } from "./generalize.ts";
import { isTick, roleOf, type SeenStep, type Study, tickedBy } from "./lesson.ts";

/** A value this short equals another too easily. */
const SHORT_VALUE = 3;

/** Something that the model spelled out, and the vars that it may have come from. */
interface Entry {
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

const picks = (value: string, label: string): boolean => same(value, label) || same(asAnswer(value), label);

/** Whether a value is one of the parts that marks set off in a label, as NOK is in "NOK - Norwegian Krone". */
export const isPartOf = (value: string, label: string): boolean =>
  value.trim().length > 1 && label.split(/ [-–—|/] |[(),:]/).some((part) => same(part, value));

function entriesOf(seen: SeenStep, { vars }: Study): Entry[] {
  const { name = "", field, group, inputType, locators = [], row } = seen.outcome.target ?? {};
  const context = [field, group, ...locators.map(({ near }) => near)];
  const entry = (
    kind: Entry["kind"],
    text: string,
    labels: (string | undefined)[],
    fits: (value: string) => boolean,
  ): Entry => ({
    seen,
    kind,
    text,
    label: labels.join(" "),
    candidates: [...vars].flatMap(([each, value]) => (fits(value) ? [each] : [])),
  });
  const typed = typedBy(seen);
  if (typed !== undefined) {
    const isChoice = seen.action.type === "select" || roleOf(seen) === "select";
    const fits = (value: string): boolean =>
      isChoice
        ? picks(value, typed) || isPartOf(value, typed)
        : value.trim() === typed.trim() || asPicked(inputType, value) === typed || formatOf(value, typed) !== undefined;
    return [entry("typed", typed, [name, ...context], fits)];
  }
  const ticked = isTick(seen) ? tickedBy(seen) : undefined;
  const isPick = ["click", "check", "download"].includes(seen.action.type) && name !== "" && !row;
  return [
    ...(isPick ? [entry("chosen", name, context, (value) => picks(value, name))] : []),
    ...(ticked === undefined ? [] : [entry("ticked", "", [name, ...context], (value) => truthOf(value) === ticked)]),
  ];
}

export function suits({ wording }: Study, name: string, label: string): number {
  return Math.max(affinity(name, label), affinity(wording.leadsTo(name), label) * 0.9);
}

function bestOf(study: Study, { label }: Entry, names: string[]): { name: string; score: number } | undefined {
  const [best, next] = names
    .map((name) => ({ name, score: suits(study, name, label) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score > (next?.score ?? 0) ? best : undefined;
}

function firstAmongEquals({ assumes }: Study, [first, ...others]: string[]): string | undefined {
  for (const other of others) assumes[other] = `{{${first}}}`;
  return first;
}

/** A var that one field has taken may serve again: typed twice, or typed and then picked from what came up. */
function usedAgain(study: Study, entry: Entry): string | undefined {
  const { seen, kind, text, candidates } = entry;
  const best = bestOf(study, entry, candidates);
  if (study.wording.names(text) && !best) return undefined;
  if (kind === "typed")
    return best?.name ?? (text.length > SHORT_VALUE ? firstAmongEquals(study, candidates) : undefined);
  const typing = study.steps
    .slice(0, study.steps.indexOf(seen))
    .find((step) => step.action.type === "fill" || step.action.type === "type");
  const cameUp = typing && !typing.before?.text.includes(text) && !/^(?:button|radio|checkbox)$/.test(roleOf(seen));
  return cameUp ? firstAmongEquals(study, candidates) : undefined;
}

/** For an entry whose label names no var. */
function byElimination(study: Study, entry: Entry, rivals: Entry[]): string | undefined {
  const open = entry.candidates.filter((name) => !study.claimed.has(name));
  const [only] = open;
  if (entry.kind === "ticked") return undefined;
  if (only === undefined) return usedAgain(study, entry);
  const isYesOrNo =
    truthOf(entry.text) !== undefined && (entry.kind === "chosen" || entry.seen.action.type === "select");
  // A "no" may have been meant for a box that the model then left alone.
  if (isYesOrNo && entry.seen.before?.fields.some(({ name }) => suits(study, only, name) > 0)) return undefined;
  const isContested = rivals.some(({ candidates }) => candidates.includes(only));
  if (entry.text === "") return open.length === 1 && !isContested ? only : undefined;
  if (study.wording.names(entry.text) && (isContested || !study.task.includes(`{{${only}}}`))) {
    // The task holds the same text, so nothing tells which of the two was meant.
    for (const name of isContested ? open : []) study.assumes[name] = entry.text;
    return undefined;
  }
  if (open.length === 1) study.claimed.add(only);
  return firstAmongEquals(study, open);
}

export type Bindings = Record<Entry["kind"], Map<SeenStep, string>>;

/** Finds the var behind each value that the model spelled out. Labels tell equal values apart; nothing is guessed. */
export function bindVars(study: Study): Bindings {
  const bindings: Bindings = { typed: new Map(), chosen: new Map(), ticked: new Map() };
  const spelled = study.steps.flatMap((seen) => typedBy(seen) ?? []);
  const entries = study.steps
    .flatMap((seen) => entriesOf(seen, study))
    .filter(({ candidates }) => candidates.length > 0);
  const left = new Set(entries);
  for (;;) {
    const offers = [...left].flatMap((entry) => {
      const best = bestOf(
        study,
        entry,
        entry.candidates.filter((name) => !study.claimed.has(name)),
      );
      return best ? [{ entry, ...best }] : [];
    });
    const [top] = offers.sort((a, b) => b.score - a.score);
    if (!top) break;
    bindings[top.entry.kind].set(top.entry.seen, top.name);
    study.claimed.add(top.name);
    left.delete(top.entry);
  }
  const joined = spelled.filter((text) => !entries.some((entry) => entry.text === text));
  for (const name of joined.flatMap((text) => namesIn(withSlots(text, slotsOf(study.vars))))) study.claimed.add(name);
  const typedFirst = [...left].sort((a, b) => Number(b.kind === "typed") - Number(a.kind === "typed"));
  for (const entry of typedFirst) {
    const rivals = typedFirst.filter((other) => other !== entry && other.kind === entry.kind);
    const name = byElimination(study, entry, rivals);
    if (name !== undefined) bindings[entry.kind].set(entry.seen, name);
  }
  return bindings;
}
