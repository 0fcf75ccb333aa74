import { namesIn } from "../../base/templates.ts";
import type { RecipeDefinition } from "../../contract/recipes.ts";
import { learnRecipe } from "../../recipes/learn/learn.ts";
import type { SeenStep } from "../../recipes/learn/lesson.ts";
import type { RunContext } from "../context.ts";
import type { RunOutcome } from "../host.ts";
import { failureOf } from "../literal.ts";
import { filesSavedBy, heldData, type TraceStep } from "../trace.ts";
import { submitsOf } from "../verifier/submits.ts";
import { closingSources, pagesSinceWrite } from "./conclude.ts";
import type { Played } from "./play-step.ts";

/** A tool's own steps, such as the clicks on "next" in an extraction, begin after it and end before it. */
const isInner = (steps: TraceStep[], at: number): boolean =>
  steps.slice(at + 1).some(({ index }) => index < (steps[at]?.index ?? 0));

function seenSteps(run: RunContext): SeenStep[] {
  const { steps, pages } = run.trace;
  const writes = new Set(submitsOf(run).submits.flatMap(({ at, kind }) => (kind === "write" ? at : [])));
  return steps.map((step, at) => ({
    ...step,
    writes: writes.has(at),
    before: pages.findLast((page) => page.at <= at),
    after: pages.find((page) => page.at > at),
  }));
}

function hostsOf({ trace: { steps, pages } }: RunContext): string[] {
  const documents = steps.flatMap(({ outcome }) =>
    outcome.result.ok ? outcome.requests.filter(({ kind }) => kind === "document") : [],
  );
  const urls = [...pages, ...documents].flatMap(({ url }) =>
    url.startsWith("http") ? (URL.parse(url)?.hostname ?? []) : [],
  );
  return [...new Set(urls)];
}

/** What a replay had done when a model took over at the trace's step `from`. */
export interface Takeover {
  recipe: RecipeDefinition;
  played: Played[];
  from: number;
}

/** The recipe that a verified run teaches. It holds no secret, even one that the task spells out. */
export function recipeFrom(run: RunContext, outcome: RunOutcome, takeover?: Takeover): RecipeDefinition | undefined {
  const { task = "", url, schema, vars = {}, secrets = {} } = run.request;
  const { steps, pages } = run.trace;
  const seen = seenSteps(run);
  const from = takeover?.from ?? (url === undefined ? 0 : 1);
  const own = seen.filter((_, at) => {
    const step = steps[at];
    return step && at >= from && step.action.type !== "done" && !failureOf(step) && !isInner(steps, at);
  });
  const page = pages.at(-1);
  const mentioned = new Set([...Object.keys(vars), ...namesIn(`${task} ${url}`)]);
  const learned =
    page &&
    learnRecipe({
      task,
      url,
      schema,
      page,
      varNames: Object.keys(vars),
      vars: new Map([...run.vars].filter(([name]) => mentioned.has(name))),
      secrets: Object.fromEntries(Object.entries(secrets).map(([name, { domains }]) => [name, domains])),
      domains: hostsOf(run),
      replayed: takeover?.played.map(({ step, at }) => ({ step, seen: at === undefined ? undefined : seen[at] })) ?? [],
      assumes: takeover?.recipe.assumes ?? {},
      steps: own,
      snapshots: steps.flatMap(({ snapshot }) => snapshot ?? []),
      shown: closingSources(run).map(({ raw }) => raw),
      count: run.intent.count,
      pages: pagesSinceWrite(run),
      files: filesSavedBy(steps),
      extracted:
        steps.findLast(({ data }) => data !== undefined)?.action.type === "extract" ? heldData(run.trace) : undefined,
      result: outcome.result,
      evidence: outcome.evidence,
      resultJudged: steps.at(-1)?.judged ?? false,
    });
  return run.host.redactor.deep(learned);
}
