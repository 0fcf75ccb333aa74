import { readdir, readFile } from "node:fs/promises";

interface Process {
  id: number;
  parent: number;
  bytes: number;
}

async function readProcess(id: number): Promise<Process> {
  // It may have ended since it was listed.
  const status = await readFile(`/proc/${id}/status`, "utf8").catch(() => "");
  const field = (name: string): number => Number(status.match(new RegExp(`^${name}:\\s+(\\d+)`, "m"))?.[1] ?? 0);
  return { id, parent: field("PPid"), bytes: (field("RssAnon") + field("RssShmem")) * 1024 };
}

/** The memory that a process and all below it hold. 0 on a system with no /proc. */
export async function memoryBelow(root: number): Promise<number> {
  const ids = (await readdir("/proc").catch(() => [])).map(Number).filter(Number.isInteger);
  const all = await Promise.all(ids.map(readProcess));
  const children = Map.groupBy(all, ({ parent }) => parent);
  const family = new Set(all.filter(({ id }) => id === root));
  for (const { id } of family) for (const child of children.get(id) ?? []) family.add(child);
  return family.values().reduce((sum, { bytes }) => sum + bytes, 0);
}
