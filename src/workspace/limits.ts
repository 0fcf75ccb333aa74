import { MB } from "../base/units.ts";

/** What one command may use. */
export const LIMITS = {
  timeoutMs: 30_000,
  longestTimeoutMs: 300_000,
  memoryBytes: 1024 * MB,
  processes: 64,
  /** For the workspace, and as much again for /tmp. */
  diskBytes: 128 * MB,
  /** Files, folders and links. */
  entries: 1000,
  outputBytes: MB,
  commandBytes: 100_000,
};
