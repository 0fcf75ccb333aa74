// Linux only: these read /proc.
import { readdirSync, readFileSync } from "node:fs";

/** Empty for a process that has just gone. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

export const commandOf = (pid: number): string => read(pid, "cmdline").replaceAll("\0", " ");

export const megabytesOf = (pid: number, kind: "Rss" | "Pss"): number =>
  Number(read(pid, "smaps_rollup").match(`${kind}: +(\\d+)`)?.[1] ?? 0) / 1024;

export function descendantsOf(root: number): number[] {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  const children = Map.groupBy(pids, (pid) => Number(read(pid, "stat").match(/.*\) \S+ (\d+)/s)?.[1]));
  const below = (pid: number): number[] => (children.get(pid) ?? []).flatMap((child) => [child, ...below(child)]);
  return below(root);
}
