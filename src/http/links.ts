import type { ActionResult, FileInfo } from "../contract/actions.ts";
import { fileSchema } from "../contract/actions.ts";
import type { Failure } from "../contract/errors.ts";
import type { Run, Step } from "../contract/runs.ts";
import type { StreamEvent } from "../runs/events/bus.ts";

/** Paths are stored bare and signed as they go out, so that a link is fresh however old its run is. */
export type Sign = (path: string) => string;

export const signFile = <File extends FileInfo>(file: File, sign: Sign): File => ({ ...file, url: sign(file.url) });

export function signResult(result: ActionResult, sign: Sign): ActionResult {
  return result.ok && result.file ? { ...result, file: signFile(result.file, sign) } : result;
}

export function signFailure(failure: Failure, sign: Sign): Failure {
  const screenshot = fileSchema.safeParse(failure.details?.screenshot).data;
  return screenshot ? { ...failure, details: { ...failure.details, screenshot: signFile(screenshot, sign) } } : failure;
}

export function signRun(run: Run, sign: Sign): Run {
  const files = run.files.map((file) => signFile(file, sign));
  return { ...run, files, error: run.error && signFailure(run.error, sign), eventsUrl: sign(run.eventsUrl) };
}

export function signStep(step: Step, sign: Sign): Step {
  const screenshot = step.screenshot && signFile(step.screenshot, sign);
  return { ...step, result: signResult(step.result, sign), screenshot };
}

export function signRunEvent({ event, data }: StreamEvent, sign: Sign): string {
  if (event === "step.finished") return JSON.stringify(signStep(JSON.parse(data), sign));
  const carriesRun = event.startsWith("run.") && event !== "run.waiting";
  return carriesRun ? JSON.stringify(signRun(JSON.parse(data), sign)) : data;
}
