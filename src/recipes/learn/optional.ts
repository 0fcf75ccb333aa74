import type { PlainStep } from "../../contract/recipes.ts";
import type { Draft } from "./lesson.ts";

/** Whether a step only closes a dialog that came with its page. */
function dismissesDialog({ step, seen }: Draft, previous: Draft | undefined): boolean {
  const cameWithPage = !previous || previous.seen?.outcome.navigated === true;
  const isPlainClick = step.action?.type === "click" && !JSON.stringify(step.action).includes("{{");
  return cameWithPage && isPlainClick && seen?.outcome.target?.inDialog === true && !seen.outcome.navigated;
}

/** Marks as optional the steps that close a welcome dialog, and those at the `chosen` indexes. */
function withDialogsOptional(drafts: Draft[], chosen: number[]): Draft[] {
  // Closing a dialog may itself send a write. It is optional only if the real write follows.
  const isBeforeWork = (at: number): boolean =>
    drafts.slice(at + 1).some(({ step }) => step.receipts !== undefined || !drafts[at]?.step.receipts);
  return drafts.map((draft, at) =>
    chosen.includes(draft.seen?.at ?? -1) || (isBeforeWork(at) && dismissesDialog(draft, drafts[at - 1]))
      ? { ...draft, step: { ...draft.step, optional: true } }
      : draft,
  );
}

/** Groups the steps of a sign-in as one optional step, unless signing in is the whole task. */
function withSignInOptional(marked: Draft[]): Draft[] {
  const first = marked.findIndex(({ seen }) => seen?.signsIn);
  const isSignIn = (at: number): boolean => Boolean(marked[at]?.seen?.signsIn || marked[at]?.seen?.traits.enters);
  let [start, end] = [first, first];
  while (start > 0 && marked[start - 1]?.seen?.traits.enters) start--;
  // A one-time code follows as a second form.
  for (let at = first; first >= 0 && isSignIn(at); at++) if (marked[at]?.seen?.signsIn) end = at;
  const group = marked.slice(start, end + 1).map(({ step }) => step);
  const isWholeTask = end === marked.length - 1 && marked[end]?.step.receipts !== undefined;
  if (first < 0 || isWholeTask || group.some((step) => !step.action || step.steps)) return marked;
  const steps = group.map(
    ({ optional: _, ...step }): PlainStep => ({ ...step, expect: step.expect && { ...step.expect, path: undefined } }),
  );
  return [
    ...marked.slice(0, start),
    { step: { optional: true, steps }, seen: marked[end]?.seen },
    ...marked.slice(end + 1),
  ];
}

/** Marks the steps that a replay takes only if their control is there. */
export function withOptionalSteps(drafts: Draft[], chosen: number[] = []): Draft[] {
  return withSignInOptional(withDialogsOptional(drafts, chosen));
}
