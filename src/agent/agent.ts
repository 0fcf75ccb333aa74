import { LegworkError } from "../base/errors.ts";
import type { Action } from "../contract/actions.ts";
import { workThroughChat } from "./bridge/bridge.ts";
import { checkRequest } from "./check.ts";
import { canAskModel, openRun, type RunContext, type Services } from "./context.ts";
import { reportFailure } from "./failure.ts";
import type { Agent, RunOutcome } from "./host.ts";
import { parseInstructions } from "./instructions/parse.ts";
import { followSteps } from "./literal.ts";
import { workWithModel } from "./planner/loop.ts";
import { chooseRecipe, learnFrom } from "./recipe/choose.ts";
import { replayRecipe } from "./recipe/replay.ts";
import { takeStep } from "./steps/take-step.ts";
import { failed } from "./verifier/verify.ts";

const EYES_REQUIRED = "Vision mode needs a model. Set GEMINI_API_KEY, GROQ_API_KEY or OPENAI_BASE_URL.";
const MODEL_REQUIRED =
  "This task is not a list of literal steps, so it needs a model. Set GEMINI_API_KEY, GROQ_API_KEY or " +
  'OPENAI_BASE_URL, or word it as steps: Fill "Email" with {{email}}, click "Sign up", then wait for "Welcome".';

const hasModel = ({ services }: RunContext): boolean => services.models.providers.length > 0;

async function open(run: RunContext, url: string | undefined): Promise<void> {
  if (url === undefined) return;
  const { result } = (await takeStep(run, { type: "goto", url }, { isOpening: true })).outcome;
  if (!result.ok) throw new LegworkError(result.error.code, result.error.message, result.error.details);
}

async function followLiterally(run: RunContext, actions: Action[]): Promise<RunOutcome> {
  run.host.update({ via: "instructions" });
  await open(run, run.request.url);
  const ending = await followSteps(run, actions);
  if (!("stoppedBy" in ending)) return ending;
  const isFinal = /^blocked_|^browser_crashed$/.test(ending.stoppedBy.code);
  return isFinal || run.request.actions || !canAskModel(run) ? failed(ending.stoppedBy) : workWithModel(run, true);
}

/** The cheapest way first: literal steps, then a recipe, then a model. */
async function work(run: RunContext): Promise<RunOutcome> {
  const { actions, task = "", url, mode, schema, recipe } = run.request;
  if (mode === "bridge") {
    run.host.update({ via: "model" });
    await open(run, url);
    return workThroughChat(run);
  }
  // Steps give text, so only a model can meet a schema; and they name targets, which vision mode does not.
  const mayParse = recipe === undefined && mode !== "vision" && !(schema && schema.type !== "string" && hasModel(run));
  const literal = actions ?? (mayParse ? parseInstructions(task) : undefined);
  if (literal) return followLiterally(run, literal);

  const choice = await chooseRecipe(run);
  if ("recipe" in choice) return replayRecipe(run, choice.recipe);
  run.host.update({ recipeNote: choice.note });

  if (!hasModel(run)) throw new LegworkError("model_required", mode === "vision" ? EYES_REQUIRED : MODEL_REQUIRED);
  run.host.update({ via: "model" });
  const isBlank = !run.driver.url.startsWith("http");
  await open(run, url ?? (isBlank || run.intent.throughPortal ? run.intent.entryUrl : undefined));
  const outcome = await workWithModel(run);
  if (choice.mayLearn && !outcome.error) await learnFrom(run, outcome, choice.note);
  return outcome;
}

export function createAgent(services: Services): Agent {
  return {
    check: checkRequest,
    async run(request, host) {
      const run = openRun(request, host, services);
      const outcome = await work(run).catch((error: unknown) => {
        host.signal.throwIfAborted();
        if (error instanceof LegworkError) return failed(error.toFailure());
        const stack = host.redactor.text(error instanceof Error ? (error.stack ?? error.message) : String(error));
        services.log.error({ runId: host.runId, err: { stack } }, "The agent failed.");
        return failed({
          code: "internal",
          message: "The agent met a fault of its own. The server's log has the cause.",
        });
      });
      return outcome.error ? failed(await reportFailure(run, outcome.error)) : outcome;
    },
  };
}
