import { sleep } from "../../base/deadline.ts";
import { keyOfStep, type Path } from "../../recipes/tree.ts";
import type { RunContext } from "../context.ts";
import { isThere } from "./find-target.ts";

const WAIT_MS = 5000;
const POLL_MS = 100;

/**
 * Narrows the paths that a replay follows. Where they fork, it takes the first whose next control
 * is on the page, and otherwise one whose next step needs no control.
 */
export async function pathsAhead(run: RunContext, paths: Path[], position: number): Promise<Path[]> {
  const stepOf = ([path]: Path[]): Path["steps"][number] | undefined => path?.steps[position];
  const ways = [...Map.groupBy(paths, ({ steps }) => (steps[position] ? keyOfStep(steps[position]) : "")).values()];
  if (ways.length < 2) return paths;
  const hasControl = (way: Path[]): boolean => {
    const step = stepOf(way);
    const action = step?.action ?? step?.steps?.[0]?.action;
    return action !== undefined && "target" in action && action.target !== undefined;
  };
  const fallback = ways.find((way) => !hasControl(way));
  for (const deadline = Date.now() + WAIT_MS; ; await sleep(POLL_MS, run.host.signal)) {
    for (const way of ways.filter(hasControl)) {
      const step = stepOf(way);
      if (step && (await isThere(run, step))) return way;
    }
    if (fallback || Date.now() > deadline) return fallback ?? ways[0] ?? paths;
  }
}
