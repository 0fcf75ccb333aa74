import { LegworkError } from "../../base/errors.ts";
import type { Failure } from "../../contract/errors.ts";
import type { Recipe, RecipeDefinition } from "../../contract/recipes.ts";
import { definitionSchema } from "../../recipes/library.ts";
import { varsUsed } from "../../recipes/match.ts";
import { adoptBrief } from "../brief.ts";
import { canAskModel, type RunContext } from "../context.ts";
import { failed } from "../host.ts";
import { type Ending, handOver, leaveToPlanner, type Moves } from "../moves.ts";
import { open } from "../steps/open.ts";
import { submissionsOf } from "../writes/submissions.ts";
import { lostWriteOf } from "../writes/unanswered.ts";
import { boundTo } from "./bounds.ts";
import { type Compared, conclude, objectionsTo } from "./conclude.ts";
import { stepsTakenOf } from "./judged.ts";
import { keep } from "./keep.ts";
import { recipeFrom } from "./lesson.ts";
import { type Played, playStep } from "./play-step.ts";
import { rememberRefusal, rememberSuccess } from "./remember.ts";

const CHOOSE = "The steps above were taken for you. Take the next one: your choice is final, so look before you act.";
const GO_ON = "The steps above were taken for you. Go on to the end of the task, and repeat none of them.";
const FINAL_CODES = /^(?:blocked_secret|blocked_download|browser_crashed|outcome_unknown|file_not_found)$/;
const FINAL_REASONS = /^(?:ambiguous_date|known_refusal|must_not_send)$/;

interface Replay {
  recipe: Recipe;
  /** The run, held to the recipe's domains and secrets. */
  bound: RunContext;
  /** The run as a model may have it: bound too, unless the recipe is only a short cut that nobody asked for. */
  free: RunContext;
  played: Played[];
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
  const { task, url, schema, vars, confirm } = recipe;
  const next = { ...mended, secrets, domains, task, url, schema, vars, confirm };
  const saved = await keep(run, (library, tenantId) => library.mend(tenantId, recipe, next));
  note(replay, saved ? `${told} Saved as version ${saved.version}.` : told);
}

/** Whether a model could only make it worse: by guessing, by leaving the recipe's sites, or by sending twice. */
function isBeyondMending({ bound, free }: Replay, { code, reason }: Failure): boolean {
  const isFenced = code === "blocked_url" && (free === bound || reason !== "outside_domains");
  return isFenced || FINAL_CODES.test(code) || FINAL_REASONS.test(reason ?? "") || lostWriteOf(free) !== undefined;
}

/** Lets a model go on from where the recipe stopped, and keeps what it did as the next version. */
async function* mend(replay: Replay, where: string, failure: Failure, compared: Compared[] = []): Moves<Ending> {
  const { free: run, recipe, played } = replay;
  const told = `stopped ${where}: ${failure.message}`;
  note(replay, told);
  if (isBeyondMending(replay, failure) || !canAskModel(run)) return { outcome: failed(failure) };
  note(replay, `${told} A model took over.`);
  const from = run.trace.steps.length;
  const sentBefore = submissionsOf(run).length;
  const warning = `${GO_ON} They stopped here: ${failure.reason === "verdict" ? "the task is not done yet." : failure.message}`;
  const verdict = failure.reason === "verdict" ? "needed" : run.request.learn === false ? undefined : "wanted";
  const verified = yield* leaveToPlanner(run, { warning, verdict });
  return {
    outcome: verified.outcome,
    async keep(final) {
      const code = final.error?.code;
      const wasRefusal = (code === "gave_up" || code === "not_verified") && submissionsOf(run).length === sentBefore;
      if (wasRefusal) return rememberRefusal(run, recipe, compared);
      const mended = final.error || !verified.verdict ? undefined : recipeFrom(run, verified, { recipe, played, from });
      if (!mended) return;
      // A model that put one row's bad value right has not mended the recipe.
      const dropsVar = recipe.vars.some((name) => varsUsed(recipe).has(name) && !varsUsed(mended).has(name));
      if (!dropsVar || failure.code.startsWith("target_"))
        await saveMended(replay, mended, `${told} A model took over.`);
    },
  };
}

/** Asks a model for what the recipe leaves to one. Gives nothing if it took just the steps expected, and the replay goes on. */
async function* consult(replay: Replay, why: string): Moves<Ending | undefined> {
  const { free: run, recipe, played } = replay;
  const position = played.length;
  const ahead = recipe.steps.slice(position);
  note(replay, `leaves ${ahead.length > 0 ? `step ${position}` : "the end"} to a model. ${why}`);
  if (!canAskModel(run)) throw new LegworkError("model_required", `The recipe needs a model here. ${why}`);
  const from = run.trace.steps.length;
  function isOver(): boolean {
    const places = stepsTakenOf(run, ahead, from);
    return places !== undefined && !(places.length === ahead.length && recipe.result.from === "model");
  }
  const ending = yield* handOver(run, { warning: ahead.length > 0 ? CHOOSE : GO_ON, isOver });
  if (ending) return ending;
  const places = stepsTakenOf(run, ahead, from) ?? [];
  played.push(
    ...ahead.slice(0, places.length).map((step, index) => ({ step, position: position + index, at: places[index] })),
  );
  run.host.update({ via: "recipe" });
  return undefined;
}

async function* finish(replay: Replay): Moves<Ending> {
  const { bound, recipe, played } = replay;
  const conclusion = yield* conclude(bound, recipe, played);
  if ("stoppedBy" in conclusion)
    return yield* mend(replay, "after its last step", conclusion.stoppedBy, conclusion.compared);
  const { verified, compared } = conclusion;
  const steps = played.map(({ step }) => step);
  const hasHealed = steps.some((step, at) => step !== recipe.steps[at]);
  return {
    outcome: verified.outcome,
    async keep(final) {
      if (final.error) return;
      if (!hasHealed) return rememberSuccess(bound, recipe, played, compared, verified);
      const healed = { ...definitionSchema.parse(recipe), steps };
      await saveMended(replay, healed, "was replayed, and found a changed control by other means.");
    },
  };
}

/** Takes the next step, and says why the replay cannot go on if it cannot. */
async function* advance({ bound, recipe, played }: Replay): Moves<Failure | undefined> {
  const position = played.length;
  const isLast = position === recipe.steps.length - 1;
  const { failure, ...done } = yield* playStep(bound, recipe.steps, position);
  if (!failure || done.at !== undefined) played.push(done);
  if (failure || isLast) return failure;
  const hasWritten = submissionsOf(bound).some(
    ({ at, kind }) => at === done.at && (kind === "work" || kind === "sign-in"),
  );
  return hasWritten ? (await objectionsTo(bound, recipe)).refusal : undefined;
}

/** Does a run by a recipe, through the same steps, guards and verifier as a model's. */
export async function* replayRecipe(run: RunContext, recipe: Recipe): Moves<Ending> {
  const bound = boundTo(run, recipe);
  const free = recipe.curated || run.request.recipe !== undefined ? bound : run;
  const replay: Replay = { recipe, bound, free, played: [] };
  run.host.update({ via: "recipe", recipeId: recipe.id });
  note(replay, "was replayed.");
  if (recipe.brief) adoptBrief(run, recipe.brief, true);
  run.trace.mustSend = recipe.steps.some(({ receipts }) => receipts?.some(({ exchange }) => exchange));
  yield* open(free, run.request.url);
  for (;;) {
    const position = replay.played.length;
    const step = recipe.steps[position];
    const why = step ? step.judged?.why : recipe.result.from === "model" ? recipe.result.why : undefined;
    if (why !== undefined) {
      const ending = yield* consult(replay, why);
      if (ending) return ending;
    } else if (step) {
      const failure = yield* advance(replay);
      if (failure) return yield* mend(replay, `at step ${position}`, failure);
    } else return yield* finish(replay);
  }
}
