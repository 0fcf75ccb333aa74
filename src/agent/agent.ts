import { unlessAborted } from "../base/deadline.ts";
import { LegworkError } from "../base/errors.ts";
import { workThroughChat } from "./bridge/bridge.ts";
import { checkRequest } from "./check.ts";
import { confirmRecord } from "./confirm/confirm.ts";
import { hasModel, openRun, type RunContext, type Services } from "./context.ts";
import { reportFailure } from "./failure.ts";
import { type Agent, failed, type RunHost, type RunOutcome } from "./host.ts";
import { parseInstructions } from "./instructions/parse.ts";
import { followSteps } from "./literal/follow.ts";
import { drive } from "./loop.ts";
import type { Ending, Moves } from "./moves.ts";
import { chooseRecipe } from "./recipe/choose.ts";
import { planAndLearn } from "./recipe/first-run.ts";
import { replayRecipe } from "./recipe/replay.ts";
import { open } from "./steps/open.ts";
import { reportWrites } from "./writes/committed.ts";
import { AT_THE_END, awaitWrites } from "./writes/waiting.ts";

/** The cheapest way first: literal steps, then a recipe, then a model. */
async function* cheapestWay(run: RunContext): Moves<Ending> {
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
  // A recipe that somebody has written is taken at its word; a learned one was only a short cut.
  if ("recipe" in choice && choice.recipe.curated) run.request.confirm ??= choice.recipe.confirm;
  return yield* "recipe" in choice ? replayRecipe(run, choice.recipe) : planAndLearn(run, choice);
}

function failedBy({ host, services }: RunContext, error: unknown): RunOutcome {
  host.signal.throwIfAborted();
  if (error instanceof LegworkError) return failed(error.toFailure());
  const stack = host.redactor.text(error instanceof Error ? (error.stack ?? error.message) : String(error));
  services.log.error({ runId: host.runId, err: { stack } }, "The agent failed.");
  return failed({ code: "internal", message: "The agent met a fault of its own. The server's log has the cause." });
}

/** Does the task's steps, and lets no write that they set off go unseen. */
async function work(run: RunContext): Promise<Ending> {
  const ending = await drive(cheapestWay(run)).catch((error: unknown) => ({ outcome: failedBy(run, error) }));
  const { error } = ending.outcome;
  // A page that has gone has nothing more to send.
  if (error) await awaitWrites(run, AT_THE_END).catch(() => run.host.signal.throwIfAborted());
  await reportWrites(run);
  return error ? { ...ending, outcome: failed(await reportFailure(run, error)) } : ending;
}

/** The steps end at the run's time limit. Reading the record back has time of its own. */
function untilTimeIsUp(host: RunHost): RunHost {
  const signal = AbortSignal.any([host.signal, host.timeIsUp]);
  return { ...host, signal, ask: (question) => unlessAborted(host.ask(question), signal) };
}

async function workAndConfirm(run: RunContext): Promise<RunOutcome> {
  const timed = { ...run, host: untilTimeIsUp(run.host) };
  const ending: Ending = await work(timed).catch((error: unknown) => ({ outcome: failedBy(run, error) }));
  const { confirm } = run.request;
  const needsConfirming = confirm && (run.host.isCommitted() || !ending.outcome.error);
  const outcome = needsConfirming ? await confirmRecord(run, confirm, ending.outcome) : ending.outcome;
  await ending.keep?.(outcome);
  return outcome;
}

/** Finds out what became of an item whose run was cut off after it had committed. */
async function settle(run: RunContext): Promise<RunOutcome> {
  await run.host.commit();
  const { confirm } = run.request;
  if (confirm) return confirmRecord(run, confirm);
  throw new LegworkError("outcome_unknown", "The run was cut off after it had sent something. Check the site.");
}

export function createAgent(given: Omit<Services, "answers">): Agent {
  const services = { ...given, answers: new Map() };
  return {
    check: checkRequest,
    async run(request, host) {
      const run = openRun({ ...request }, host, services);
      const outcome = host.onlyConfirms ? settle(run) : workAndConfirm(run);
      return outcome.catch((error: unknown) => failedBy(run, error));
    },
  };
}
