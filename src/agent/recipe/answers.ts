import type { SiteAnswer } from "../../recipes/receipts/answer.ts";
import type { RunContext } from "../context.ts";
import type { PageSeen } from "../trace.ts";
import { answerAfter } from "../verifier/answer.ts";
import { type Source, sourcesOf } from "../verifier/sources.ts";
import { isWork, type Submission, submissionsOf } from "../writes/submissions.ts";

export const workOf = (run: RunContext): Submission[] => submissionsOf(run).filter((each) => isWork(run, each));

/** The site's answer to the step at `at`, up to the next action (if `isLast`, to the end). */
export function answerTo(run: RunContext, at: number, isLast: boolean): SiteAnswer {
  const write = submissionsOf(run).find((each) => each.at === at);
  const next = run.trace.steps.findIndex(({ traits }, index) => index > at && !traits.onlyLooks);
  return answerAfter(run, at, write, isLast || next < 0 ? undefined : next);
}

/** Where evidence is sought, newest first: all since the first write, or else the last page. */
export function closingSources(run: RunContext, sources = sourcesOf(run)): Source[] {
  const { brief, pages, steps } = run.trace;
  const [write] = [...workOf(run), ...(brief?.changes ? submissionsOf(run) : [])];
  const lastAction = steps.findLastIndex(({ traits }) => !traits.onlyLooks);
  const from = write ? write.at + 1 : (pages.at(-1)?.at ?? 0);
  const isClosing = ({ at, kind }: Source): boolean =>
    at >= from || kind === "event" || (kind === "glimpse" && at > lastAction);
  return sources.filter(isClosing).toReversed();
}

export function pagesSinceWrite(run: RunContext): PageSeen[] {
  const write = workOf(run).at(-1);
  return run.trace.pages.filter(({ at }) => !write || at > write.at);
}
