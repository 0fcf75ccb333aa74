import type { ErrorCode, Failure } from "../contract/errors.ts";
import type { Run } from "../contract/runs.ts";

/** The server's codes, the client's own two, and room for those that a newer server adds. */
export type Code = ErrorCode | "connection_failed" | "invalid_result" | (string & {});

/** What every error of this client extends. */
export class LegworkError extends Error {
  override name = "LegworkError";
  readonly code: Code;
  readonly details: Record<string, unknown> | undefined;

  constructor(failure: { code: Code; message: string; details?: Record<string, unknown> }, options?: ErrorOptions) {
    super(failure.message, options);
    this.code = failure.code;
    this.details = failure.details;
  }
}

/** The server refused a request. */
export class ApiError extends LegworkError {
  override name = "ApiError";

  constructor(
    readonly status: number,
    failure: Failure,
  ) {
    super(failure);
  }
}

/** The server could not be reached, even after retries. */
export class ConnectionError extends LegworkError {
  override name = "ConnectionError";

  constructor(url: string, cause: unknown) {
    super({ code: "connection_failed", message: `Cannot reach Legwork at ${url}. Is it running?` }, { cause });
  }
}

/** A run ended without succeeding. `run.committed` tells whether something may have been submitted. */
export class RunError extends LegworkError {
  override name = "RunError";

  constructor(
    readonly run: Run,
    failure: ConstructorParameters<typeof LegworkError>[0] | null = run.error,
  ) {
    super(failure ?? { code: "stopped", message: "The run was stopped." });
  }
}

/** A session's action failed; those before `index` were done, and those after it were not tried. */
export class ActionError extends LegworkError {
  override name = "ActionError";

  constructor(
    readonly index: number,
    failure: Failure,
  ) {
    super(failure);
  }
}
