import { LegworkError } from "../../base/errors.ts";
import { misfitOf, sparesOf } from "../../recipes/match.ts";
import { hasModel, type RunContext } from "../context.ts";
import { leaveToPlanner, type Moves, type RunEnd } from "../moves.ts";
import { open } from "../steps/open.ts";
import { listed } from "../text.ts";
import type { Verified } from "../verifier/judge.ts";
import { type NoRecipe, recipeInputOf } from "./choose.ts";
import { recipeFrom } from "./lesson.ts";
import { trySave } from "./save.ts";

const EYES_REQUIRED = "Vision mode needs a model. Set GEMINI_API_KEY, GROQ_API_KEY or OPENAI_BASE_URL.";
const MODEL_REQUIRED =
  "This task is not a list of literal steps, so it needs a model. Set GEMINI_API_KEY, GROQ_API_KEY or " +
  'OPENAI_BASE_URL, or word it as steps: Fill "Email" with {{email}}, click "Sign up", then wait for "Welcome".';

/** Saves what a model's verified run teaches, before the run ends, so that the next one finds it. */
async function learnFrom(run: RunContext, verified: Verified): Promise<{ id?: string; told: string }> {
  if (run.trace.steps[0]?.action.type !== "goto") {
    return { told: "None was saved, as the run began on a page that was already open." };
  }
  if (!verified.verdict) return { told: "None was saved, as no verdict could be had on this run." };
  const definition = await trySave(run, async () => recipeFrom(run, verified));
  const misfit = definition && misfitOf(definition, recipeInputOf(run, { curated: false }));
  if (misfit) return { told: `None was saved, as it could not do this very run: ${misfit}.` };
  const saved = definition && (await trySave(run, (library, tenantId) => library.learn(tenantId, definition)));
  if (!saved) return { told: "This run could not be saved as one." };
  const spares = sparesOf(definition, recipeInputOf(run, saved));
  if (spares.length > 0) run.host.reportIgnored?.(spares);
  const aside = spares.length > 0 ? ` It ignores ${listed(spares)}.` : "";
  return { id: saved.id, told: `This run was saved as version ${saved.version}. ${saved.summary}${aside}` };
}

/** Leaves a task that has no recipe to the planner, and makes one of what it did. */
export async function* planAndLearn(run: RunContext, { note, mayLearn }: NoRecipe): Moves<RunEnd> {
  const { host, request, hints, driver } = run;
  host.update({ recipeNote: note });
  if (!hasModel(run))
    throw new LegworkError("model_required", request.mode === "vision" ? EYES_REQUIRED : MODEL_REQUIRED);
  host.update({ via: "model" });
  const isBlank = !driver.url.startsWith("http");
  const url = request.url ?? (isBlank || hints.throughPortal ? hints.entryUrl : undefined);
  yield* open(run, url);
  const canTeach = mayLearn && (isBlank || url !== undefined);
  const verified = yield* leaveToPlanner(run, { verdict: canTeach ? "wanted" : undefined });
  return {
    outcome: verified.outcome,
    async keep(final) {
      if (!mayLearn || final.error || verified.outcome.error) return;
      const { id = null, told } = await learnFrom(run, verified);
      host.update({ recipeId: id, recipeNote: `${note} ${told}` });
    },
  };
}
