import { unlessAborted } from "../base/deadline.ts";
import { isSameSite } from "../base/domains.ts";
import { LegworkError } from "../base/errors.ts";
import { isRead } from "../browser/exchanges.ts";
import type { Hold, Picture } from "../browser/types.ts";
import { observe, type RunContext } from "./context.ts";
import type { RunOutcome } from "./host.ts";
import { enteredBy, isLastAction, type PageSeen, type TraceStep } from "./trace.ts";
import { carries, isGraphQlQuery, type Sent } from "./writes/payload.ts";
import type { Attempt } from "./writes/repeats.ts";

/** A step that would have sent something. */
interface Stop {
  at: number;
  control: string | null;
  request?: Sent;
  /** False if it may have been only a form's check of itself, or a counter. */
  isCertain: boolean;
  /** The page before a press. A field that saves itself has none, since it shows its value only afterwards. */
  before?: Sight;
}

interface Sight {
  page: PageSeen;
  picture: Picture;
}

/** What a dry run has kept back so far. */
export interface DryRun {
  stop?: Stop;
  latest?: Sight;
}

const ended = (): LegworkError =>
  new LegworkError("forbidden", "This is a dry run, so it stops here and sends nothing.").because("dry_run");

async function sightOf(run: RunContext): Promise<Sight> {
  return { page: await observe(run), picture: await unlessAborted(run.driver.screenshot("jpeg"), run.host.signal) };
}

/** Call it before a press, after which the page may clear its form or complain of what was kept back. */
export async function lookBeforePress(run: RunContext, dryRun: DryRun): Promise<void> {
  dryRun.latest = await sightOf(run);
}

const mayWrite = (request: Sent): boolean => !isRead(request) && !isGraphQlQuery(request);

const holdsEntry = ({ trace }: RunContext, request: Sent): boolean =>
  enteredBy(trace.steps).some((value) => carries(request, value));

/** Between steps and on the way to other pages, only what was entered is kept back, so that pages can load their data. */
export const holdEntries =
  (run: RunContext): Hold =>
  (request) =>
    mayWrite(request) && holdsEntry(run, request) ? "drop" : undefined;

/** Whether a step may send something that no hold could stop or tell from a page. */
function cannotBeHeld(
  { trace }: RunContext,
  { action, target, maySubmit, hasSocket }: Attempt,
  enters: boolean,
): boolean {
  if (enters) return hasSocket === true && target?.form === undefined;
  const leadsAway = target?.href !== undefined && !target.href.includes("#");
  if (maySubmit) return hasSocket === true || action.type === "fetch" || leadsAway;
  return isLastAction(trace) && trace.brief?.changes !== false && !target?.isNavigation && action.type !== "hover";
}

/** Lets a step be taken, and keeps back whatever it would send. It throws where that cannot be done. */
export function holdForDryRun(run: RunContext, dryRun: DryRun, attempt: Attempt, enters: boolean): Hold {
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

/** What was kept back counts as the end if it certainly was, or if the run has done nothing but look since. */
function stopOf({ dryRun, trace }: RunContext, isAtEnd: boolean): Stop | undefined {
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
  const { page, picture } = stop?.before ?? (await sightOf(run));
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
