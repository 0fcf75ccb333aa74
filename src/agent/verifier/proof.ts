import type { RunContext } from "../context.ts";
import type { TraceStep } from "../trace.ts";
import { freshSources, holds, isOnlyTyped, linesWith, SOUNDS_FAILED } from "./evidence.ts";
import { doubt, type Finding, listed, refusal } from "./finding.ts";
import { describeRequest } from "./requests.ts";
import { type Source, typedValues } from "./sources.ts";
import { describeStep, lostWrite, type Submit } from "./submits.ts";

export interface Case {
  run: RunContext;
  sources: Source[];
  submits: Submit[];
  unsent: TraceStep[];
  /** The claim's evidence, as `quoted` gives it. All of it occurs in the sources. */
  quotes: string[];
  /** Whether the result is data that was copied from a source. */
  hasAnswer: boolean;
  /** Whether the result is no more than a word that the work was done. */
  isBareClaim: boolean;
  /** The user named the evidence, so it counts even if it is what was typed. */
  usersOwn?: boolean;
}

const NO_EVIDENCE = doubt("No text from the page was quoted to show that the task is done.");

/** Optimistic pages say "saved" before any answer, so only a page loaded afterwards can tell. */
function checkLostWrite({ run, sources, quotes }: Case, { at, step, request }: Submit): Finding | undefined {
  const reloaded = run.trace.steps.findIndex(
    ({ outcome, action }, index) => index > at && (outcome.navigated || ["reload", "fetch"].includes(action.type)),
  );
  const shown = quotes.some((quote) => freshSources(sources, quote, at).some((source) => source.at > reloaded));
  if (reloaded >= 0 && shown) return undefined;
  const reason =
    `After ${describeStep(step)}, ${request && describeRequest(request)}, so it may or may not have been stored. ` +
    "It must not be sent again; only a freshly loaded page that shows the record can tell.";
  return { kind: "refusal", code: "outcome_unknown", reason };
}

function failureAround(sources: Source[], quote: string): string | undefined {
  const lines = sources.flatMap((source) => linesWith(source, quote));
  return lines.length > 0 && lines.every((line) => SOUNDS_FAILED.test(line)) ? lines[0] : undefined;
}

/** Of quotes that are on the page at the right time, does any say more than the agent itself wrote there? */
function checkWording(
  subject: Case,
  shown: { quote: string; where: Source[] }[],
  cameBack: boolean,
): Finding | undefined {
  const typed = subject.usersOwn ? [] : typedValues(subject.run);
  const own = shown.filter(({ quote }) => !isOnlyTyped(quote, typed));
  const isWanted = (quote: string): boolean => Boolean(subject.usersOwn) && SOUNDS_FAILED.test(quote);
  const failures = (own.length > 0 ? own : shown).map(({ quote, where }) =>
    isWanted(quote) ? undefined : failureAround(where, quote),
  );
  const failure = failures.every(Boolean) ? failures[0] : undefined;
  if (own.length > 0) return failure ? doubt(`The evidence reads like a failure: ${listed([failure])}.`) : undefined;
  const reason = `The evidence ${listed(shown.map(({ quote }) => quote))} is only what the agent typed itself.`;
  return cameBack && !failure ? doubt(reason) : refusal(`${reason} Quote the site's own words.`);
}

function freshAfter({ sources, quotes }: Case, at: number): { quote: string; where: Source[] }[] {
  return quotes
    .map((quote) => ({ quote, where: freshSources(sources, quote, at) }))
    .filter(({ where }) => where.length > 0);
}

function checkWrite(subject: Case, write: Submit): Finding | undefined {
  const { run, sources, quotes, submits, usersOwn } = subject;
  if (quotes.length === 0) return NO_EVIDENCE;
  const movedOn = run.trace.steps.slice(write.at).some(({ outcome }) => outcome.navigated);
  const fresh = freshAfter(subject, write.at);
  if (fresh.length > 0) return checkWording(subject, fresh, write.fate === "accepted" || movedOn);

  const reason = `The evidence ${listed(quotes)} was already there before ${describeStep(write.step)}, so it does not show that this worked.`;
  const earlier = submits.filter(({ at, kind }) => at < write.at && kind === "write");
  const provesEarlier = earlier.some(({ at }) => freshAfter(subject, at).length > 0);
  // The site took it and led to another page, which the run may simply have seen before.
  const cameWithPage = (quote: string): boolean =>
    usersOwn || !sources.some((source) => source.at === write.at && holds(source, quote));
  const wentThrough =
    write.fate === "accepted" &&
    write.step.outcome.url !== write.step.from &&
    quotes.some(cameWithPage) &&
    sources.some((source) => source.at > write.at && quotes.some((quote) => holds(source, quote)));
  return provesEarlier || wentThrough ? doubt(reason) : refusal(`${reason} Quote text that appeared afterwards.`);
}

function checkWithoutWrite(subject: Case): Finding | undefined {
  const { run, sources, quotes, unsent, hasAnswer, isBareClaim } = subject;
  const { steps } = run.trace;
  const ordersWrite = run.intent.effect === "write" && !steps.some(({ outcome }) => outcome.files.length > 0);
  if (hasAnswer && !ordersWrite && unsent.length === 0) return undefined;
  if (quotes.length === 0) return NO_EVIDENCE;

  const lastTyping = steps.findLastIndex((step) => step.entered !== undefined);
  const movedOn = steps.slice(lastTyping + 1).some(({ outcome }) => outcome.navigated);
  if (!ordersWrite && unsent.length === 0) {
    const shown = quotes.map((quote) => ({ quote, where: sources.filter((source) => holds(source, quote)) }));
    return checkWording(subject, shown, movedOn);
  }
  // A switch, a link or a field may do the work without any submit, but then the page has changed.
  const firstTouch = unsent[0] ? steps.indexOf(unsent[0]) : steps.findIndex(({ outcome }) => outcome.target);
  const fresh = firstTouch < 0 ? [] : freshAfter(subject, firstTouch);
  if (fresh.length > 0) return checkWording(subject, fresh, movedOn || hasAnswer);
  const reason = `Nothing was submitted, and the evidence ${listed(quotes)} was there before the agent did anything.`;
  return ordersWrite && (isBareClaim || unsent.length > 0) ? refusal(reason) : doubt(reason);
}

/** A sign-in counts as a write until its field is gone; after that the task may be a plain read. */
function isStillAsked({ run }: Case, { entries }: Submit): boolean {
  const asked = entries.at(-1)?.outcome.target?.name;
  return run.trace.pages.at(-1)?.fields.some(({ name }) => name === asked) ?? false;
}

/** Does the evidence show that the work was done, and not merely stand on a page? */
export function checkProof(subject: Case): Finding | undefined {
  const lost = lostWrite(subject.submits);
  if (lost) return checkLostWrite(subject, lost);
  const write = subject.submits.findLast(
    (submit) => submit.kind === "write" || (submit.kind === "sign-in" && isStillAsked(subject, submit)),
  );
  return write ? checkWrite(subject, write) : checkWithoutWrite(subject);
}
