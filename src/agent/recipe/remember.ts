import type { Recipe, RecipeDefinition, RecipeStep } from "../../contract/recipes.ts";
import { withReceiptsGained } from "../../recipes/learn/learn.ts";
import { withAnswer } from "../../recipes/receipts/receipts.ts";
import { ownVars, type RunContext } from "../context.ts";
import type { Verified } from "../verifier/judge.ts";
import { pagesSinceWrite } from "./answers.ts";
import type { Compared } from "./conclude.ts";
import { keep } from "./keep.ts";
import { seenSteps } from "./lesson.ts";
import type { Played } from "./play-step.ts";

const MAX_EXCUSED = 100;

/** Changes the stored recipe as it is now, since other rows of a job may have added to it. It makes no new version. */
async function amend(
  run: RunContext,
  recipe: Recipe,
  change: (now: RecipeDefinition) => RecipeDefinition,
): Promise<void> {
  await keep(run, (library, tenantId) => library.amend(tenantId, recipe, (now) => run.host.redactor.deep(change(now))));
}

function withJudged(
  run: RunContext,
  steps: RecipeStep[],
  compared: Compared[],
  evidence: string[] | undefined,
): RecipeStep[] {
  return steps.map((step, position) => {
    const { answer } = compared.find(({ played, unlike }) => unlike && played.position === position) ?? {};
    const judged = { vars: ownVars(run), evidence: evidence ?? [], refused: evidence === undefined };
    return answer ? { ...step, receipts: withAnswer(step.receipts ?? [], answer, judged) } : step;
  });
}

/** Keeps what a verified replay has shown: an answer that a verdict passed, or the first receipts of an older recipe. */
export async function rememberSuccess(
  run: RunContext,
  recipe: Recipe,
  played: Played[],
  compared: Compared[],
  verified: Verified,
): Promise<void> {
  const { evidence } = verified.outcome;
  const hasReceipts = recipe.reading !== undefined || recipe.steps.some(({ receipts }) => receipts);
  if (hasReceipts && !verified.verdict) return;
  const settled = (verified.settled ?? []).filter((key) => key !== "unlike");
  const withExcused = (now: RecipeDefinition): RecipeDefinition => ({
    ...now,
    excused: [...new Set([...(now.excused ?? []), ...settled])].slice(-MAX_EXCUSED),
  });
  if (hasReceipts)
    return amend(run, recipe, (now) => withExcused({ ...now, steps: withJudged(run, now.steps, compared, evidence) }));

  const page = run.trace.pages.at(-1);
  const seen = seenSteps(run, evidence);
  const drafts = played.map(({ step, at }) => ({ step, seen: at === undefined ? undefined : seen[at] }));
  if (!page || drafts.length !== recipe.steps.length) return;
  const ending = { vars: ownVars(run), page, pages: pagesSinceWrite(run), files: [] };
  await amend(run, recipe, (now) => withExcused(withReceiptsGained(now, drafts, ending)));
}

/** Keeps an answer that turned out to be a refusal, so that the next row to get it costs no model call. */
export async function rememberRefusal(run: RunContext, recipe: Recipe, compared: Compared[]): Promise<void> {
  const [only, another] = compared.filter(({ unlike }) => unlike);
  if (only && !another)
    await amend(run, recipe, (now) => ({ ...now, steps: withJudged(run, now.steps, [only], undefined) }));
}
