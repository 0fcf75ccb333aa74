import { onlySends } from "../target-checks.ts";
import { typedBy } from "./bind.ts";
import type { Analysis, Draft } from "./lesson.ts";

const PAGER = /^\W*\d+\W*$|^\W*(?:next|older|newer|more|(?:load|show) more|previous)(?: page)?\W*$|[上下]一页|更多/i;

const typeOf = ({ step }: Draft): string => step.action?.type ?? step.judged?.type ?? "";
const followsVar = ({ step }: Draft): boolean =>
  step.checkedIf !== undefined || JSON.stringify(step.action ?? {}).includes("{{");

/** Whether a step turns a page or goes back. How often that is needed depends on the data. */
function isPaging({ seen }: Draft, previous: Draft | undefined): boolean {
  const sendsEntries = previous?.seen?.outcome.target?.form !== undefined;
  const pages = seen?.action.type === "click" && PAGER.test(seen.outcome.target?.name ?? "") && !sendsEntries;
  return pages || seen?.action.type === "back";
}

/** A control or an option that the model picked with nothing in the task or the vars to go by. */
function isOwnPick({ wording }: Analysis, draft: Draft): boolean {
  const { seen } = draft;
  if (!seen || followsVar(draft) || !/^(?:click|check|select|download|drag)$/.test(typeOf(draft))) return false;
  const name = typedBy(seen) ?? seen.outcome.target?.name ?? "";
  return !wording.names(name) && !onlySends(name) && !/^(?:log|sign) ?in$/i.test(name);
}

/** The first step from which only a model can go on, and why. */
export function findHandover(analysis: Analysis, drafts: Draft[]): { at: number; why: string } | undefined {
  const { quantifies, branches, compares, selects } = analysis.wording;
  const isMany = (quantifies && !analysis.list) || (analysis.count ?? 0) > 1;
  const firstChoice = drafts.findIndex(({ step }) => step.judged?.inRow || step.judged?.type === "goto");
  const hasModelStep = drafts.some(({ step }) => step.judged);
  const hasWritten = drafts.some(({ seen }) => seen?.writes);
  // The task compares, and yet no step or rule shows where the model did so.
  const hidesComparison = compares && !analysis.picked && !hasModelStep && hasWritten;
  // "For each row, register {{name}}" speaks of a job's items: one run still sends one form.
  const sendsOneRecord =
    !(analysis.brief && quantifies) &&
    drafts.filter(({ seen }) => seen?.writes).length === 1 &&
    drafts.some((draft) => typeOf(draft) === "fill" && followsVar(draft));

  /** Whether the step may be one of a series whose length the page decides. */
  function mayRepeat({ step, seen }: Draft, at: number): boolean {
    const writesFromHere = drafts.slice(at).some((each) => each.seen?.writes);
    const startsRepeat = analysis.brief && quantifies && seen?.traits.enters && writesFromHere;
    const isSignIn = seen?.before?.asksPassword;
    return Boolean((startsRepeat && !isSignIn) || step.judged || (seen?.writes && !sendsOneRecord));
  }

  for (const [at, draft] of drafts.entries()) {
    const { step, seen } = draft;
    if (step.steps) continue;
    const isOneOfMany =
      seen?.outcome.target?.row ||
      (/^(?:check|download|drag)$/.test(typeOf(draft)) && !followsVar(draft) && !sendsOneRecord);
    const isOpen = step.judged || isOwnPick(analysis, draft) || seen?.writes;
    if (seen?.traits.untraceable) return { at, why: `What follows from ${typeOf(draft)} cannot be replayed.` };
    if (isMany && (isOneOfMany || mayRepeat(draft, at)))
      return { at, why: "How many steps the task takes depends on the page." };
    if (branches && !analysis.picked && (isOpen || isOneOfMany))
      return { at, why: "The task has a condition or a relative date." };
    if (hidesComparison && isOpen) return { at, why: "The task asks for a comparison." };
    if ((firstChoice >= 0 || selects) && isPaging(draft, drafts[at - 1])) {
      return {
        at: firstChoice >= 0 ? Math.min(at, firstChoice) : at,
        why: "The model looked through several pages to choose.",
      };
    }
  }
  return undefined;
}
