import type { PlainStep } from "../../contract/recipes.ts";
import type { Draft } from "./lesson.ts";

/** A dialog that came with its page, and was only put away. */
function dismissesDialog({ step, seen }: Draft, previous: Draft | undefined): boolean {
  const cameWithPage = !previous || previous.seen?.outcome.navigated === true;
  const isPlainClick = step.action?.type === "click" && !JSON.stringify(step.action).includes("{{");
  return cameWithPage && isPlainClick && seen?.outcome.target?.inDialog === true && !seen.outcome.navigated;
}

/** Marks what is done only if it is there: a welcome dialog, and a sign-in on the way to the task. `chosen` are so too. */
export function withOptionalSteps(drafts: Draft[], chosen: number[] = []): Draft[] {
  // A site may be told that its welcome was seen. The task's own write comes later.
  const isBeforeWork = (at: number): boolean =>
    drafts.slice(at + 1).some(({ step }) => step.receipts !== undefined || !drafts[at]?.step.receipts);
  const marked = drafts.map((draft, at) =>
    chosen.includes(draft.seen?.at ?? -1) || (isBeforeWork(at) && dismissesDialog(draft, drafts[at - 1]))
      ? { ...draft, step: { ...draft.step, optional: true } }
      : draft,
  );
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
