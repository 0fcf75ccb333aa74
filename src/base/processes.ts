// These read /proc, and find nothing on a system that has none.
import { readdirSync, readFileSync } from "node:fs";

/** Listing all processes costs more than reading a few. */
const RELIST_MS = 250;

/** Empty for a process that has just gone. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

/** The bytes that a process holds, without the program's own files, which all its copies share. */
export function ownMemoryOf(pid: number): number {
  const sizes = read(pid, "status").matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm);
  return sizes.reduce((sum, [, kilobytes]) => sum + Number(kilobytes) * 1024, 0);
}

/** Gives a function that lists the processes by their group. It reads each process's group only when it first sees it. */
export function trackProcessGroups(): () => Map<number, number[]> {
  let groupOf = new Map<number, number>();
  const readGroup = (pid: number): number => Number(read(pid, "stat").match(/.*\) \S+ \d+ (\d+)/s)?.[1]);
  let listedAt = Number.NEGATIVE_INFINITY;
  let groups = new Map<number, number[]>();
  return () => {
    if (performance.now() - listedAt < RELIST_MS) return groups;
    listedAt = performance.now();
    const pids = process.platform === "linux" ? readdirSync("/proc").map(Number).filter(Boolean) : [];
    groupOf = new Map(pids.map((pid) => [pid, groupOf.get(pid) ?? readGroup(pid)]));
    groups = Map.groupBy(pids, (pid) => groupOf.get(pid) ?? 0);
    return groups;
  };
}
