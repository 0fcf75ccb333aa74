// Hands a recording to the learner that a model's run goes through.
import type { RunContext } from "../agent/context.ts";
import { workOf } from "../agent/recipe/answers.ts";
import { lessonFrom } from "../agent/recipe/lesson.ts";
import { LegworkError } from "../base/errors.ts";
import type { RecipeDefinition } from "../contract/recipes.ts";
import type { FinishRequest } from "../contract/recordings.ts";
import { type Learned, learnRecipe } from "../recipes/learn/learn.ts";
import { type OpenRun, trace, type Written } from "./as-run.ts";
import { type Judgement, judgeDemonstration } from "./judge.ts";
import { resultOf } from "./result.ts";
import type { Review } from "./review.ts";
import type { Shown } from "./shown.ts";
import { addressWithVars, Writer } from "./writing.ts";

export type Order = Omit<FinishRequest, "vars" | "steps"> & {
  task: string;
  /** It is to stand among the steps of another recipe, so it needs no proof of its own. */
  isPart?: boolean;
};

export const urlOf = (step: Shown | undefined): string | undefined =>
  step?.deed?.action.type === "goto" ? step.deed.action.url : step?.url;

export function secretsOf({ secrets }: Review): RecipeDefinition["secrets"] {
  const byName = Map.groupBy(secrets, ([, name]) => name);
  const hostsOf = (uses: [Shown, string][]): string[] => [...new Set(uses.flatMap(([{ host }]) => host ?? []))];
  return Object.fromEntries([...byName].map(([name, uses]) => [name, hostsOf(uses)]));
}

/** The work as a run that has just ended. `placed` has the step that stands at each place of its trace. */
export function runOf(
  open: OpenRun,
  review: Review,
  order: Order,
  writer = new Writer(review),
): { run: RunContext; placed: Shown[] } {
  const { start, steps, vars, keys } = review;
  const began = urlOf(start);
  if (!start || !began?.startsWith("http"))
    throw new LegworkError("conflict", "No page has been opened. Open the site, and show the task there.");
  const url = order.url ?? addressWithVars(review, began);
  // The values stay with the recorder. The run needs only the names.
  const secrets = Object.entries(secretsOf(review)).map(([name, domains]) => [name, { value: `{{${name}}}`, domains }]);
  const { task, schema, confirm } = order;
  const run = open({
    task,
    url,
    schema,
    confirm,
    vars: Object.fromEntries(vars),
    secrets: Object.fromEntries(secrets),
  });
  const nothing = { exchanges: [], dialogs: [], glimpses: [], files: [] };
  const opened = {
    id: start.id,
    from: "about:blank",
    url: start.url,
    navigated: true,
    journal: nothing,
    after: start.after,
  };
  const written: Written[] = [
    { step: opened, action: { type: "goto", url } },
    ...steps.flatMap((step) => writer.write(step)),
  ];
  const placed = trace(run, written);
  const onlyFetches = keys.size > 0 || steps.some(({ journal }) => journal.files.length > 0);
  const changes = order.changes ?? (!onlyFetches || workOf(run).length > 0);
  run.trace.brief = { changes, mustNotSend: false, repeats: false, compares: false, conditional: false };
  return { run, placed };
}

export interface Attempt extends Learned, Judgement {
  run: RunContext;
  placed: Shown[];
}

export function attempt(open: OpenRun, review: Review, order: Order, taken: string[]): Attempt {
  const writer = new Writer(review, taken);
  const { run, placed } = runOf(open, review, order, writer);
  const proofs = review.steps.flatMap(({ mark }) => (mark?.kind === "proof" ? mark.text : []));
  const { result, list } = resultOf(review, order.schema);
  const { evidence, settled } = judgeDemonstration(run, proofs, result !== null);
  const lesson = lessonFrom(run, { outcome: { result, evidence, verified: "evidence", error: null }, settled });
  const optional = placed.flatMap(({ id }, at) => (review.edits.get(id)?.optional ? at : []));
  const byHand = { fixed: writer.fixed, taken, optional, list };
  const learned = lesson ? learnRecipe({ ...lesson, count: undefined, byHand }) : { recipe: undefined, drafts: [] };
  return { ...learned, run, placed, evidence, settled };
}

/** The steps that the learner would leave to a model, by their ids, each with the reason. */
export function judgedIn({ drafts, placed }: Attempt): Map<string, string> {
  return new Map(
    drafts.flatMap(({ step, seen }): [string, string][] => {
      const id = placed[seen?.at ?? -1]?.id;
      return step.judged && id !== undefined ? [[id, step.judged.why]] : [];
    }),
  );
}

/** Whether the learner can tell where a page shows the value that was pointed at in this step. */
export function canBeRead(review: Review, step: Shown, { task }: Order, { run }: Attempt): boolean {
  const keys = new Map([...review.keys].filter(([each]) => each === step));
  const { result } = resultOf({ ...review, keys }, undefined);
  const lesson = lessonFrom(run, { outcome: { result, evidence: [], verified: "evidence", error: null } });
  const byHand = { fixed: [], taken: [], optional: [] };
  const again = lesson && learnRecipe({ ...lesson, task, schema: undefined, steps: [], byHand });
  return again?.recipe?.result.from === "page";
}
