// Brings a session to the page on which a run's recipe stopped, by a dry run of it.
import { invalid, LegworkError } from "../base/errors.ts";
import type { RecordingRequest } from "../contract/recordings.ts";
import type { Run, RunRequest } from "../contract/runs.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { RecipeLibrary } from "../recipes/library.ts";
import type { Dispatcher } from "../runs/dispatcher.ts";
import type { Runs } from "../runs/runs.ts";
import type { LiveSession } from "../runs/sessions/live-session.ts";
import type { Principal } from "../runs/tenants/principal.ts";
import { type Stop, stepsOf, stepToShow, stoppedAtSchema } from "./mend.ts";
import type { Mending } from "./recording.ts";

export interface LeadParts {
  runs: Runs;
  jobs: Jobs;
  dispatcher: Dispatcher;
  recipes: RecipeLibrary;
}

const stopOf = ({ error }: Run): ReturnType<typeof stoppedAtSchema.parse> | undefined =>
  stoppedAtSchema.safeParse(error?.details?.stoppedAt).data;

function notLed(why: string): LegworkError {
  const advice = "Bring the session to that page by hand, and start again with `here`.";
  return new LegworkError("conflict", `${why} ${advice}`, { notLed: why });
}

/** Throws unless a dry run comes to the same step. It sends nothing on the way. */
async function lead(
  { runs, dispatcher }: LeadParts,
  principal: Principal,
  session: LiveSession,
  stop: Stop,
  dry: RunRequest,
): Promise<void> {
  const steps = stepsOf(stop);
  if (steps.slice(0, stop.step).some(({ receipts }) => receipts))
    throw notLed("An earlier step of the recipe would send something again.");
  const { id } = await dispatcher.submit(principal, {
    ...{ ...dry, recipe: stop.recipe.id, sessionId: session.row.id },
    ...{ dryRun: true, screenshots: "off", limits: { modelCalls: 0 } },
  });
  const led = await runs.wait(principal, id, session.screen.closed);
  // The run's end is told a moment before it gives the session back.
  await session.takeTurn(async () => {});
  const reached = stopOf(led);
  const isAtSend = led.verified === "dry_run" && steps[stop.step]?.submits;
  if (isAtSend || (reached && stepToShow(steps, reached.step) === stop.step)) return;
  const cause = led.error?.message ?? "It does not stop there now, so try the run again.";
  throw notLed(`The recipe could not be taken up to the step that stopped. ${cause}`);
}

export async function leadToStop(
  parts: LeadParts,
  principal: Principal,
  session: LiveSession,
  request: RecordingRequest & { run: string },
): Promise<Mending> {
  const { runs, jobs, recipes } = parts;
  const run = await runs.get(principal, request.run);
  const place = stopOf(run);
  if (!place || !run.recipeId) throw invalid("run", "Give a run whose recipe stopped, with no model to take over.");
  const recipe = await recipes.get(principal.tenantId, run.recipeId);
  if (recipe.version !== place.version)
    throw new LegworkError("conflict", "The recipe has a newer version than the one that stopped. Run that first.");
  const steps = stepsOf({ recipe, ...place });
  const stop = { recipe, path: place.path, step: stepToShow(steps, place.step) };
  const item = run.jobId ? await jobs.itemOfRun(principal, run.jobId, run.id) : undefined;
  const { url, signIn, files, ...own } = item?.request ?? (await runs.settings(principal, run.id));
  const vars = { ...own.vars, ...request.vars };
  const secrets = { ...item?.request.secrets, ...request.secrets };
  if (!request.here) await lead(parts, principal, session, stop, { url, signIn, files, vars, secrets });
  return { ...stop, vars, why: run.error?.message ?? "", onSent: async () => item?.sentByHand() };
}
