import { LegworkError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { storageFailure } from "../store/failures.ts";

/** Turns anything that was thrown into what a user may be told. A bug's details go to the log alone. */
export function explain(error: unknown, log: Log): LegworkError {
  if (error instanceof LegworkError) return error;
  const failure = storageFailure(error);
  if (failure) log.error(failure.message);
  else log.error({ err: error }, "Unexpected error");
  return failure ?? new LegworkError("internal", "Legwork failed unexpectedly. The server's log has the cause.");
}

/** Lets work go on with nobody waiting for it; a failure is logged. */
export function inBackground(work: Promise<unknown>, log: Log): void {
  work.catch((error: unknown) => {
    const failure = explain(error, log);
    if (failure === error) log.warn(failure.message);
  });
}
