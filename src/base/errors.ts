import type { ErrorCode, Failure, FailureReason } from "../contract/errors.ts";

/** A failure that users are meant to see. Anything else that is thrown is a bug. */
export class LegworkError extends Error {
  reason?: FailureReason;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: Record<string, unknown>,
  ) {
    super(message);
  }

  static of({ code, reason, message, details }: Failure): LegworkError {
    return new LegworkError(code, message, details).because(reason);
  }

  because(reason: FailureReason | undefined): this {
    this.reason = reason;
    return this;
  }

  toFailure(): Failure {
    const { code, reason, message, details } = this;
    return { code, ...(reason && { reason }), message, ...(details && { details }) };
  }
}

export const invalid = (field: string, message: string): LegworkError =>
  new LegworkError("invalid_request", `${field}: ${message}`, { field });

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
