import { plain } from "../../text/normalize.ts";
import type { RunContext } from "../context.ts";
import { type PageSeen, unansweredDialog } from "../trace.ts";
import { doubt, type Finding, listed, refusal } from "./finding.ts";
import { describeRequest, endpointOf } from "./requests.ts";
import { describeStep, enteredBy, type Submit } from "./submits.ts";

function checkSubmit(submit: Submit, later: Submit[]): Finding | undefined {
  const { fate, kind, request, step } = submit;
  if (unansweredDialog(step) && fate === "silent" && kind === "write" && later.length === 0)
    return doubt(`After ${describeStep(step)}, the page's question was dismissed, and nothing was sent.`);
  if (!request || fate === "accepted") return undefined;
  const told = `After ${describeStep(step)}, ${describeRequest(request)}`;
  if (fate === "unknown" && kind === "write") return undefined;

  const wentWell = later.filter((other) => other.fate === "accepted" || other.fate === "silent");
  const retry = wentWell.find(
    (other) =>
      (other.request && endpointOf(other.request.url) === endpointOf(request.url)) ||
      (describeStep(other.step) === describeStep(step) && other.step.outcome.requests.length > 0),
  );
  const wasTheInput = (request.status ?? 500) < 500;
  if (retry) {
    // After a fault of the server, new values may belong to another record, and this one is still missing.
    const known = enteredBy(submit.entries);
    const isSame = enteredBy(retry.entries).every((entry) => known.includes(entry));
    return wasTheInput || isSame || kind !== "write" ? undefined : doubt(`${told}; a later try had other values.`);
  }
  if (fate !== "rejected" || kind === "browsing" || (wasTheInput && wentWell.some((other) => other.request))) {
    return doubt(`${told}, which may or may not matter.`);
  }
  return refusal(`${told}, so the site did not take it, whatever the page says.`);
}

/** Did the site take what was submitted? */
export function checkRequests(submits: Submit[]): Finding[] {
  return submits.flatMap((submit, index) => checkSubmit(submit, submits.slice(index + 1)) ?? []);
}

/** The last thing that the agent tried on a page did not work, and it says that all is done. */
export function checkLastAttempt({ trace }: RunContext): Finding[] {
  const result = trace.steps.findLast(({ action, outcome }) => action.target ?? outcome.target ?? outcome.navigated)
    ?.outcome.result;
  const missed = result && !result.ok && /^(?:target|option|value)_/.test(result.error.code);
  return missed ? [doubt(`The last step on the page failed: ${result.error.message}`)] : [];
}

/** Does the last page show an error that the run caused? `expected` is text that the user asked to see. */
export function checkErrors(run: RunContext, page: PageSeen, expected: string[]): Finding[] {
  const { steps, pages } = run.trace;
  const firstInput = steps.findIndex((step) => step.entered !== undefined || step.maySubmit);
  const standing = pages.filter(({ at }) => firstInput < 0 || at <= firstInput).flatMap(({ errors }) => errors);
  const isExpected = (error: string): boolean => expected.some((text) => plain(error).includes(plain(text)));
  const errors = page.errors.filter((error) => !standing.includes(error) && !isExpected(error));
  const findings = (page.status ?? 0) >= 400 ? [doubt(`The page came with HTTP status ${page.status}.`)] : [];
  if (errors.length === 0) return findings;

  const reason = `The page shows an error: ${listed(errors)}.`;
  const mayBeWanted =
    /\b(?:what|which|report|tell|read|return)\b.*\b(?:errors?|validation)\b|(?:错误|报错)(?:信息|提示)/i.test(
      run.request.task ?? "",
    );
  return [...findings, mayBeWanted ? doubt(reason) : refusal(reason)];
}
