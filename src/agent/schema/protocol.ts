/** How long a schema may take to be compiled and to check one value. */
export const CHECK_MS = 3000;
export const TOO_SLOW = `It took more than ${CHECK_MS / 1000} seconds to apply. Simplify its patterns and $refs.`;

/** Both are JSON. Without a value, the schema is only compiled. */
export interface CheckRequest {
  schema: string;
  value?: string;
}

export interface CheckResult {
  /** Why the schema could not be applied. */
  fault?: string;
  misfit?: string;
}
