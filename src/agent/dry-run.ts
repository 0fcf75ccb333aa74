import { unlessAborted } from "../base/deadline.ts";
import { isSameSite } from "../base/domains.ts";
import { LegworkError } from "../base/errors.ts";
import { isRead } from "../browser/exchanges.ts";
import type { Hold, Picture } from "../browser/types.ts";
import { observe, type RunContext } from "./context.ts";
import type { RunOutcome } from "./host.ts";
import { enteredBy, isLastAction, type PageSeen, type TraceStep } from "./trace.ts";
import { carries, isGraphQlQuery, type SentRequest } from "./writes/payload.ts";
import type { PendingStep } from "./writes/repeats.ts";

/** A step that would have sent something. */
interface HeldStep {
  at: number;
  control: string | null;
  request?: SentRequest;
  /** False if the request may have been only a form's validation or a visit counter. */
  isCertain: boolean;
  /** The page before a press. A field that saves itself has none, since it shows its value only afterwards. */
  before?: PageCapture;
}

interface PageCapture {
  page: PageSeen;
  picture: Picture;
}

/** What a dry run has kept back so far. */
export interface DryRun {
  stop?: HeldStep;
  latest?: PageCapture;
}

const ended = (): LegworkError =>
  new LegworkError("forbidden", "This is a dry run, so it stops here and sends nothing.").because("dry_run");

async function capturePage(run: RunContext): Promise<PageCapture> {
  return { page: await observe(run), picture: await unlessAborted(run.driver.screenshot("jpeg"), run.host.signal) };
}

/** Captures the page before a press, which may clear the form or make the page complain. */
export async function lookBeforePress(run: RunContext, dryRun: DryRun): Promise<void> {
  dryRun.latest = await capturePage(run);
}

const mayWrite = (request: SentRequest): boolean => !isRead(request) && !isGraphQlQuery(request);

const holdsEntry = ({ trace }: RunContext, request: SentRequest): boolean =>
  enteredBy(trace.steps).some((value) => carries(request, value));

/** Drops only requests that carry entered values, so that pages can still load their data. */
export const holdEntries =
  (run: RunContext): Hold =>
  (request) =>
    mayWrite(request) && holdsEntry(run, request) ? "drop" : undefined;

/** Whether a step may write in a way that cannot be stopped, as by a socket or a plain link. */
function cannotBeHeld(
  { trace }: RunContext,
  { action, target, maySubmit, hasSocket }: PendingStep,
  enters: boolean,
): boolean {
  if (enters) return hasSocket === true && target?.form === undefined;
  const leadsAway = target?.href !== undefined && !target.href.includes("#");
  if (maySubmit) return hasSocket === true || action.type === "fetch" || leadsAway;
  return isLastAction(trace) && trace.brief?.changes !== false && !target?.isNavigation && action.type !== "hover";
}

/** The hold that drops whatever a step would send. Ends the dry run if no hold can do that. */
export function holdForDryRun(run: RunContext, dryRun: DryRun, attempt: PendingStep, enters: boolean): Hold {
  const { target, maySubmit } = attempt;
  const from = run.driver.url;
  const step = {
    at: run.trace.steps.length,
    control: target?.name ?? null,
    before: enters ? undefined : dryRun.latest,
  };
  if (cannotBeHeld(run, attempt, enters)) {
    dryRun.stop = { ...step, isCertain: true };
    throw ended();
  }
  if (!maySubmit && !enters) return holdEntries(run);
  return (request) => {
    const isOwn = holdsEntry(run, request);
    if (isGraphQlQuery(request) || (isRead(request) && !(maySubmit && isOwn))) return undefined;
    const isCertain = (isOwn || isSameSite(request.url, from)) && (!enters || target?.form === undefined);
    if (!dryRun.stop?.isCertain) dryRun.stop = { ...step, request, isCertain };
    return "drop";
  };
}

/** The held step, if it ends the run: it certainly was a write, or the run only looked after it. */
function stopOf({ dryRun, trace }: RunContext, isAtEnd: boolean): HeldStep | undefined {
  const stop = dryRun?.stop;
  const onlyLooks = ({ traits }: TraceStep): boolean => traits.onlyLooks === true;
  return stop && (stop.isCertain || (isAtEnd && trace.steps.slice(stop.at + 1).every(onlyLooks))) ? stop : undefined;
}

export const dryRunEnd = (run: RunContext, isStuck: boolean): LegworkError | undefined =>
  stopOf(run, isStuck || isLastAction(run.trace)) && ended();

function fieldsOf({ fields }: PageSeen): Record<string, string> {
  const alike = Map.groupBy(fields, ({ name }) => name);
  const numbered = [...alike].flatMap(([name, list]) =>
    list.map(({ value }, at) => [at ? `${name} ${at + 1}` : name, value]),
  );
  return Object.fromEntries(numbered);
}

/** A dry run's outcome: the form as it would be sent. With no step that sends, `control` is null. */
export async function dryRunOutcome(run: RunContext, outcome: RunOutcome): Promise<RunOutcome> {
  const stop = stopOf(run, true);
  if (outcome.error && !stop) return outcome;
  const { page, picture } = stop?.before ?? (await capturePage(run));
  const file = await run.host.files.save("dry-run.jpg", new Blob([picture.bytes], { type: picture.type }));
  const result = {
    url: page.url,
    fields: fieldsOf(page),
    control: stop?.control ?? null,
    request: stop?.request ? `${stop.request.method} ${stop.request.url}` : null,
    screenshot: file.name,
    ...(!stop && { result: outcome.result }),
  };
  return { result, verified: "dry_run", evidence: [], error: null };
}
