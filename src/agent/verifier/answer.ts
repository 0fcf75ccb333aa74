import { lastHopOf } from "../../browser/exchanges.ts";
import type { SiteAnswer } from "../../recipes/receipts/answer.ts";
import type { RunContext } from "../context.ts";
import { pageBefore } from "../trace.ts";
import { decidingHopOf } from "../writes/fate.ts";
import { carries } from "../writes/payload.ts";
import type { Submission } from "../writes/submissions.ts";
import { controlLines, passingLines } from "./sources.ts";

/**
 * All that the site did after the step at `at`, up to the step at `until`. A receipt is made from this, and held
 * against it. `write` is what that step sent, if it sent anything.
 */
export function answerAfter(run: RunContext, at: number, write?: Submission, until = Infinity): SiteAnswer {
  const { trace } = run;
  const before = pageBefore(trace, at);
  const after = trace.pages.filter((page) => page.at > at && page.at <= until);
  const linesOf = (page: (typeof after)[number]): string[] => [...page.text.split("\n"), ...controlLines(page)];
  const known = new Set(trace.pages.filter((page) => page.at <= at).flatMap(linesOf));
  const glimpses = trace.steps.slice(at, until).flatMap(({ outcome }) => outcome.glimpses);
  const lastViews = [...new Map(after.map((page) => [page.url, page])).values()];
  const alerts = trace.steps
    .slice(at, until)
    .flatMap(({ outcome }) => outcome.dialogs.filter(({ type }) => type === "alert"));

  // The same notice may answer each of several writes.
  const firstWriteAt = trace.steps.findIndex(({ maySubmit }) => maySubmit);
  const earlier = trace.steps[at]?.outcome.navigated ? pageBefore(trace, firstWriteAt) : before;
  const wasShowing = (text: string): boolean => [before, earlier].every((page) => page?.text.includes(text));
  const notices = [...glimpses, ...after].flatMap((each) => each.notices).filter((text) => !wasShowing(text));
  const complaints = [...glimpses, ...after].flatMap((each) => each.complaints).filter((text) => !wasShowing(text));
  const isNew = (line: string): boolean => line !== "" && (!known.has(line) || notices.includes(line));
  const seen = [...new Set([...passingLines(trace, at, until), ...after.flatMap(linesOf)])].filter(isNew);
  const messages = [...complaints, ...notices.slice(-1), ...alerts.map(({ message }) => message)];
  const isMessage = (line: string): boolean => messages.some((text) => text.includes(line) || line.includes(text));
  const standing = new Set(lastViews.flatMap(linesOf));
  const untouched = before?.fields.map(({ value }) => value) ?? [];
  const headings = before?.text.match(/(?<=^#+ ).*/gm) ?? [];
  const carrier = write?.carrier;
  return {
    exchange: carrier && {
      method: carrier.method,
      url: carrier.url,
      status: decidingHopOf(carrier).status,
      body: lastHopOf(carrier).answer,
      carried: [...run.vars].flatMap(([name, value]) => (carries(carrier, value) ? name : [])),
    },
    from: trace.steps[at]?.from ?? "",
    url: after.at(-1)?.url ?? "",
    shown: seen.filter((line) => standing.has(line) || isMessage(line)),
    old: [...standing].filter((line) => known.has(line)),
    passed: seen.filter((line) => !standing.has(line) && !isMessage(line)),
    messages: seen.filter(isMessage),
    items: lastViews.flatMap(({ items }) => items),
    controls: lastViews.flatMap(({ controls }) => controls.map(({ name }) => name)),
    linesBefore: before?.text.split("\n") ?? [],
    recordData: [...untouched, ...headings, ...(trace.steps[at]?.outcome.target?.row?.texts ?? [])],
  };
}
