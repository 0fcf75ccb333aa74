import type { ErrorCode, Failure } from "../contract/errors.ts";

/** A failure that users are meant to see. Anything else that is thrown is a bug. */
export class LegworkError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: Record<string, unknown>,
  ) {
    super(message);
  }

  toFailure(): Failure {
    return { code: this.code, message: this.message, ...(this.details && { details: this.details }) };
  }
}

export const invalid = (field: string, message: string): LegworkError =>
  new LegworkError("invalid_request", `${field}: ${message}`, { field });

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
