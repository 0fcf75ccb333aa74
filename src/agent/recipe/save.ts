import type { RecipeLibrary } from "../../recipes/library.ts";
import type { RunContext } from "../context.ts";

/** Saves a recipe if the run wants that. The run's work is done by now, so a failure is only logged. */
export async function trySave<Saved>(
  { request, services, host }: RunContext,
  save: (library: RecipeLibrary, tenantId: string) => Promise<Saved | undefined>,
): Promise<Saved | undefined> {
  if (request.learn === false || request.dryRun) return undefined;
  try {
    return await save(services.recipes, host.tenantId);
  } catch (error) {
    services.log.warn({ runId: host.runId, err: error }, "A recipe could not be saved.");
    return undefined;
  }
}
