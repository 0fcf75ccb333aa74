import { isRead } from "../../browser/exchanges.ts";
import type { Exchange } from "../../browser/types.ts";
import { estimateTokens } from "../../contract/tokens.ts";
import { shorten } from "../text.ts";
import type { TraceStep } from "../trace.ts";
import { describeExchange } from "../writes/fate.ts";
import { isGraphQlQuery } from "../writes/payload.ts";

const short = (value: unknown): string => shorten(JSON.stringify(value), 80);

function actionOf({ action: { type, target, timeoutMs: _, ...fields }, outcome }: TraceStep): string {
  const facts = outcome.target;
  const others = facts?.row?.texts.filter((text) => text !== facts.name).join(" ");
  const row = others ? ` in ${short(shorten(others, 40))}` : "";
  const subject = facts?.name ? short(facts.name) + row : target && short(target);
  const values = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) =>
      ["value", "text", "url", "key", "option"].includes(name) ? short(value) : `${name}=${short(value)}`,
    );
  return [type, subject, ...values].filter(Boolean).join(" ");
}

function effectsOf({ action, from, outcome }: TraceStep): string[] {
  const { result, exchanges, dialogs, files, url, stillLoading } = outcome;
  // The browser tells of failed requests itself.
  const isTold = ({ status }: Exchange): boolean => result.ok && (result.text?.includes(` ${status}`) ?? false);
  const own = exchanges.filter((each) => !each.isBackground && each.state !== "held" && each.kind !== "beacon");
  const notable = own.filter((each) => !isRead(each) && !isGraphQlQuery(each) && !isTold(each));
  return [
    result.ok
      ? shorten(result.text?.replace(/\s+/g, " ") ?? "", 160)
      : `FAILED ${result.error.code}: ${shorten(result.error.message, 500)}`,
    ...notable.slice(0, 3).map(describeExchange),
    ...dialogs.map(
      ({ type, message, accepted }) => `${type} ${short(message)} was ${accepted ? "accepted" : "dismissed"}`,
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

/** As `stepLine`, without what the site answered, and without an error's text that could pass for the page's. */
export function actionLine(step: TraceStep): string {
  const { result, files } = step.outcome;
  const answer = result.ok && step.traits.answers && shorten(result.text?.replace(/\s+/g, " ") ?? "", 160);
  const effects = [result.ok ? answer : `failed (${result.error.code})`, ...files.map(({ name }) => `saved ${name}`)];
  return `${step.index}. ${actionOf(step)} → ${effects.filter(Boolean).join("; ") || "ok"}`;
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
