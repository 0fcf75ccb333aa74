import type { Failure } from "../../contract/errors.ts";
import type { Recipe } from "../../contract/recipes.ts";
import { forked } from "../../recipes/fork.ts";
import { definitionSchema } from "../../recipes/library.ts";
import { varsUsed } from "../../recipes/names-used.ts";
import { summaryOf } from "../../recipes/summary.ts";
import { type Path, pathsOf, treeOf } from "../../recipes/tree.ts";
import { canAskModel, type RunContext } from "../context.ts";
import { failed } from "../host.ts";
import { type HandOver, leaveToPlanner, type Moves, type RunEnd } from "../moves.ts";
import { submissionsOf } from "../writes/submissions.ts";
import { lostWriteOf } from "../writes/unanswered.ts";
import type { ComparedAnswer } from "./conclude.ts";
import { recipeFrom } from "./lesson.ts";
import type { PlayedStep } from "./play-step.ts";
import { trySave } from "./save.ts";
import { rememberRefusal } from "./update-receipts.ts";

export const GO_ON = "The steps above were taken for you. Go on to the end of the task, and repeat none of them.";
const FINAL_CODES = /^(?:blocked_secret|blocked_download|browser_crashed|outcome_unknown|file_not_found)$/;
const FINAL_REASONS = /^(?:ambiguous_date|known_refusal|must_not_send)$/;
const NOT_THERE = /^target_(?:not_found|obscured|disabled)$/;

export interface Replay {
  recipe: Recipe;
  /** The path being followed. Before a fork, the first of those that share the steps so far. */
  path: Path;
  /** The run, limited to the recipe's domains and secrets. */
  limited: RunContext;
  /** The run that a model gets if it takes over: limited too if the recipe is named or curated. */
  forModel: RunContext;
  played: PlayedStep[];
  /** Added to every `recipeNote`. */
  noteSuffix: string;
}

export function noteReplay({ limited, recipe, noteSuffix }: Replay, text: string): void {
  limited.host.update({ recipeNote: `Version ${recipe.version} of the recipe ${text}${noteSuffix}` });
}

function indexOf(recipe: Recipe, path: Path): number {
  const isIt = ({ steps, assumes }: Path): boolean => Bun.deepEquals([steps, assumes], [path.steps, path.assumes]);
  return Math.max(0, pathsOf(definitionSchema.parse(recipe)).findIndex(isIt));
}

/** Saves the next version, with other paths in place of the one that was followed. */
export async function saveMended(replay: Replay, paths: Path[], told: string): Promise<void> {
  const { forModel: run, recipe, path } = replay;
  const { task, url, schema, confirm, signIn } = recipe;
  const all = pathsOf(definitionSchema.parse(recipe));
  const [main, ...others] = all.toSpliced(indexOf(recipe, path), 1, ...paths);
  if (!main) return;
  const tree = treeOf([main, ...others]);
  const secrets = Object.fromEntries(
    Object.entries(tree.secrets).map(([name, hosts]) => [name, recipe.secrets[name] ?? hosts]),
  );
  const domains = [...new Set([...recipe.domains, ...tree.domains])];
  const next = {
    ...tree,
    secrets: { ...(signIn && recipe.secrets), ...secrets },
    domains,
    task,
    url,
    schema,
    confirm,
    signIn,
  };
  const saved = await trySave(run, (library, tenantId) => library.mend(tenantId, recipe, next));
  noteReplay(replay, saved ? `${told} Saved as version ${saved.version}. ${summaryOf(next).summary}` : told);
}

/** Whether a model could only do harm: by guessing, leaving the sites or sending twice. */
function isBeyondMending({ limited, forModel }: Replay, { code, reason }: Failure): boolean {
  const isFenced = code === "blocked_url" && (forModel === limited || reason !== "outside_domains");
  return isFenced || FINAL_CODES.test(code) || FINAL_REASONS.test(reason ?? "") || lostWriteOf(forModel) !== undefined;
}

/** The paths that replace the one that stopped. None if the model only dealt with this row. */
function pathsAfter({ path, played, recipe }: Replay, found: Path, failure: Failure): Path[] {
  const wentOn = found.steps.length > path.steps.length && played.length === path.steps.length;
  const isFork = NOT_THERE.test(failure.code) || failure.reason === "other_page" || wentOn;
  const paths = isFork ? forked(path, found, played.length) : [found];
  // A path that no longer uses a var has only put this row's bad value right.
  const dropsVar = recipe.vars.some((name) => varsUsed(path).has(name) && !varsUsed(found).has(name));
  return dropsVar && paths.length === 1 && !failure.code.startsWith("target_") ? [] : paths;
}

/** Where the replay stopped, so that a person can show the way on from there. */
function placeOf(
  { recipe, path, played }: Replay,
  stop: PlayedStep | object,
): { version: number; path: number; step: number } {
  const step = "step" in stop ? played.indexOf(stop) : -1;
  return { version: recipe.version, path: indexOf(recipe, path), step: step < 0 ? played.length : step };
}

function verdictFor({ request }: RunContext, failure: Failure): HandOver["verdict"] {
  // Once a verdict has said no, only another can say yes.
  if (failure.reason === "verdict") return "needed";
  return request.learn === false ? undefined : "wanted";
}

/** Lets a model go on from where the recipe stopped, and keeps what it did as the next version. */
export async function* mend(
  replay: Replay,
  where: string,
  stop: PlayedStep | { failure: Failure; compared: ComparedAnswer[] },
): Moves<RunEnd> {
  const { forModel: run, recipe, path, played } = replay;
  const failure = stop.failure ?? { code: "internal", message: "It stopped for no reason." };
  const told = `stopped ${where}: ${failure.message}`;
  noteReplay(replay, told);
  if (isBeyondMending(replay, failure)) return { outcome: failed(failure) };
  if (!canAskModel(run))
    return { outcome: failed({ ...failure, details: { ...failure.details, stoppedAt: placeOf(replay, stop) } }) };
  noteReplay(replay, `${told} A model took over.`);
  const from = run.trace.steps.length;
  const sentBefore = submissionsOf(run).length;
  const warning = `${GO_ON} They stopped here: ${failure.reason === "verdict" ? "the task is not done yet." : failure.message}`;
  // What a model does after half a loop is no recipe for the whole.
  const stoppedInLoop = "inner" in stop && stop.inner?.some(({ at }) => at !== undefined);
  const canTeach = run.request.learn !== false && !stoppedInLoop;
  const verified = yield* leaveToPlanner(run, { warning, verdict: verdictFor(run, failure) });
  return {
    outcome: verified.outcome,
    async keep(final) {
      const code = final.error?.code;
      const wasRefusal = (code === "gave_up" || code === "not_verified") && submissionsOf(run).length === sentBefore;
      if (wasRefusal && "compared" in stop) return rememberRefusal(run, recipe, stop.compared);
      const found =
        canTeach && !final.error && verified.verdict && recipeFrom(run, verified, { recipe: path, played, from });
      const paths = found ? pathsAfter(replay, found, failure) : [];
      if (paths.length > 0) await saveMended(replay, paths, `${told} A model took over.`);
    },
  };
}
