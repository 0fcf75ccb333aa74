import { parseInstructions } from "../agent/instructions/parse.ts";
import { allVars } from "../base/templates.ts";
import type { Recipe } from "../contract/recipes.ts";
import type { RunRequest } from "../contract/runs.ts";
import { keyOf } from "../recipes/key.ts";
import type { RecipeLibrary } from "../recipes/library.ts";
import { misfitOf, type RecipeInput, sparesOf } from "../recipes/match.ts";

/** How a request is likely to be done, as far as can be told before a page is open. */
export interface Forecast {
  /** `first`: a model does it once, and later runs replay that. */
  model: "never" | "first" | "always";
  recipeId?: string;
  /** The vars that a recipe leaves aside. Undefined where a model will decide. */
  spare?: string[];
}

export async function forecast(recipes: RecipeLibrary, tenantId: string, request: RunRequest): Promise<Forecast> {
  const { task = "", url, schema, actions, recipe: id, mode = "auto", learn, workspace, dryRun } = request;
  if (mode !== "auto") return { model: "always" };
  const givesText = !schema || schema.type === "string";
  if (actions || (id === undefined && givesText && parseInstructions(task))) return { model: "never" };
  if (id === undefined && (learn === false || workspace)) return { model: "always" };

  const offerTo = ({ curated }: Recipe): RecipeInput => ({
    task,
    vars: allVars(request.vars),
    varNames: Object.keys(request.vars ?? {}),
    secrets: Object.keys(request.secrets ?? {}),
    isChosen: curated || id !== undefined,
  });
  const known = id ? [await recipes.get(tenantId, id)] : await recipes.withKey(tenantId, keyOf({ task, url, schema }));
  const recipe = known
    .toSorted((a, b) => Number(b.curated) - Number(a.curated))
    .find((each) => !misfitOf(each, offerTo(each)));
  if (!recipe) return { model: id !== undefined || dryRun ? "always" : "first" };
  if (recipe.needsModel) return { model: "always", recipeId: recipe.id };
  return { model: "never", recipeId: recipe.id, spare: sparesOf(recipe, offerTo(recipe)) };
}
