import type { Recipe, RecipeDefinition } from "../../contract/recipes.ts";
import { withReceiptsGained } from "../../recipes/learn/learn.ts";
import { withAnswer } from "../../recipes/receipts/receipts.ts";
import { everyStepOf, keyOfStep, mapSteps } from "../../recipes/tree.ts";
import { ownVars, type RunContext } from "../context.ts";
import type { Verified } from "../verifier/judge.ts";
import { pagesSinceWrite } from "./answers.ts";
import type { ComparedAnswer } from "./conclude.ts";
import { seenSteps } from "./lesson.ts";
import type { PlayedStep } from "./play-step.ts";
import { trySave } from "./save.ts";

const MAX_EXCUSED = 100;

/** Changes the stored recipe as it is now, since other rows of a job may have added to it. It makes no new version. */
async function amend(
  run: RunContext,
  recipe: Recipe,
  change: (now: RecipeDefinition) => RecipeDefinition,
): Promise<void> {
  await trySave(run, (library, tenantId) =>
    library.amend(tenantId, recipe, (now) => run.host.redactor.deep(change(now))),
  );
}

/** The recipe with the judged answers added to its receipts. Without `evidence`, as refusals. */
function withJudgedAnswers(
  run: RunContext,
  recipe: RecipeDefinition,
  compared: ComparedAnswer[],
  evidence: string[] | undefined,
): RecipeDefinition {
  const judged = compared.filter(({ unlike }) => unlike);
  return mapSteps(recipe, (step) => {
    const own = judged.filter(({ played }) => step.receipts && keyOfStep(played.step) === keyOfStep(step));
    const terms = { evidence: evidence ?? [], refused: evidence === undefined };
    const receipts = own.reduce(
      (known, { answer, played }) => withAnswer(known, answer, { ...terms, vars: played.vars ?? ownVars(run) }),
      step.receipts ?? [],
    );
    return own.length > 0 ? { ...step, receipts } : step;
  });
}

/** Saves what a verified replay showed: a new answer, or an old recipe's first receipts. */
export async function rememberSuccess(
  run: RunContext,
  recipe: Recipe,
  played: PlayedStep[],
  compared: ComparedAnswer[],
  verified: Verified,
): Promise<void> {
  const { evidence } = verified.outcome;
  const hasReceipts = recipe.reading !== undefined || everyStepOf(recipe).some(({ receipts }) => receipts);
  if (hasReceipts && !verified.verdict) return;
  const settled = (verified.settled ?? []).filter((key) => key !== "unlike");
  const withExcused = (now: RecipeDefinition): RecipeDefinition => ({
    ...now,
    excused: [...new Set([...(now.excused ?? []), ...settled])].slice(-MAX_EXCUSED),
  });
  if (hasReceipts) return amend(run, recipe, (now) => withExcused(withJudgedAnswers(run, now, compared, evidence)));

  const page = run.trace.pages.at(-1);
  const seen = seenSteps(run, evidence);
  const drafts = played.map(({ step, at }) => ({ step, seen: at === undefined ? undefined : seen[at] }));
  if (!page || drafts.length !== recipe.steps.length || recipe.branches) return;
  const ending = { vars: ownVars(run), page, pages: pagesSinceWrite(run), files: [] };
  await amend(run, recipe, (now) => withExcused(withReceiptsGained(now, drafts, ending)));
}

/** Keeps an answer that turned out to be a refusal, so that the next row to get it costs no model call. */
export async function rememberRefusal(run: RunContext, recipe: Recipe, compared: ComparedAnswer[]): Promise<void> {
  const [only, another] = compared.filter(({ unlike }) => unlike);
  if (only && !another) await amend(run, recipe, (now) => withJudgedAnswers(run, now, [only], undefined));
}
