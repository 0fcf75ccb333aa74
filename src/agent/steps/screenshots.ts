import { unlessAborted } from "../../base/deadline.ts";
import type { FileInfo } from "../../contract/actions.ts";
import type { RunContext } from "../context.ts";

export type Moment = "step" | "end" | "failure";

const MOMENTS: Record<string, Moment[]> = {
  off: [],
  failures: ["failure"],
  key: ["failure", "end"],
  all: ["failure", "end", "step"],
};

/** A picture for the record, if the run wants this one. The run does not depend on it, so a failure is only logged. */
export async function recordScreenshot(run: RunContext, name: string, moment: Moment): Promise<FileInfo | undefined> {
  const { screenshots = "key" } = run.request;
  if (!MOMENTS[screenshots]?.includes(moment)) return undefined;
  try {
    const { bytes, type } = await unlessAborted(run.driver.screenshot("jpeg"), run.host.signal);
    return await run.host.saveScreenshot(`${name}.jpg`, new Blob([bytes], { type }));
  } catch (error) {
    run.host.signal.throwIfAborted();
    run.services.log.warn({ runId: run.host.runId, err: error }, "A screenshot could not be taken.");
    return undefined;
  }
}
