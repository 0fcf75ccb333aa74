import { maskPasswords } from "../../base/address-passwords.ts";
import { namesIn } from "../../base/templates.ts";
import { hopsOf } from "../../browser/exchanges.ts";
import type { RecipeDefinition } from "../../contract/recipes.ts";
import { learnRecipe } from "../../recipes/learn/learn.ts";
import type { Lesson, SeenStep } from "../../recipes/learn/lesson.ts";
import { withAnswer } from "../../recipes/receipts/receipts.ts";
import type { RunContext } from "../context.ts";
import { failureOf, filesSavedBy, heldData, type PageSeen, pageBefore, type TraceStep } from "../trace.ts";
import { freshSources, quoted } from "../verifier/evidence.ts";
import type { Verified } from "../verifier/judge.ts";
import { provenWriteOf } from "../verifier/proof.ts";
import { sourcesOf } from "../verifier/sources.ts";
import { broughtNextTarget } from "../writes/repeats.ts";
import { isWork, type Submission, submissionsOf } from "../writes/submissions.ts";
import { answerTo, closingSources, pagesSinceWrite } from "./answers.ts";
import type { PlayedStep } from "./play-step.ts";

/**
 * Whether a tool took this step for itself, as `extract` clicks "next". Such a step has a higher
 * index than the tool's, but comes before it in the trace.
 */
const isInner = (steps: TraceStep[], at: number): boolean =>
  steps.slice(at + 1).some(({ index }) => index < (steps[at]?.index ?? 0));

/** The trace position of a tool's first inner step, or of the step itself if it has none. */
const firstOwnStep = (steps: TraceStep[], at: number): number =>
  steps.findIndex(({ index }, place) => place === at || index > (steps[at]?.index ?? 0));

/** The writes that get a receipt: the one that the evidence speaks of, and each other that ends a piece of work. */
function concludingWrites(run: RunContext, evidence: string[]): Submission[] {
  const submissions = submissionsOf(run);
  const proven = provenWriteOf({ run, submissions, sources: sourcesOf(run), quotes: evidence.map(quoted) });
  const concludes = (each: Submission): boolean =>
    each.kind === "work" && isWork(run, each) && each.fate === "accepted" && !broughtNextTarget(run, each);
  return submissions.filter((each) => each === proven || (concludes(each) && each.at < (proven?.at ?? 0)));
}

/** The run's steps as the learner wants them: each with its pages and what it wrote. */
export function seenSteps(run: RunContext, evidence: string[]): SeenStep[] {
  const { trace } = run;
  const submissions = submissionsOf(run);
  const concluding = concludingWrites(run, evidence).map(({ at }) => at);
  const sources = sourcesOf(run);
  return trace.steps.map((step, at) => {
    const write = submissions.find((each) => each.at === at);
    const until = submissions.find((each) => each.at > at)?.at ?? Number.POSITIVE_INFINITY;
    const showsQuote = (text: string): boolean =>
      freshSources(sources, quoted(text), at).some((each) => each.at <= until);
    const hasReceipt = write !== undefined && concluding.includes(at);
    return {
      ...step,
      at,
      signsIn: write?.kind === "sign-in",
      writes: hasReceipt || (write !== undefined && isWork(run, write)),
      fate: write?.fate,
      showsProof: write !== undefined && evidence.some(showsQuote),
      receiptsWith: hasReceipt
        ? (known, vars) => withAnswer(known, answerTo(run, at, at === concluding.at(-1)), { vars, evidence })
        : undefined,
      before: pageBefore(trace, at),
      after: trace.pages.find((page) => page.at > at),
    };
  });
}

/** Whether a failed step had its effect anyway, like a picker that shows its choice elsewhere. */
function hadEffect({ outcome, before, after, fate, traits }: SeenStep): boolean {
  if (!outcome.target || outcome.result.ok || outcome.result.error.code === "conflict") return false;
  const valuesOn = (page: SeenStep["before"]): string[] =>
    page?.fields.flatMap(({ name, value }) => (name === outcome.target?.name ? value : [])) ?? [];
  const hasChanged = before?.text !== after?.text || !Bun.deepEquals(valuesOn(before), valuesOn(after));
  return fate === "accepted" || (hasChanged && !traits.onlyLooks && outcome.result.error.code !== "option_not_found");
}

function hostsOf({ trace: { steps, pages }, request: { confirm } }: RunContext): string[] {
  const worked = steps.filter(({ outcome }) => outcome.result.ok);
  const documents = worked.flatMap(({ outcome }) => outcome.exchanges.filter(({ kind }) => kind === "document"));
  const urls = [
    ...pages,
    ...(confirm ? [confirm] : []),
    ...documents.filter(({ state }) => state !== "held").flatMap(hopsOf),
  ].map(({ url }) => url);
  return [...new Set(urls.filter((url) => url.startsWith("http")).flatMap((url) => URL.parse(url)?.hostname ?? []))];
}

/** What a replay had done when a model took over at the trace's step `from`. */
export interface Takeover {
  recipe: RecipeDefinition;
  played: PlayedStep[];
  from: number;
}

/** The vars, each date as YYYY-MM-DD unless the model entered it as given. */
function varsAsEntered({ vars, host, trace }: RunContext): [string, string][] {
  const entered = trace.steps.map((step) => step.entered);
  return [...vars].map(([name, value]) => {
    const date = entered.includes(value) ? undefined : host.dateOf?.(value)?.slice(0, 10);
    return [name, date ?? value];
  });
}

export function lessonFrom(run: RunContext, verified: Verified, takeover?: Takeover): Lesson | undefined {
  const { task = "", url, schema, vars = {}, secrets = {}, confirm } = run.request;
  const { steps, pages, brief } = run.trace;
  const { result, evidence } = verified.outcome;
  const page = pages.at(-1);
  if (!page) return undefined;
  const seen = seenSteps(run, evidence);
  const from = takeover?.from ?? (url === undefined ? 0 : 1);
  const own = seen.filter((each, at) => {
    const step = steps[at];
    const isModels = step && at >= from && step.action.type !== "done" && !isInner(steps, at);
    return isModels && (!failureOf(step) || hadEffect(each));
  });
  const mentioned = new Set([...Object.keys(vars), ...run.carried, ...namesIn(`${task} ${url}`)]);
  const isExtracted = steps.findLast(({ data }) => data !== undefined)?.action.type === "extract";
  function pagesFrom(step: SeenStep): PageSeen[] {
    const start = firstOwnStep(steps, step.at);
    const first = pages.findLastIndex((each) => each.at <= start);
    return pages.slice(Math.max(0, first));
  }

  return {
    task: maskPasswords(task),
    url,
    schema,
    confirm,
    brief,
    page,
    result,
    evidence,
    varNames: Object.keys(vars),
    vars: new Map(varsAsEntered(run).filter(([name]) => mentioned.has(name))),
    secrets: Object.fromEntries(Object.entries(secrets).map(([name, { domains }]) => [name, domains])),
    domains: hostsOf(run),
    replayed: takeover?.played.map(({ step, at }) => ({ step, seen: at === undefined ? undefined : seen[at] })) ?? [],
    assumes: takeover?.recipe.assumes ?? {},
    held: takeover?.recipe.steps.flatMap(({ expect }) => expect?.holds ?? []) ?? [],
    asked: verified.verdict?.asked ?? [],
    excused: verified.settled ?? [],
    steps: own,
    shown: closingSources(run).map(({ raw }) => raw),
    count: run.hints.count,
    pages: pagesSinceWrite(run),
    files: filesSavedBy(steps),
    extracted: isExtracted ? heldData(run.trace) : undefined,
    resultRule: steps.at(-1)?.rule,
    pagesFrom: (step) => (step ? pagesFrom(step) : [page]),
    resultJudged: steps.at(-1)?.judged ?? false,
  };
}

/** The recipe that a verified run teaches. It holds no secret, even one that the task spells out. */
export function recipeFrom(run: RunContext, verified: Verified, takeover?: Takeover): RecipeDefinition | undefined {
  const lesson = lessonFrom(run, verified, takeover);
  return lesson && run.host.redactor.deep(learnRecipe(lesson).recipe);
}
