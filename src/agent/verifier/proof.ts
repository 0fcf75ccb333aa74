import { mustNotSend } from "../brief.ts";
import type { RunContext } from "../context.ts";
import { listed } from "../text.ts";
import { describeStep } from "../trace.ts";
import { isWork, type Submission, unsentEntries } from "../writes/submissions.ts";
import { describeSubmission, lostWriteOf } from "../writes/unanswered.ts";
import { freshSources, holds, isOnlyTyped } from "./evidence.ts";
import { doubt, type Finding, refusal } from "./finding.ts";
import { type Source, typedValues } from "./sources.ts";

export interface ProofInput {
  run: RunContext;
  sources: Source[];
  submissions: Submission[];
  /** The claim's evidence, as `quoted` gives it. All of it occurs in the sources. */
  quotes: string[];
  /** Whether the result is data that was copied from a source. */
  hasAnswer: boolean;
  /** The user named the evidence, so it counts even if it is what was typed. */
  usersOwn?: boolean;
}

const NO_EVIDENCE = doubt("no_evidence", "No text from the page was quoted to show that the task is done.");

const freshAfter = ({ sources, quotes }: Pick<ProofInput, "sources" | "quotes">, at: number): string[] =>
  quotes.filter((quote) => freshSources(sources, quote, at).length > 0);

/** The last write that brought the evidence (it may be a link), or else the last piece of work. */
export function provenWriteOf(
  input: Pick<ProofInput, "run" | "sources" | "submissions" | "quotes">,
): Submission | undefined {
  const { run, submissions } = input;
  const work = submissions.filter((each) => isWork(run, each));
  const candidates = run.trace.brief?.changes ? submissions.filter(({ kind }) => kind !== "search") : work;
  const broughtEvidence = ({ at }: Submission): boolean => freshAfter(input, at).length > 0;
  return candidates.findLast(broughtEvidence) ?? work.at(-1);
}

/** Optimistic pages say "saved" before any answer, so only a page loaded afterwards can tell. */
function checkLostWrite({ run, sources, quotes }: ProofInput, lost: Submission): Finding | undefined {
  const reloaded = run.trace.steps.findIndex(
    ({ outcome, action }, index) => index > lost.at && (outcome.navigated || ["reload", "fetch"].includes(action.type)),
  );
  const isShownAfresh = (quote: string): boolean =>
    freshSources(sources, quote, lost.at).some((source) => source.at > reloaded);
  if (reloaded >= 0 && quotes.some(isShownAfresh)) return undefined;
  const message =
    `${describeSubmission(lost)}, so it may or may not have been stored. ` +
    "It must not be sent again; only a freshly loaded page that shows the record can tell.";
  return { ...refusal(message, "write_unanswered"), code: "outcome_unknown" };
}

/**
 * Objects to quotes that are only what the agent typed. If the site has had the text and shows it
 * again (`hasComeBack`), that is a doubt and no refusal.
 */
function checkEcho({ run, usersOwn }: ProofInput, quotes: string[], hasComeBack: boolean): Finding | undefined {
  const typed = usersOwn ? [] : typedValues(run);
  if (quotes.some((quote) => !isOnlyTyped(quote, typed))) return undefined;
  const message = `The evidence ${listed(quotes)} is only what the agent typed itself.`;
  return hasComeBack ? doubt("echo", message) : refusal(`${message} Quote the site's own words.`);
}

function checkWrite(input: ProofInput, write: Submission): Finding | undefined {
  const { run, sources, quotes, submissions, usersOwn } = input;
  if (quotes.length === 0) return NO_EVIDENCE;
  const fresh = freshAfter(input, write.at);
  if (fresh.length > 0) return checkEcho(input, fresh, write.fate === "accepted");

  const message = `The evidence ${listed(quotes)} was already there before ${describeStep(write.step)}, so it does not show that this worked.`;
  const earlier = submissions.filter((each) => each.at < write.at && (isWork(run, each) || each.kind === "sign-in"));
  const provesEarlier = earlier.some(({ at }) => freshAfter(input, at).length > 0);
  // After an accepted write, the site may lead to a page that the run has seen before.
  const cameWithPage = (quote: string): boolean =>
    usersOwn || !sources.some((source) => source.at === write.at && holds(source, quote));
  const isShownAfter = sources.some((source) => source.at > write.at && quotes.some((quote) => holds(source, quote)));
  const ledOn = write.step.outcome.url !== write.step.from && quotes.some(cameWithPage) && isShownAfter;
  // A line such as "All changes saved" stands before and after a field that saves by itself.
  const mayStand = write.fate === "accepted" && (ledOn || write.kind === "field");
  return provesEarlier || mayStand
    ? doubt("stale", message)
    : refusal(`${message} Quote text that appeared afterwards.`);
}

/** The proof of a run that sent no work: enough for reading, suspect if a change was asked for. */
function checkWithoutWrite(input: ProofInput): Finding | undefined {
  const { run, submissions, quotes, hasAnswer } = input;
  const { steps, brief, mustSend } = run.trace;
  const unsent = unsentEntries(run, submissions);
  const hasSaved = steps.some(({ outcome }) => outcome.files.length > 0);
  const asksForChange = brief?.changes ?? run.hints.ordersChange;
  const mustChange = asksForChange && !mustNotSend(run) && !hasSaved;
  if (mustSend && mustChange && submissions.length === 0)
    return refusal("Nothing was sent, and this task needs a write.");
  if (hasAnswer && !mustChange && unsent.length === 0) return undefined;
  if (quotes.length === 0) return NO_EVIDENCE;

  const lastTyping = steps.findLastIndex((step) => step.entered !== undefined);
  const hasMovedOn = steps
    .slice(lastTyping + 1)
    .some(({ outcome }) => outcome.navigated || outcome.exchanges.length > 0);
  const hasTouched = ({ outcome }: (typeof steps)[number]): boolean => outcome.target !== undefined;
  const firstTouch = unsent[0] ? steps.indexOf(unsent[0]) : steps.findIndex(hasTouched);
  const fresh = firstTouch < 0 ? [] : freshAfter(input, firstTouch);
  const onlyReads = !asksForChange || hasSaved;
  if (onlyReads && unsent.length === 0) return checkEcho(input, quotes, hasMovedOn);
  if (fresh.length === 0) {
    const message = `Nothing was submitted, and the evidence ${listed(quotes)} was there before the agent did anything.`;
    return mustChange ? refusal(message) : doubt("unsent", message);
  }
  const echo = checkEcho(input, fresh, hasMovedOn || hasAnswer || mustNotSend(run));
  // The page may keep its data in the browser, or may only say that it saved.
  const isLocal = mustChange && brief !== undefined && submissions.length === 0;
  return echo ?? (isLocal ? doubt("local", "The page changed, but nothing was sent to the site.") : undefined);
}

/** Does the evidence show that the work was done, and not merely stand on a page? */
export function checkProof(input: ProofInput): Finding | undefined {
  const { run, submissions } = input;
  const lost = lostWriteOf(run, submissions);
  if (lost) return checkLostWrite(input, lost);
  // A sign-in needs proof only while its form is still there. After that, the task may only read.
  const isOpenSignIn = ({ kind }: Submission): boolean =>
    kind === "sign-in" && run.trace.pages.at(-1)?.asksPassword === true;
  const write = submissions.findLast(
    (each) => isWork(run, each) || (each === submissions.at(-1) && isOpenSignIn(each)),
  );
  if (!write) return checkWithoutWrite(input);
  const leftOver = unsentEntries(run, submissions).filter(({ outcome }) => !outcome.target?.isSearch);
  const message = `${leftOver.map(describeStep).join(", ")} came after the last thing that was sent.`;
  return checkWrite(input, write) ?? (leftOver.length > 0 ? doubt("left_over", message) : undefined);
}
