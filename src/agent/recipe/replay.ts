import { LegworkError } from "../../base/errors.ts";
import type { Failure } from "../../contract/errors.ts";
import type { Recipe, RecipeDefinition, RecipeStep } from "../../contract/recipes.ts";
import { commonDomains } from "../../recipes/bounds.ts";
import { definitionSchema } from "../../recipes/library.ts";
import { varsUsed } from "../../recipes/match.ts";
import { asAnswer } from "../../recipes/words.ts";
import { canAskModel, type RunContext } from "../context.ts";
import type { RunOutcome } from "../host.ts";
import { failureOf } from "../literal.ts";
import { workWithModel } from "../planner/loop.ts";
import { takeStep } from "../steps/take-step.ts";
import { submitsOf } from "../verifier/submits.ts";
import { failed } from "../verifier/verify.ts";
import { conclude, refusalOf } from "./conclude.ts";
import { stepsTakenOf } from "./judged.ts";
import { keep } from "./keep.ts";
import { recipeFrom } from "./lesson.ts";
import { guardAgainstRepeats, isBeyondMending } from "./mend.ts";
import { type Played, playStep } from "./play-step.ts";
import { vetted } from "./vetting.ts";

const CHOOSE = "The steps above were taken for you. Take the next one: your choice is final, so look before you act.";
const GO_ON = "The steps above were taken for you. Go on to the end of the task, and repeat none of them.";

interface Replay {
  recipe: Recipe;
  /** The run, held to the recipe's domains and secrets. */
  bound: RunContext;
  /** The run as a model may have it: bound too, unless the recipe is only a short cut that nobody asked for. */
  free: RunContext;
  played: Played[];
}

function boundTo(run: RunContext, recipe: Recipe): RunContext {
  const secrets = [...run.secrets].flatMap(([name, secret]) => {
    const listed = Object.entries(recipe.secrets).find(([each]) => name === each || name === `${each}.totp`)?.[1];
    return listed ? [[name, { ...secret, domains: commonDomains(secret.domains, listed) }] as const] : [];
  });
  return { ...run, allowedDomains: recipe.domains, secrets: new Map(secrets) };
}

function withAnswer(run: RunContext, { yesOrNo }: RecipeStep): RunContext {
  return yesOrNo ? { ...run, vars: new Map(run.vars).set(yesOrNo, asAnswer(run.vars.get(yesOrNo) ?? "")) } : run;
}

function note({ bound, recipe }: Replay, text: string): void {
  bound.host.update({ recipeNote: `Version ${recipe.version} of the recipe ${text}` });
}

async function saveMended(replay: Replay, mended: RecipeDefinition, told: string): Promise<void> {
  const { free: run, recipe } = replay;
  const domains = [...new Set([...recipe.domains, ...mended.domains])];
  const secrets = Object.fromEntries(
    Object.entries(mended.secrets).map(([name, hosts]) => [name, recipe.secrets[name] ?? hosts]),
  );
  const kept = { secrets, domains, task: recipe.task, url: recipe.url, schema: recipe.schema, vars: recipe.vars };
  const saved = await keep(run, (library, tenantId) => library.mend(tenantId, recipe, { ...mended, ...kept }));
  note(replay, saved ? `${told} Saved as version ${saved.version}.` : told);
}

/** Lets a model go on from where the recipe stopped, and keeps what it did as the next version. */
async function mend(replay: Replay, where: string, failure: Failure): Promise<RunOutcome> {
  const { bound, free: run, recipe, played } = replay;
  const told = `stopped ${where}: ${failure.message}`;
  const isFenced = failure.code === "blocked_url" && (run === bound || !failure.message.includes("allowedDomains"));
  if (isFenced || isBeyondMending(run, failure) || !canAskModel(run)) {
    note(replay, told);
    return failed(failure);
  }
  note(replay, `${told} A model took over.`);
  const from = run.trace.steps.length;
  const outcome = await workWithModel(vetted(run, guardAgainstRepeats(run)), true);
  const mended = outcome.error ? undefined : recipeFrom(run, outcome, { recipe, played, from });
  // A model that put one row's bad value right has not mended the recipe.
  const dropsVars =
    mended &&
    recipe.vars.some((name) => varsUsed(recipe).has(name) && !varsUsed(mended).has(name)) &&
    !failure.code.startsWith("target_");
  if (mended && !dropsVars) await saveMended(replay, mended, `${told} A model took over.`);
  return outcome;
}

/** Asks a model for what the recipe leaves to one. The replay goes on if the model takes just the steps expected. */
function consult(replay: Replay, position: number, why: string): Promise<RunOutcome> {
  const { free: run, recipe, played } = replay;
  const ahead = recipe.steps.slice(position);
  note(replay, `leaves ${ahead.length > 0 ? `step ${position}` : "the end"} to a model. ${why}`);
  if (!canAskModel(run)) throw new LegworkError("model_required", `The recipe needs a model here. ${why}`);
  const from = run.trace.steps.length;
  function resume(): Promise<RunOutcome> | undefined {
    const places = stepsTakenOf(run, ahead, from);
    if (!places || (places.length === ahead.length && recipe.result.from === "model")) return undefined;
    played.push(...ahead.slice(0, places.length).map((step, index) => ({ step, at: places[index] })));
    run.host.update({ via: "recipe" });
    return playFrom(replay, position + places.length);
  }
  return workWithModel(vetted(run, guardAgainstRepeats(run)), true, {
    warning: ahead.length > 0 ? CHOOSE : GO_ON,
    resume,
  });
}

async function finish(replay: Replay): Promise<RunOutcome> {
  const { bound, recipe, played } = replay;
  if (recipe.result.from === "model") return consult(replay, recipe.steps.length, recipe.result.why);
  const ending = await conclude(bound, recipe);
  if ("stoppedBy" in ending) return mend(replay, "after its last step", ending.stoppedBy);
  const steps = played.map(({ step }) => step);
  if (steps.some((step, at) => step !== recipe.steps[at]))
    await saveMended(
      replay,
      { ...definitionSchema.parse(recipe), steps },
      "was replayed, and found a changed control by other means.",
    );
  return ending;
}

async function playFrom(replay: Replay, start: number): Promise<RunOutcome> {
  const { bound, recipe, played } = replay;
  for (const [position, step] of [...recipe.steps.entries()].slice(start)) {
    if (!step.action) return consult(replay, position, step.judged?.why ?? "");
    const isLast = position === recipe.steps.length - 1;
    const { failure, ...done } = await playStep(withAnswer(bound, step), step, step.action, isLast);
    if (!failure || done.at !== undefined) played.push(done);
    const hasWritten =
      step.submits && !isLast && submitsOf(bound).submits.some(({ at, kind }) => at === done.at && kind !== "browsing");
    const trouble = failure ?? (hasWritten ? (await refusalOf(bound)).refusal : undefined);
    if (trouble) return mend(replay, `at step ${position}`, trouble);
  }
  return finish(replay);
}

/** Does a run by a recipe, through the same step runner, guards and verifier as a model. */
export async function replayRecipe(run: RunContext, recipe: Recipe): Promise<RunOutcome> {
  const bound = boundTo(run, recipe);
  const free = recipe.curated || run.request.recipe !== undefined ? bound : run;
  const replay = { recipe, bound, free, played: [] };
  run.host.update({
    via: "recipe",
    recipeId: recipe.id,
    recipeNote: `Version ${recipe.version} of the recipe was replayed.`,
  });
  const { url } = run.request;
  const failure = url && failureOf(await takeStep(free, { type: "goto", url }, { isOpening: true }));
  return failure ? failed(failure) : playFrom(replay, 0);
}
