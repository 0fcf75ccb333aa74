import { FIELD_ACTIONS } from "../../contract/actions.ts";
import type { Draft, SeenStep } from "./lesson.ts";

function isSameControl(a: SeenStep, b: SeenStep): boolean {
  const identity = ({ action, outcome: { target } }: SeenStep): unknown => [
    action.type,
    action.key,
    target && [target.role, target.name, target.field, target.row?.texts, target.locators],
  ];
  return Bun.deepEquals(identity(a), identity(b));
}

/** The page did not take it: nothing was sent, or the form came back with errors. */
function wasRefused({ outcome, before, after }: SeenStep): boolean {
  const isNew = (error: string): boolean => !before?.errors.includes(error);
  const didNothing = outcome.requests.length === 0 && !outcome.navigated && before?.text === after?.text;
  return didNothing || outcome.requests.some(({ status = 0 }) => status >= 400) || (after?.errors.some(isNew) ?? false);
}

function isRefusedTry({ step, seen }: Draft, later: Draft[]): boolean {
  if (!step.submits || !seen || !wasRefused(seen)) return false;
  const next = later.find((draft) => draft.step.submits)?.seen;
  const isEnter = [seen, next].some((each) => each?.action.type === "press");
  return next !== undefined && (isEnter || next.outcome.target?.name === seen.outcome.target?.name);
}

function isSetAgain({ seen }: Draft, later: Draft[]): boolean {
  if (!seen || !FIELD_ACTIONS.has(seen.action.type) || seen.outcome.navigated) return false;
  for (const { step, seen: next } of later) {
    if (next && isSameControl(seen, next)) return true;
    // What comes between may have used the first value, as "Add" does.
    const isUse =
      step.submits || (next && !FIELD_ACTIONS.has(next.action.type) && !/^(?:wait|scroll)$/.test(next.action.type));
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
    isRefusedTry(draft, drafts.slice(at + 1)) ? [draft, ...reopenings(drafts, at)] : [],
  );
  const rest = drafts.filter((draft) => !spare.includes(draft));
  return rest.filter((draft, at) => !isSetAgain(draft, rest.slice(at + 1)));
}
