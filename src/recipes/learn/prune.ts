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

/** Whether a submit failed: it did nothing, was refused, or brought a new complaint. */
function wasRefused({ outcome, before, after, fate }: SeenStep): boolean {
  const complaintsOn = (page: SeenStep["before"]): string[] => [...(page?.invalid ?? []), ...(page?.complaints ?? [])];
  const hasComplained = complaintsOn(after).some((text) => !complaintsOn(before).includes(text));
  const isAsBefore = before?.text === after?.text && Bun.deepEquals(before?.fields, after?.fields);
  const didNothing = fate === undefined && !outcome.navigated && isAsBefore;
  return didNothing || fate === "refused" || hasComplained;
}

/** Whether the second submit sent the same form with all the first one's values. */
function isSuperseded(first: SeenStep, second: SeenStep): boolean {
  const [then = [], now = []] = [first.before?.fields, second.before?.fields];
  const filled = then.filter(({ value }) => value !== "");
  const isKept = (field: (typeof then)[number]): boolean => now.some((each) => Bun.deepEquals(each, field));
  return first.writes && first.from === second.from && filled.length > 0 && filled.every(isKept);
}

/** Whether the same form was sent twice, and only the second answer proved the task. */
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

/** Whether a later step overwrites this step's field before anything uses the value. */
function isSetAgain({ seen }: Draft, later: Draft[]): boolean {
  if (!seen || !setsField(seen) || seen.outcome.navigated) return false;
  // Choices in a multi-select add up, so a later one does not overwrite this one.
  const addsUp = seen.action.type === "select" && seen.outcome.addsChoice === true;
  for (const { step, seen: next } of later) {
    const isOtherChoice = addsUp && stringsIn(next?.action.option).flatMap(namesIn).length > 0;
    if (next && isSameControl(seen, next)) return !isOtherChoice;
    // What comes between may have used the first value, as "Add" does.
    const isUse = step.submits || (next && !setsField(next) && !next.traits.onlyLooks);
    if (isUse || next?.outcome.navigated) return false;
  }
  return false;
}

/** The clicks that reopened a form's sections after a refused submit had closed them. */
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
