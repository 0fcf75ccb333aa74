import { LegworkError } from "../../base/errors.ts";
import { namesIn, stringsIn } from "../../base/templates.ts";
import type { Recipe } from "../../contract/recipes.ts";
import type { RunRequest } from "../../contract/runs.ts";
import { keyOf } from "../../recipes/key.ts";
import { misfitOf, type RecipeInput } from "../../recipes/match.ts";
import { canAskModel, type RunContext } from "../context.ts";

/** Why there is no recipe to replay, and whether this run can teach one. */
export interface NoRecipe {
  note: string;
  mayLearn: boolean;
}

type Choice = { recipe: Recipe } | NoRecipe;

/** A var that only `confirm` or `signIn` names is no part of the work, so a recipe need not use it. */
function isOutsideTask({ confirm, signIn, task, url }: RunRequest, name: string): boolean {
  const isIn = (data: unknown): boolean => stringsIn(data).flatMap(namesIn).includes(name);
  return isIn([confirm?.url, confirm?.task, signIn]) && !isIn([task, url, confirm?.shows]);
}

export const recipeInputOf = ({ vars, request, host }: RunContext, recipe: Pick<Recipe, "curated">): RecipeInput => ({
  task: host.redactor.text(request.task ?? ""),
  vars,
  varNames: Object.keys(request.vars ?? {}).filter((name) => !isOutsideTask(request, name)),
  secrets: Object.keys(request.secrets ?? {}),
  isChosen: recipe.curated || request.recipe !== undefined,
});

async function named(run: RunContext, id: string): Promise<Choice> {
  const recipe = await run.services.recipes.get(run.host.tenantId, id);
  const misfit = misfitOf(recipe, recipeInputOf(run, recipe));
  if (!misfit) return { recipe };
  const note = `The recipe ${id} does not fit this run: ${misfit}.`;
  if (!canAskModel(run)) throw new LegworkError("model_required", `${note} Only a model could do it.`);
  // Whoever names a recipe relies on its domains.
  run.allowedDomains = recipe.domains;
  return { note, mayLearn: false };
}

export async function chooseRecipe(run: RunContext): Promise<Choice> {
  const { recipe: id, learn, mode = "auto", workspace, task = "", url, schema } = run.request;
  if (id !== undefined) return named(run, id);
  if (learn === false) return { note: "No recipe was used or saved, as learn is false.", mayLearn: false };
  if (mode !== "auto" || workspace)
    return { note: "Recipes are for runs in auto mode with no workspace.", mayLearn: false };

  const key = keyOf({
    task: run.host.redactor.text(task),
    url: url && run.host.redactor.text(url),
    schema,
  });
  const found = await run.services.recipes.withKey(run.host.tenantId, key);
  const known = found.toSorted((a, b) => Number(b.curated) - Number(a.curated));
  const recipe = known.find((each) => !misfitOf(each, recipeInputOf(run, each)));
  if (recipe) return { recipe };
  const [nearest] = known;
  const note = nearest
    ? `The recipe ${nearest.id} does not fit this run: ${misfitOf(nearest, recipeInputOf(run, nearest))}.`
    : "No recipe had this task, address and schema.";
  return { note, mayLearn: true };
}
