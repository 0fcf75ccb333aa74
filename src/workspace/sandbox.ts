import { HOME, type Tree } from "./tree.ts";

/** All of a command's environment, beside its own `env`. */
export const ENVIRONMENT = { HOME, PATH: "/usr/bin:/bin", LANG: "C.UTF-8", TERM: "dumb" };

export interface Command {
  script: string;
  env?: Record<string, string>;
  timeoutMs?: number;
  signal?: AbortSignal;
}

/**
 * `output` is stdout and stderr. A command that exceeds a limit is ended, and its changes are
 * dropped.
 */
export type CommandResult = { output: string; exitCode: number; tree: Tree } | { output: string; exceeded: string };

export interface Sandbox {
  name: "bubblewrap" | "just-bash";
  /** The system, as a model is told of it. */
  description: string;
  /** Runs a command on a copy of the tree. Throws the reason of the command's signal. */
  run(tree: Tree, command: Command): Promise<CommandResult>;
}
