import type { Recipe, RecipeDefinition } from "../contract/recipes.ts";
import { pathsOf } from "./tree.ts";

type Summary = Pick<Recipe, "needsModel" | "modelSteps" | "summary">;

const BY_EXTRACTION = "No table or run of cards holds the result, so a model extracts it.";

/** Whether a recipe replays with no model, and if not, where it needs one and why. */
export function summaryOf(recipe: RecipeDefinition): Summary {
  const found = pathsOf(recipe).flatMap(({ steps, result }) => [
    ...steps.flatMap(({ judged }, step) => (judged ? { step, why: judged.why } : [])),
    ...(result.from === "model" ? [{ step: steps.length, why: result.why }] : []),
    ...(result.from === "extract" ? [{ step: steps.length, why: BY_EXTRACTION }] : []),
  ]);
  const modelSteps = [...new Map(found.map((each) => [JSON.stringify(each), each])).values()];
  const told = modelSteps.map(
    ({ step, why }) => `${step < recipe.steps.length ? `For step ${step}` : "For the end"}: ${why}`,
  );
  const summary = told.length === 0 ? "It replays with no model." : `It needs a model. ${told.join(" ")}`;
  return { needsModel: told.length > 0, modelSteps, summary };
}
