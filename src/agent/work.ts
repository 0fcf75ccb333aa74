import { LegworkError } from "../base/errors.ts";
import { workThroughChat } from "./bridge/bridge.ts";
import { hasModel, type RunContext } from "./context.ts";
import { dryRunOutcome } from "./dry-run.ts";
import { reportFailure } from "./failure.ts";
import { failed, type RunOutcome } from "./host.ts";
import { parseInstructions } from "./instructions/parse.ts";
import { followSteps } from "./literal/follow.ts";
import { drive } from "./loop.ts";
import type { Moves, RunEnd } from "./moves.ts";
import { chooseRecipe } from "./recipe/choose.ts";
import { planAndLearn } from "./recipe/first-run.ts";
import { replayRecipe } from "./recipe/replay.ts";
import { withSetback } from "./setbacks/details.ts";
import { open } from "./steps/open.ts";
import { reportWrites } from "./writes/committed.ts";
import { AT_THE_END, awaitWrites } from "./writes/waiting.ts";

/** The cheapest way first: literal steps, then a recipe, then a model. */
async function* cheapestWay(run: RunContext): Moves<RunEnd> {
  const { actions, task = "", url, mode, schema, recipe } = run.request;
  if (mode === "bridge") {
    run.host.update({ via: "model" });
    yield* open(run, url);
    return { outcome: await workThroughChat(run) };
  }
  // Steps give text, so only a model can meet a schema; and they name targets, which vision mode does not.
  const needsModel = mode === "vision" || (schema && schema.type !== "string" && hasModel(run));
  const literal = actions ?? (recipe === undefined && !needsModel ? parseInstructions(task) : undefined);
  if (literal) return { outcome: yield* followSteps(run, literal) };
  const choice = await chooseRecipe(run);
  // Only a curated recipe brings its own `confirm`. A learned one must not add to the request.
  if ("recipe" in choice && choice.recipe.curated) run.request.confirm ??= choice.recipe.confirm;
  return yield* "recipe" in choice ? replayRecipe(run, choice.recipe) : planAndLearn(run, choice);
}

export function failedBy({ host, services }: RunContext, error: unknown): RunOutcome {
  host.signal.throwIfAborted();
  if (error instanceof LegworkError) return failed(error.toFailure());
  const stack = host.redactor.text(error instanceof Error ? (error.stack ?? error.message) : String(error));
  services.log.error({ runId: host.runId, err: { stack } }, "The agent failed.");
  return failed({ code: "internal", message: "The agent met a fault of its own. The server's log has the cause." });
}

/** Does the task's steps, and lets no write that they set off go unseen. */
export async function work(run: RunContext): Promise<RunEnd> {
  const ending = await drive(cheapestWay(run)).catch((error: unknown) => ({ outcome: failedBy(run, error) }));
  if (run.dryRun) ending.outcome = await dryRunOutcome(run, ending.outcome);
  const { error } = ending.outcome;
  // A page that has gone has nothing more to send or to show.
  const ifPageLives = <Value>(job: Promise<Value>): Promise<Value | undefined> =>
    job.catch(() => void run.host.signal.throwIfAborted());
  if (error) await ifPageLives(awaitWrites(run, AT_THE_END));
  await reportWrites(run);
  if (!error) return ending;
  const explained = (await ifPageLives(withSetback(run, error))) ?? error;
  await reportWrites(run);
  return { ...ending, outcome: failed(await reportFailure(run, explained)) };
}
