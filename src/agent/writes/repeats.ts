import type { Hold, Intent, TargetFacts } from "../../browser/types.ts";
import type { StepAction } from "../../contract/runs.ts";
import type { RunContext } from "../context.ts";
import { StepFailure } from "../specialists/tool.ts";
import { describeStep, enteredBy, type PageSeen, pageAfter, pageBefore, type TraceStep } from "../trace.ts";
import { isSameRequest } from "./payload.ts";
import { type Submission, valuesSentBy } from "./submissions.ts";

/** A step that is about to be taken. */
export interface PendingStep extends Intent {
  action: StepAction;
  by: TraceStep["by"];
}

function alreadySent({ step }: Submission): StepFailure {
  const told = `Step ${step.index} (${describeStep(step)}) has already sent this`;
  const message = `${told}, and it must not be sent twice. Look for what came of it.`;
  return new StepFailure("conflict", message).because("already_sent");
}

const linesOf = (page: PageSeen | undefined): string[] => page?.text.split("\n") ?? [];
const fieldOf = ({ outcome }: TraceStep): string => outcome.target?.name ?? "";

/** Whether the next thing that the run touched came with the answer, as a search's hit or a wizard's next page does. */
export function broughtNextTarget({ trace }: RunContext, { at }: Submission): boolean {
  const next = trace.steps.slice(at + 1).find(({ traits }) => !traits.onlyLooks);
  const name = next?.outcome.target?.name;
  const before = pageBefore(trace, at);
  if (!name || !before) return false;
  const isNamed = (control: { name: string }): boolean => control.name === name;
  return !before.text.includes(name) && !before.fields.some(isNamed) && !before.controls.some(isNamed);
}

/** A search or a sign-in that led to other work may be done again. */
function wasLookup(run: RunContext, earlier: Submission, all: Submission[]): boolean {
  const values = valuesSentBy(earlier);
  const isOtherWork = (later: Submission): boolean => {
    const sent = valuesSentBy(later);
    const onlyRetypes = sent.length > 0 && sent.every((value) => values.includes(value));
    return (
      later.at > earlier.at && later.kind === "work" && fieldOf(later.step) !== fieldOf(earlier.step) && !onlyRetypes
    );
  };
  if (!all.some(isOtherWork) || earlier.fate !== "accepted") return false;
  return earlier.kind === "sign-in" || (values.length <= 1 && broughtNextTarget(run, earlier));
}

/** Whether the page or the row is another record's than when `earlier` was sent. */
function isOtherRecord(
  { trace, driver }: RunContext,
  { at, step }: Submission,
  target: TargetFacts | undefined,
): boolean {
  const now = new Set(linesOf(trace.pages.at(-1)));
  const hasLostHeading = linesOf(pageBefore(trace, at)).some((line) => line.startsWith("#") && !now.has(line));
  const isElsewhere = driver.url !== step.from && driver.url !== step.outcome.url;
  const [rowThen, rowNow] = [step.outcome.target, target].map((each) => each?.row?.texts.slice(0, 2));
  return hasLostHeading || isElsewhere || !Bun.deepEquals(rowThen, rowNow);
}

/** How the form differs from what `earlier` sent. */
function changesSince({ trace }: RunContext, { at, entries }: Submission): { adds: boolean; alters: boolean } {
  const latest = (steps: TraceStep[]): Map<string, string> =>
    new Map(steps.flatMap((step) => (step.entered === undefined ? [] : [[fieldOf(step), step.entered]])));
  const sent = latest(entries);
  const since = [...latest(trace.steps.slice(at + 1))];
  return {
    adds: since.some(([field]) => !sent.has(field)),
    alters: since.some(([field, value]) => sent.has(field) && sent.get(field) !== value),
  };
}

/** Whether the page has changed in a way that no entered value shows, such as by a click. */
function hasMovedOn({ trace }: RunContext, { at }: Submission): boolean {
  const now = new Set(linesOf(trace.pages.at(-1)));
  const touchedThen = new Set(trace.steps.slice(0, at + 1).map(fieldOf));
  const isNewPick = (step: TraceStep): boolean => !step.traits.onlyLooks && !touchedThen.has(fieldOf(step));
  const picks = trace.steps.slice(at + 1).filter(({ entered, outcome }) => entered === undefined && outcome.target);
  return picks.some(isNewPick) || linesOf(pageBefore(trace, at)).some((line) => !now.has(line));
}

/** Whether pressing the same control on the same record would certainly send again what the site may have stored. */
function isRepeat(run: RunContext, earlier: Submission, by: PendingStep["by"]): boolean {
  const { trace } = run;
  const { adds, alters } = changesSince(run, earlier);
  const [before, after] = [pageBefore(trace, earlier.at), pageAfter(trace, earlier.at)];
  const isNew = (text: string): boolean => !before?.complaints.includes(text) && !before?.invalid.includes(text);
  const hasComplained = [...(after?.complaints ?? []), ...(after?.invalid ?? [])].some(isNew);
  if (hasComplained && (adds || alters)) return false;

  const filled = earlier.entries.filter(({ entered }) => entered).map(fieldOf);
  const wasEmptied = filled.length > 0 && !after?.fields.some(({ name, value }) => value && filled.includes(name));
  const takesOver = earlier.step.by === "recipe" && by === "model" && !trace.brief?.repeats;
  if (alters) return takesOver;
  // Once the form has been taken and emptied, filling it in again with one more field makes a second record.
  const wasRetyped = trace.steps.slice(earlier.at + 1).some((step) => step.entered && filled.includes(fieldOf(step)));
  if (adds) return wasEmptied && wasRetyped;
  const canBeHeld = earlier.carrier.kind !== "socket" || filled.length === 0;
  return !(canBeHeld && hasMovedOn(run, earlier));
}

function repeatsLink({ trace }: RunContext, { at, step, fate }: Submission, { target }: PendingStep): boolean {
  const isStraightAfter = trace.steps.slice(at + 1).every(({ traits }) => traits.onlyLooks);
  const mayBeWork = fate === "unknown" || (isStraightAfter && trace.brief?.changes === true && !trace.brief.repeats);
  return mayBeWork && target?.href !== undefined && target.href === step.outcome.target?.href;
}

/**
 * Sending the same thing to the same record again needs proof that the first was refused. This throws where the page
 * shows that a step would. Where only the request can show it, the hold that is returned stops it on its way out.
 */
export function guardRepeats(run: RunContext, submissions: Submission[], attempt: PendingStep): Hold | undefined {
  const { action, target, maySubmit, by } = attempt;
  const { brief, steps } = run.trace;
  if (brief?.changes === false) return undefined;
  const standing = submissions.filter(({ fate }) => fate !== "refused");
  const link = standing.find((each) => each.kind === "link" && repeatsLink(run, each, attempt));
  if (link) throw alreadySent(link);
  if (!maySubmit) return undefined;

  const sent = standing.filter(({ kind }) => kind === "work" || kind === "sign-in");
  const fetched = sent.find(({ step }) => step.action.type === "fetch" && Bun.deepEquals(step.action, action));
  if (fetched) throw alreadySent(fetched);
  const here = sent.filter((each) => !isOtherRecord(run, each, target) && !wasLookup(run, each, submissions));
  const isSameControl = ({ step }: Submission): boolean => target !== undefined && fieldOf(step) === target.name;
  const repeated = here.find((each) => isSameControl(each) && isRepeat(run, each, by));
  if (repeated) throw alreadySent(repeated);

  // A task may count something up, one press at a time.
  const isCounting = (each: Submission): boolean => brief?.repeats === true && each.entries.length === 0;
  const watched = here.filter((each) => !isCounting(each));
  if (watched.length === 0) return undefined;
  const entered = enteredBy(steps);
  return (request) => {
    const twin = watched.find(({ carrier }) => isSameRequest(carrier, request, entered));
    return twin && alreadySent(twin);
  };
}
