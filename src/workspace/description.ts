import { MB } from "../base/units.ts";
import { LIMITS } from "./limits.ts";
import { HOME } from "./tree.ts";

/** What a model must know of either sandbox, after its own `shell`. */
export function describeSystem(shell: string): string {
  return [
    shell,
    `Each command starts anew in ${HOME}, which holds the session's files and downloads.`,
    "Files there last, and those at its top are given to the user. There is no network.",
    `A command may take ${LIMITS.timeoutMs / 1000} s and ${LIMITS.diskBytes / MB} MB of disk.`,
  ].join(" ");
}
