import { unlessAborted } from "../../base/deadline.ts";
import { isRead } from "../../browser/exchanges.ts";
import type { RunWrite } from "../../contract/runs.ts";
import type { RunContext } from "../context.ts";
import { shorten } from "../text.ts";
import type { TraceStep } from "../trace.ts";
import { lastActingStep } from "../trace.ts";
import { decidingHopOf, judgeExchange } from "./fate.ts";
import { type Submission, submissionsOf } from "./submissions.ts";

const MAX_SHOWN = 200;

/** Whether an address says what to act on, as `/invoices/7/remind` does and `/invoices` does not. */
const namesRecord = (url: string): boolean => /[?\d]/.test(url.replace(/^\w+:\/\/[^/]*|#.*/g, ""));

/** Whether a GET was only navigation, judged by what the run did next, not by the link's words. */
export function wasOnlyNavigation({ trace }: RunContext, { at, carrier, fate }: Submission): boolean {
  if (!isRead(carrier)) return false;
  if (trace.brief?.changes === false) return true;
  if (fate === "unknown") return false;
  const later = trace.steps.slice(at + 1);
  const fillsForm = ({ traits, outcome }: TraceStep): boolean =>
    traits.enters !== undefined && !outcome.target?.isSearch;
  const takesSomething = ({ traits, outcome }: TraceStep): boolean =>
    traits.answers === "site" || outcome.files.length > 0;
  const goesOn = later.some(({ traits }) => !traits.onlyLooks);
  return later.some(fillsForm) || (!trace.brief && later.some(takesSomething)) || (goesOn && !namesRecord(carrier.url));
}

const countedSubmissions = (run: RunContext): Submission[] =>
  submissionsOf(run).filter((submission) => !wasOnlyNavigation(run, submission));

function shownWrites(submissions: Submission[]): RunWrite[] {
  const all = submissions.flatMap(({ step, writes, carrier, fate }) =>
    writes.map((exchange) => ({
      step: step.index,
      method: exchange.method,
      address: shorten(exchange.url, 500),
      status: decidingHopOf(exchange).status ?? null,
      fate: exchange === carrier ? fate : judgeExchange(exchange).fate,
    })),
  );
  return all.slice(-MAX_SHOWN);
}

/** Whether it is certain that a step that could have sent something did not, and will not. */
async function sentNothing({ driver, host }: RunContext, { outcome }: TraceStep): Promise<boolean> {
  const { result, stillLoading, exchanges } = outcome;
  const wasCutOff = !result.ok && ["browser_crashed", "timeout", "internal"].includes(result.error.code);
  // Even a POST that looks like background work may have been the form.
  const hasPosted = exchanges.some((each) => !isRead(each) && each.state !== "held");
  if (wasCutOff || stillLoading || hasPosted) return false;
  if (outcome.navigated) return true;
  const activity = await unlessAborted(driver.activity(), host.signal).catch(() => undefined);
  return activity?.owed === 0 && activity.toWorkers === 0;
}

/** Stores the run's writes, and `committed` as they now bear out. Call it after each step, and at the end. */
export async function reportWrites(run: RunContext): Promise<void> {
  const { trace, host, unsettledSteps } = run;
  const submissions = countedSubmissions(run);
  const recorded = new Set(trace.writes.map(({ at }) => trace.steps[at]));
  for (const step of trace.steps.filter((each) => unsettledSteps.has(each))) {
    // The page counts its messages to workers only until the next action.
    const isLatest = step === lastActingStep(trace);
    if (recorded.has(step) || (isLatest && (await sentNothing(run, step)))) unsettledSteps.delete(step);
  }
  if (run.isSideTab) {
    if (submissions.length > 0) await host.commit();
    return;
  }
  await host.reportWrites(shownWrites(submissions), submissions.length > 0 || unsettledSteps.size > 0);
}
