import { LegworkError } from "../../base/errors.ts";
import type { Recipe } from "../../contract/recipes.ts";
import { separatorIn } from "../../recipes/items.ts";
import { definitionSchema } from "../../recipes/library.ts";
import { pathsFitting, sparesOf } from "../../recipes/match.ts";
import { allSteps, keyOfStep, type Path } from "../../recipes/tree.ts";
import { adoptBrief } from "../brief.ts";
import { canAskModel, ownVars, type RunContext } from "../context.ts";
import { handOver, type Moves, type RunEnd } from "../moves.ts";
import { open } from "../steps/open.ts";
import { listed } from "../text.ts";
import type { Verified } from "../verifier/judge.ts";
import { limitedTo } from "./bounds.ts";
import { recipeInputOf } from "./choose.ts";
import { pathsAhead } from "./choose-path.ts";
import { conclude } from "./conclude.ts";
import { isThere } from "./find-target.ts";
import { recipeFrom } from "./lesson.ts";
import { GO_ON, mend, noteReplay, type Replay, saveMended } from "./mend.ts";
import { stepsTakenOf } from "./model-steps.ts";
import { playNode } from "./play-group.ts";
import type { PlayedStep } from "./play-step.ts";
import { rememberSuccess } from "./update-receipts.ts";

const CHOOSE = "The steps above were taken for you. Take the next one: your choice is final, so look before you act.";

/** Whether this run may teach a loop, which a first run with a list of one item could not. */
function mayTeachLoop({ forModel: run, recipe, path, played }: Replay): boolean {
  const hasList = [...ownVars(run).values()].some((value) => separatorIn(value) !== undefined);
  const isLeftToModel = path.result.from === "model" && played.length === path.steps.length;
  return isLeftToModel && hasList && recipe.brief?.repeats === true && !recipe.curated && run.request.learn !== false;
}

/** Saves what the model did in place of the hand-over, if that needs no model. */
async function keepLoop(replay: Replay, verified: Verified, from: number): Promise<void> {
  const { forModel: run, path, played } = replay;
  const found = verified.verdict && recipeFrom(run, verified, { recipe: path, played, from });
  if (found && found.result.from !== "model") await saveMended(replay, [found], "left the end to a model.");
}

/** Hands a step or the end to a model. Returns undefined if the replay can go on afterwards. */
async function* leaveStepToModel(replay: Replay, why: string): Moves<RunEnd | undefined> {
  const { forModel: run, path, played } = replay;
  const ahead = path.steps.slice(played.length);
  noteReplay(replay, `leaves ${ahead.length > 0 ? `step ${played.length}` : "the end"} to a model. ${why}`);
  if (!canAskModel(run)) throw new LegworkError("model_required", `The recipe needs a model here. ${why}`);
  const from = run.trace.steps.length;
  function isOver(): boolean {
    const places = stepsTakenOf(run, ahead, from);
    return places !== undefined && !(places.length === ahead.length && path.result.from === "model");
  }
  const verdict = mayTeachLoop(replay) ? "wanted" : undefined;
  const ending = yield* handOver(run, { warning: ahead.length > 0 ? CHOOSE : GO_ON, isOver, verdict });
  if (ending)
    return {
      outcome: ending.outcome,
      keep: async (final) => (verdict && !final.error ? keepLoop(replay, ending, from) : undefined),
    };
  const places = stepsTakenOf(run, ahead, from) ?? [];
  played.push(...ahead.slice(0, places.length).map((step, index) => ({ step, at: places[index] })));
  run.host.update({ via: "recipe" });
  return undefined;
}

async function* finish(replay: Replay): Moves<RunEnd> {
  const { limited, recipe, path, played } = replay;
  const conclusion = yield* conclude(limited, path, played);
  const { compared } = conclusion;
  if ("stoppedBy" in conclusion)
    return yield* mend(replay, "after its last step", { failure: conclusion.stoppedBy, compared });
  const { verified } = conclusion;
  if (verified.verdict) noteReplay(replay, `was replayed, and a model checked the outcome. ${verified.doubted}`);
  const steps = played.map(({ step }) => step);
  const hasHealed = steps.some((step, at) => step !== path.steps[at]);
  return {
    outcome: verified.outcome,
    async keep(final) {
      if (final.error) return;
      if (hasHealed)
        await saveMended(replay, [{ ...path, steps }], "was replayed, and found a changed control by other means.");
      else await rememberSuccess(limited, recipe, played, compared, verified);
    },
  };
}

/**
 * Plays the next node. If it is blocked, a skipped optional step, such as closing a dialog that
 * came late, is tried first.
 */
async function* advance({ limited, path, played }: Replay, isOpenEnded: boolean): Moves<PlayedStep> {
  const step = path.steps[played.length];
  if (!step) throw new Error("The path has no further step.");
  const place = { isOpenEnded, excused: path.excused };
  const done = yield* playNode(limited, step, place);
  const skipped = played.findLast(({ wasAbsent }) => wasAbsent);
  const isBlocked = done.at === undefined && !done.inner && done.failure?.code.startsWith("target_");
  if (!isBlocked || !skipped || !(await isThere(limited, skipped.step))) return done;
  const late = yield* playNode(limited, skipped.step, place);
  played[played.indexOf(skipped)] = late;
  return late.failure ? done : yield* playNode(limited, step, place);
}

/** Switches to another path, which shares the steps so far but has its own expectations. */
function follow(replay: Replay, path: Path): void {
  if (path === replay.path) return;
  for (const [at, played] of replay.played.entries()) {
    const own = path.steps[at];
    if (own && keyOfStep(own) === keyOfStep(played.step)) played.step = own;
  }
  replay.path = path;
}

function begin(run: RunContext, recipe: Recipe): { replay: Replay; paths: Path[] } {
  const limited = limitedTo(run, recipe);
  const forModel = recipe.curated || run.request.recipe !== undefined ? limited : run;
  const definition = definitionSchema.parse(recipe);
  const input = recipeInputOf(run, recipe);
  const paths = pathsFitting(definition, input);
  const spares = sparesOf(definition, input);
  const noteSuffix = spares.length > 0 ? ` It ignores ${listed(spares)}.` : "";
  if (spares.length > 0) run.host.reportIgnored?.(spares);
  if (recipe.brief) adoptBrief(run, recipe.brief, true);
  const sends = ({ steps }: Path): boolean =>
    allSteps(steps).some(({ receipts }) => receipts?.some(({ exchange }) => exchange));
  run.trace.mustSend = paths.every(sends);
  return { replay: { recipe, path: paths[0] ?? definition, limited, forModel, played: [], noteSuffix }, paths };
}

/** Why a model must take over at this position of a path, if it must. */
function whyModelAt({ steps, result }: Path, position: number): string | undefined {
  const step = steps[position];
  if (step) return step.judged?.why;
  return result.from === "model" ? result.why : undefined;
}

/** Does a run by a recipe, through the same steps, guards and verifier as a model's. */
export async function* replayRecipe(run: RunContext, recipe: Recipe): Moves<RunEnd> {
  let { replay, paths } = begin(run, recipe);
  const { played } = replay;
  run.host.update({ via: "recipe", recipeId: recipe.id });
  noteReplay(replay, "was replayed.");
  yield* open(replay.forModel, run.request.url);
  for (;;) {
    const position = played.length;
    paths = await pathsAhead(replay.limited, paths, position);
    follow(replay, paths[0] ?? replay.path);
    const { steps } = replay.path;
    const step = steps[position];
    const why = whyModelAt(replay.path, position);
    if (why !== undefined) {
      const ending = yield* leaveStepToModel(replay, why);
      if (ending) return ending;
      paths = [replay.path];
      continue;
    }
    if (!step) return yield* finish(replay);
    const nextKeys = new Set(paths.map((path) => path.steps[position + 1]).map((next) => next && keyOfStep(next)));
    // In a loop or before a fork no step is known to be the last, so this one is listed again.
    run.trace.ahead =
      step.steps || paths.length > 1 ? [...allSteps(steps.slice(position)), step] : steps.slice(position);
    const done = yield* advance(replay, position === steps.length - 1 || nextKeys.size > 1);
    if (!done.failure || done.at !== undefined) played.push(done);
    if (done.failure) return yield* mend(replay, `at step ${position}`, done);
  }
}
