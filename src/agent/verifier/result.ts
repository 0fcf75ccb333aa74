import { leavesOf } from "../../base/json.ts";
import { valuesOf } from "../../base/templates.ts";
import { numbersIn } from "../../text/numbers.ts";
import type { RunContext } from "../context.ts";
import { choicesIn } from "../result-schema.ts";
import { listed } from "../text.ts";
import { doubt, type Finding, refusal } from "./finding.ts";
import { ground } from "./grounding.ts";
import type { Source } from "./sources.ts";

/** A number below this in a sentence is more likely a count than a fact from the page. */
const MIN_FACT = 10;

export interface ResultCheck {
  findings: Finding[];
  /** The values that were copied from a source. */
  copied: string[];
  /** Whether all of the result was. */
  isCopied: boolean;
}

/** What a value may come from besides a page: addresses, the user's own words, and what the agent entered. */
async function otherTexts(run: RunContext, sources: Source[]): Promise<string[]> {
  const steps = run.trace.steps.flatMap(({ action, outcome: { result, target }, entered, snapshot }) => [
    action.type === "ask" && result.ok ? result.text : undefined,
    target?.href,
    entered,
    snapshot?.replace(/\[\w*e\d+ /g, "["),
  ]);
  const told = run.host.sessionId ? await run.host.messages() : [];
  const vars = valuesOf(run.request.vars);
  const texts = [
    run.request.task,
    ...vars,
    ...steps,
    ...sources.map(({ url }) => url),
    ...told.map(({ content }) => content),
  ];
  return texts.filter((text) => text !== undefined);
}

/** Doubts numbers in a free-text result that no known text holds. */
function checkNumbers(texts: string[], known: string[]): Finding[] {
  const isFact = (text: string): boolean => numbersIn(text).some((amount) => amount >= MIN_FACT);
  const seen = new Set(known.flatMap(numbersIn));
  const written = texts.flatMap((text) => text.match(/\d+(?:[.,]\d+)*/g) ?? []);
  const unseen = written.filter((text) => isFact(text) && !numbersIn(text).some((amount) => seen.has(amount)));
  return unseen.length > 0 ? [doubt("unseen", `The result holds ${listed(unseen)}, which no page showed.`)] : [];
}

/** Does the result fit the schema, and do its values come from somewhere? */
export async function checkResult(
  run: RunContext,
  result: unknown,
  sources: Source[],
  wasReadByCode: boolean,
): Promise<ResultCheck> {
  const { schema } = run.request;
  const misfit = await run.misfit(result);
  if (misfit)
    return { findings: [refusal(`The result does not fit the schema: ${misfit}.`)], copied: [], isCopied: false };

  const hasRows = run.trace.steps.some(({ outcome: { result: own } }) => own.ok && own.rows);
  // Code read these rows itself, and their pages are not kept, so they need no source.
  if (wasReadByCode && hasRows)
    return { findings: [], copied: leavesOf(result).slice(0, 5).map(String).concat("rows"), isCopied: true };

  const read = sources.map(({ raw }) => raw);
  const { copied, ...others } = ground(result, read, choicesIn(schema));
  const isCopied = copied.length > 0 && others.invented.length + others.unsure.length === 0;
  const findings: Finding[] = [];
  if (!isCopied && leavesOf(result).some((leaf) => schema || /\d/.test(String(leaf)))) {
    const known = [...read, ...(await otherTexts(run, sources))];
    const { invented, unsure } = ground(result, known, choicesIn(schema));
    if (schema && invented.length > 0) {
      const advice = "Copy values exactly as the page has them, and get sums and counts from compute.";
      findings.push(refusal(`The result holds ${listed(invented)}, which no page showed. ${advice}`));
    } else if (schema && unsure.length > 0) {
      findings.push(doubt("not_copied", `The result holds ${listed(unsure)}, which was not copied from a page.`));
    } else {
      findings.push(...checkNumbers([...invented, ...unsure], known));
    }
  }
  const { count } = run.hints;
  if (count && count > 1 && Array.isArray(result) && result.length !== count) {
    findings.push(doubt("count", `The task asks for ${count}, and the result has ${result.length}.`));
  }
  return { findings, copied, isCopied };
}
