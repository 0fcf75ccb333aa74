import type { RequestFacts } from "../../browser/types.ts";
import { estimateTokens } from "../../contract/tokens.ts";
import { shorten } from "../text.ts";
import type { TraceStep } from "../trace.ts";
import { describeRequest, isWrite } from "../verifier/requests.ts";

/** Actions whose answer is shown in full once, and afterwards only by its start. */
export const ANSWERING = new Set([
  "read",
  "find",
  "extract",
  "fan_out",
  "compute",
  "fetch",
  "search",
  "recall",
  "ask",
  "terminal",
  "file",
]);

const brief = (value: unknown): string => shorten(JSON.stringify(value), 80);

function actionOf({ action: { type, target, timeoutMs: _, ...fields }, outcome }: TraceStep): string {
  const facts = outcome.target;
  const others = facts?.row?.texts.filter((text) => text !== facts.name).join(" ");
  const row = others ? ` in ${brief(shorten(others, 40))}` : "";
  const subject = facts?.name ? brief(facts.name) + row : target && brief(target);
  const values = Object.entries(fields).map(([name, value]) =>
    ["value", "text", "url", "key", "option"].includes(name) ? brief(value) : `${name}=${brief(value)}`,
  );
  return [type, subject, ...values].filter(Boolean).join(" ");
}

function effectsOf({ action, from, outcome }: TraceStep): string[] {
  const { result, requests, dialogs, files, url, stillLoading } = outcome;
  // The browser tells of failed requests itself.
  const isTold = ({ status }: RequestFacts): boolean => result.ok && (result.text?.includes(` ${status}`) ?? false);
  const notable = requests.filter((request) => isWrite(request) && !isTold(request));
  return [
    result.ok
      ? shorten(result.text?.replace(/\s+/g, " ") ?? "", 160)
      : `FAILED ${result.error.code}: ${shorten(result.error.message, 500)}`,
    ...notable.slice(0, 3).map(describeRequest),
    ...dialogs.map(
      ({ type, message, accepted }) => `${type} ${brief(message)} was ${accepted ? "accepted" : "dismissed"}`,
    ),
    ...files.map(({ name }) => `saved ${name}`),
    url !== from && url !== URL.parse(String(action.url))?.href ? `now at ${shorten(url, 100)}` : "",
    stillLoading ? "still loading" : "",
  ].filter(Boolean);
}

/** One line: what was done, and what came of it. */
export function stepLine(step: TraceStep): string {
  return `${step.index}. ${actionOf(step)} → ${effectsOf(step).join("; ") || "ok"}`;
}

/** The latest steps that fit. Older ones leave the prompt, so it does not grow with the run. */
export function recentSteps(steps: TraceStep[], most: number, tokens: number): string {
  const lines: string[] = [];
  let left = tokens;
  for (const step of steps.slice(-most).toReversed()) {
    const line = stepLine(step);
    left -= estimateTokens(line);
    if (left < 0 && lines.length > 0) break;
    lines.unshift(line);
  }
  const omitted = steps.length - lines.length;
  return [...(omitted > 0 ? [`(${omitted} earlier steps)`] : []), ...lines].join("\n");
}
