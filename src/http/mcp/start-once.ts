import { canonical } from "../../base/canonical.ts";
import { sha256 } from "../../base/ids.ts";
import type { ToolContext } from "./tool.ts";

const MAX_UNTOLD_RUNS = 100;

export const isJobId = (id: string): boolean => id.startsWith("job_");

async function didNothing(id: string, { legwork }: ToolContext): Promise<boolean> {
  if (isJobId(id)) return false;
  const run = await legwork.runs.get(id).catch(() => undefined);
  return !run || (run.status === "stopped" && !run.committed);
}

/** Starts a run or a job, unless the same call has started one whose end the caller has not heard of. */
export async function startOnce(
  path: "/runs" | "/jobs",
  fields: object,
  context: ToolContext,
): Promise<{ id: string; isRetry: boolean }> {
  const { legwork, slot } = context;
  const { untoldRuns } = slot;
  const call = sha256(canonical(fields));
  const earlier = untoldRuns.get(call);
  const earlierId = earlier && (await earlier.catch(() => undefined));
  if (earlierId && !(await didNothing(earlierId, context))) return { id: earlierId, isRetry: true };

  const starting = slot
    .open()
    .then(({ id }) => legwork.request<{ id: string }>("POST", path, { ...fields, sessionId: id }))
    .then(({ id }) => id);
  untoldRuns.set(call, starting);
  const [oldest = ""] = untoldRuns.keys();
  if (untoldRuns.size > MAX_UNTOLD_RUNS) untoldRuns.delete(oldest);
  return { id: await starting, isRetry: false };
}

export async function markTold(id: string, { slot: { untoldRuns } }: ToolContext): Promise<void> {
  for (const [call, starting] of [...untoldRuns]) {
    if ((await starting.catch(() => id)) === id) untoldRuns.delete(call);
  }
}
