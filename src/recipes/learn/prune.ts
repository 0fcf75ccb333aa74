import { namesIn, stringsIn } from "../../base/templates.ts";
import type { Draft, SeenStep } from "./lesson.ts";

const setsField = (seen: SeenStep | undefined): boolean => seen?.traits.enters === "field";

function isSameControl(a: SeenStep, b: SeenStep): boolean {
  const identity = ({ action, outcome: { target } }: SeenStep): unknown => [
    action.type,
    action.key,
    target && [target.role, target.name, target.field, target.row?.texts, target.locators],
  ];
  return Bun.deepEquals(identity(a), identity(b));
}

/** The page did not take it: nothing was sent, the site refused it, or the form came back with a complaint. */
function wasRefused({ outcome, before, after, fate }: SeenStep): boolean {
  const complaintsOn = (page: SeenStep["before"]): string[] => [...(page?.invalid ?? []), ...(page?.complaints ?? [])];
  const hasComplained = complaintsOn(after).some((text) => !complaintsOn(before).includes(text));
  const isAsBefore = before?.text === after?.text && Bun.deepEquals(before?.fields, after?.fields);
  const didNothing = fate === undefined && !outcome.navigated && isAsBefore;
  return didNothing || fate === "refused" || hasComplained;
}

/** Whether the second try sent the same form with all that the first had, so that it can do for both. */
function isSuperseded(first: SeenStep, second: SeenStep): boolean {
  const [then = [], now = []] = [first.before?.fields, second.before?.fields];
  const filled = then.filter(({ value }) => value !== "");
  const isKept = (field: (typeof then)[number]): boolean => now.some((each) => Bun.deepEquals(each, field));
  return first.writes && first.from === second.from && filled.length > 0 && filled.every(isKept);
}

/** The same form went twice, and only the second time did the site say what proves the task. */
function wasNotProven(first: SeenStep, second: SeenStep): boolean {
  const fieldsOf = ({ before }: SeenStep): string[] => before?.fields.map(({ name }) => name) ?? [];
  const isSameForm = fieldsOf(first).length > 0 && Bun.deepEquals(fieldsOf(first), fieldsOf(second));
  return first.writes && isSameForm && second.showsProof && !first.showsProof;
}

function isFalseStart({ step, seen }: Draft, later: Draft[]): boolean {
  const next = later.find((draft) => draft.step.submits)?.seen;
  if (!step.submits || !seen || !next) return false;
  const isEnter = [seen, next].some((each) => each.action.type === "press");
  const isSameButton = next.outcome.target?.name === seen.outcome.target?.name;
  if (wasRefused(seen)) return isEnter || isSameButton;
  const between = later.slice(
    0,
    later.findIndex((draft) => draft.seen === next),
  );
  const onlyFields = between.every((draft) => setsField(draft.seen) || draft.seen?.traits.onlyLooks);
  return isSameButton && onlyFields && (isSuperseded(seen, next) || wasNotProven(seen, next));
}

function isSetAgain({ seen }: Draft, later: Draft[]): boolean {
  if (!seen || !setsField(seen) || seen.outcome.navigated) return false;
  // A list that adds each choice to others is used once for each.
  const addsUp = seen.action.type === "select" && seen.outcome.addsChoice === true;
  for (const { step, seen: next } of later) {
    const isOtherChoice = addsUp && !Bun.deepEquals(stringsIn(next?.action.option).flatMap(namesIn), []);
    if (next && isSameControl(seen, next)) return !isOtherChoice;
    // What comes between may have used the first value, as "Add" does.
    const isUse = step.submits || (next && !setsField(next) && !next.traits.onlyLooks);
    if (isUse || next?.outcome.navigated) return false;
  }
  return false;
}

/** A form that came back has closed its sections, and the model opened them again. Once is enough. */
function reopenings(drafts: Draft[], refused: number): Draft[] {
  const opened = drafts.slice(0, refused).filter(({ step, seen }) => seen?.action.type === "click" && !step.submits);
  const later = drafts.slice(refused + 1);
  const retry = later.slice(
    0,
    later.findIndex(({ step }) => step.submits),
  );
  return retry.filter(({ seen }) => seen && opened.some((each) => each.seen && isSameControl(each.seen, seen)));
}

/** Leaves out a run's false starts, so that its recipe sends each form once and whole. */
export function prune(drafts: Draft[]): Draft[] {
  const spare = drafts.flatMap((draft, at) =>
    isFalseStart(draft, drafts.slice(at + 1)) ? [draft, ...reopenings(drafts, at)] : [],
  );
  const rest = drafts.filter((draft) => !spare.includes(draft));
  return rest.filter((draft, at) => !isSetAgain(draft, rest.slice(at + 1)));
}
