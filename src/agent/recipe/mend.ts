import type { Failure } from "../../contract/errors.ts";
import type { Recipe } from "../../contract/recipes.ts";
import { forked } from "../../recipes/fork.ts";
import { definitionSchema } from "../../recipes/library.ts";
import { varsUsed } from "../../recipes/match.ts";
import { summaryOf } from "../../recipes/summary.ts";
import { type Path, pathsOf, treeOf } from "../../recipes/tree.ts";
import { canAskModel, type RunContext } from "../context.ts";
import { failed } from "../host.ts";
import { type Ending, leaveToPlanner, type Moves } from "../moves.ts";
import { submissionsOf } from "../writes/submissions.ts";
import { lostWriteOf } from "../writes/unanswered.ts";
import type { Compared } from "./conclude.ts";
import { keep } from "./keep.ts";
import { recipeFrom } from "./lesson.ts";
import type { Played } from "./play-step.ts";
import { rememberRefusal } from "./remember.ts";

export const GO_ON = "The steps above were taken for you. Go on to the end of the task, and repeat none of them.";
const FINAL_CODES = /^(?:blocked_secret|blocked_download|browser_crashed|outcome_unknown|file_not_found)$/;
const FINAL_REASONS = /^(?:ambiguous_date|known_refusal|must_not_send)$/;
const NOT_THERE = /^target_(?:not_found|obscured|disabled)$/;

export interface Replay {
  recipe: Recipe;
  /** The way that it follows. Until it has passed where the recipe's paths part, that is the first of several. */
  path: Path;
  /** The run, held to the recipe's domains and secrets. */
  bound: RunContext;
  /** The run as a model may have it: bound too, unless the recipe is only a short cut that nobody asked for. */
  free: RunContext;
  played: Played[];
  /** Said with every note. */
  aside: string;
}

export function note({ bound, recipe, aside }: Replay, text: string): void {
  bound.host.update({ recipeNote: `Version ${recipe.version} of the recipe ${text}${aside}` });
}

function indexOf(recipe: Recipe, path: Path): number {
  const isIt = ({ steps, assumes }: Path): boolean => Bun.deepEquals([steps, assumes], [path.steps, path.assumes]);
  return Math.max(0, pathsOf(definitionSchema.parse(recipe)).findIndex(isIt));
}

/** Saves the next version, with other paths in place of the one that was followed. */
export async function saveMended(replay: Replay, paths: Path[], told: string): Promise<void> {
  const { free: run, recipe, path } = replay;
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
  const saved = await keep(run, (library, tenantId) => library.mend(tenantId, recipe, next));
  note(replay, saved ? `${told} Saved as version ${saved.version}. ${summaryOf(next).summary}` : told);
}

/** Whether a model could only make it worse: by guessing, by leaving the recipe's sites, or by sending twice. */
function isBeyondMending({ bound, free }: Replay, { code, reason }: Failure): boolean {
  const isFenced = code === "blocked_url" && (free === bound || reason !== "outside_domains");
  return isFenced || FINAL_CODES.test(code) || FINAL_REASONS.test(reason ?? "") || lostWriteOf(free) !== undefined;
}

/** The paths that take the place of the one that stopped. None if the model only dealt with this one row. */
function pathsAfter({ path, played, recipe }: Replay, found: Path, failure: Failure): Path[] {
  const wentOn = found.steps.length > path.steps.length && played.length === path.steps.length;
  const isFork = NOT_THERE.test(failure.code) || failure.reason === "other_page" || wentOn;
  const paths = isFork ? forked(path, found, played.length) : [found];
  // A model that put one row's bad value right has not mended the recipe.
  const dropsVar = recipe.vars.some((name) => varsUsed(path).has(name) && !varsUsed(found).has(name));
  return dropsVar && paths.length === 1 && !failure.code.startsWith("target_") ? [] : paths;
}

/** Where a person could show the way on: which of the recipe's paths, and which step of it. */
function placeOf(
  { recipe, path, played }: Replay,
  stop: Played | object,
): { version: number; path: number; step: number } {
  const step = "step" in stop ? played.indexOf(stop) : -1;
  return { version: recipe.version, path: indexOf(recipe, path), step: step < 0 ? played.length : step };
}

/** Lets a model go on from where the recipe stopped, and keeps what it did as the next version. */
export async function* mend(
  replay: Replay,
  where: string,
  stop: Played | { failure: Failure; compared: Compared[] },
): Moves<Ending> {
  const { free: run, recipe, path, played } = replay;
  const failure = stop.failure ?? { code: "internal", message: "It stopped for no reason." };
  const told = `stopped ${where}: ${failure.message}`;
  note(replay, told);
  if (isBeyondMending(replay, failure)) return { outcome: failed(failure) };
  if (!canAskModel(run))
    return { outcome: failed({ ...failure, details: { ...failure.details, stoppedAt: placeOf(replay, stop) } }) };
  note(replay, `${told} A model took over.`);
  const from = run.trace.steps.length;
  const sentBefore = submissionsOf(run).length;
  const warning = `${GO_ON} They stopped here: ${failure.reason === "verdict" ? "the task is not done yet." : failure.message}`;
  // What a model does after half a loop is no recipe for the whole.
  const canTeach = run.request.learn !== false && !("inner" in stop && stop.inner?.some(({ at }) => at !== undefined));
  const verdict = failure.reason === "verdict" ? "needed" : run.request.learn === false ? undefined : "wanted";
  const verified = yield* leaveToPlanner(run, { warning, verdict });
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
