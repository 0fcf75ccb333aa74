import { matchesDomain } from "../../base/domains.ts";
import { missingNames, stringsIn } from "../../base/templates.ts";
import type { TargetFacts } from "../../browser/types.ts";
import type { Failure } from "../../contract/errors.ts";
import type { StepAction } from "../../contract/runs.ts";
import { plain } from "../../text/normalize.ts";
import { occurrences } from "../../text/phrases.ts";
import { type RunContext, withVars } from "../context.ts";
import { StepFailure } from "../specialists/tool.ts";
import { describeRequest, endpointOf } from "../verifier/requests.ts";
import { answeredSubmitsOf, describeStep, enteredBy, lostWrite, type Submit } from "../verifier/submits.ts";

export function guardVision(run: RunContext, action: StepAction): void {
  if (run.request.mode === "vision" && ["target", "to", "next", "links"].some((field) => action[field] !== undefined)) {
    throw new StepFailure("forbidden", "Vision mode takes no targets by name or ref. Use click_at, type and press.");
  }
}

/** A misspelt var must not be typed into a form. Braces that a page or a var holds are just text. */
export function guardNames(run: RunContext, action: StepAction): void {
  const isKnown = (name: string): boolean =>
    run.vars.has(name) ||
    run.secrets.has(name) ||
    [
      ...run.vars.values(),
      ...run.trace.pages.flatMap(({ text, fields }) => [text, ...fields.map(({ value }) => value)]),
    ].some((text) => text.includes(name) && missingNames(text, () => false).includes(name));
  const texts = stringsIn([action.value, action.text, action.option, action.url]);
  const [name] = texts.flatMap((text) => missingNames(text, isKnown));
  if (name) throw new StepFailure("invalid_request", `There is no var or secret named {{${name}}}.`);
}

/** When the task says to go through a portal, other sites are reached by its links, not by address or search. */
export function guardPortal(run: RunContext, action: StepAction): void {
  const portal = run.intent.entryUrl ?? run.request.url;
  const address = action.type === "goto" || action.type === "tab" ? action.url : undefined;
  if (!run.intent.throughPortal || !portal || (typeof address !== "string" && action.type !== "search")) return;
  const hostOf = (url: string): string => URL.parse(withVars(run, url), portal)?.hostname ?? "";
  const { pages, steps } = run.trace;
  const known = [
    portal,
    ...run.intent.urls,
    ...pages.map(({ url }) => url),
    ...steps.flatMap(({ outcome }) => outcome.target?.href ?? []),
  ];
  const host = typeof address === "string" ? hostOf(address) : "";
  if (
    host &&
    matchesDomain(
      host,
      known.map((url) => `*.${hostOf(url)}`),
    )
  )
    return;
  throw new StepFailure(
    "blocked_url",
    `The task goes through ${portal}. Reach other sites by its links and its search.`,
  );
}

function isSameControl({ step }: Submit, action: StepAction, url: string, target: TargetFacts | undefined): boolean {
  if (action.type === "fetch") return Bun.deepEquals(action, step.action);
  if (endpointOf(step.from) !== endpointOf(url)) return false;
  // Enter in a field and a click on the form's button send the same thing.
  if (action.type !== step.action.type)
    return step.action.type !== "fetch" && [action.type, step.action.type].includes("press");
  const earlier = step.outcome.target;
  return earlier?.name === target?.name && Bun.deepEquals(earlier?.row?.texts, target?.row?.texts);
}

export function alreadySent({ step }: Submit): StepFailure {
  const told = `Step ${step.index} (${describeStep(step)}) has already sent this`;
  return new StepFailure("conflict", `${told}, and it must not be sent twice. Look for what came of it.`);
}

/** A date that reads both ways, at which a model could only guess. */
export const isAmbiguousDate = ({ code, message }: Failure): boolean =>
  code === "value_rejected" && message.includes("day first or month first");

/** Runs before anything that may submit: nothing follows a submit of unknown fate, and nothing is sent twice. */
export async function guardSubmit(
  run: RunContext,
  action: StepAction,
  target: TargetFacts | undefined,
  byModel: boolean,
): Promise<void> {
  const { submits, unsent } = await answeredSubmitsOf(run);
  const lost = lostWrite(submits);
  if (lost?.request) {
    const told = `After ${describeStep(lost.step)}, ${describeRequest(lost.request)}, so it may have been stored.`;
    throw new StepFailure(
      "outcome_unknown",
      `${told} Nothing more may be submitted: only look, by reload, goto or links.`,
    );
  }
  if (!byModel) return;

  const verb = run.intent.forbiddenVerbs.find((each) => occurrences(plain(target?.name ?? ""), each) > 0);
  if (verb) throw new StepFailure("forbidden", `The task says not to ${verb}.`);

  const { pages, sealed } = run.trace;
  const repeated = submits.find((earlier) => {
    const { at, kind, fate, entries } = earlier;
    if (kind !== "write" || !isSameControl(earlier, action, run.driver.url, target)) return false;
    const wentThrough = fate === "accepted" || fate === "mixed";
    const wasRefused = pages.find((page) => page.at > at)?.errors.length;
    const known = enteredBy(entries);
    const since = enteredBy([...submits.filter((other) => other.at > at).flatMap((other) => other.entries), ...unsent]);
    const isSameRecord =
      enteredBy(unsent).every((entry) => known.includes(entry)) && (unsent.length > 0 || since.length === 0);
    if (wasRefused || !isSameRecord) return false;
    const isMultiPage = at < sealed ? false : unsent.length === 0 && earlier.step.outcome.navigated;
    return wentThrough && (at < sealed || (known.length > 0 && !isMultiPage));
  });
  if (repeated) throw alreadySent(repeated);
}
