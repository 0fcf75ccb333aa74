import { LegworkError } from "../../base/errors.ts";
import type { Recipe } from "../../contract/recipes.ts";
import { keyOf, misfitOf, type Offer } from "../../recipes/match.ts";
import { canAskModel, type RunContext } from "../context.ts";
import type { RunOutcome } from "../host.ts";
import { keep } from "./keep.ts";
import { recipeFrom } from "./lesson.ts";

/** A recipe to replay, or why there is none and whether this run can teach one. */
export type Choice = { recipe: Recipe } | { note: string; mayLearn: boolean };

const offerOf = ({ vars, request }: RunContext): Offer => ({
  vars,
  varNames: Object.keys(request.vars ?? {}),
  secrets: Object.keys(request.secrets ?? {}),
});

async function named(run: RunContext, id: string): Promise<Choice> {
  const recipe = await run.services.recipes.get(run.host.tenantId, id);
  const misfit = misfitOf(recipe, offerOf(run));
  if (!misfit) return { recipe };
  const note = `The recipe ${id} does not fit this run: ${misfit}.`;
  if (!canAskModel(run)) throw new LegworkError("model_required", `${note} Only a model could do it.`);
  // Whoever names a recipe relies on its domains.
  run.allowedDomains = recipe.domains;
  return { note, mayLearn: false };
}

export async function chooseRecipe(run: RunContext): Promise<Choice> {
  const { recipe: id, learn, mode = "auto", workspace, task = "", url, vars = {}, schema } = run.request;
  if (id !== undefined) return named(run, id);
  if (learn === false) return { note: "No recipe was used or saved, as learn is false.", mayLearn: false };
  if (mode !== "auto" || workspace)
    return { note: "Recipes are for runs in auto mode with no workspace.", mayLearn: false };

  const key = keyOf({
    task: run.host.redactor.text(task),
    url: url && run.host.redactor.text(url),
    vars: Object.keys(vars),
    schema,
  });
  const known = await run.services.recipes.withKey(run.host.tenantId, key);
  const offer = offerOf(run);
  const recipe = known.find((each) => !misfitOf(each, offer));
  if (recipe) return { recipe };
  const [nearest] = known;
  const note = nearest
    ? `The recipe ${nearest.id} does not fit this run: ${misfitOf(nearest, offer)}.`
    : "No recipe had this task, address, var names and schema.";
  return { note, mayLearn: true };
}

/** Saves what a model's verified run teaches, before the run ends, so that the next one finds it. */
export async function learnFrom(run: RunContext, outcome: RunOutcome, note: string): Promise<void> {
  if (run.trace.steps[0]?.action.type !== "goto") {
    run.host.update({ recipeNote: `${note} None was saved, as the run began on a page that was already open.` });
    return;
  }
  const saved = await keep(run, async (library, tenantId) => {
    const definition = recipeFrom(run, outcome);
    return definition && library.learn(tenantId, definition);
  });
  const ending = saved ? `This run was saved as version ${saved.version}.` : "This run could not be saved as one.";
  run.host.update({ recipeId: saved?.id ?? null, recipeNote: `${note} ${ending}` });
}
