import { z } from "zod";
import type { JobItem, Page } from "../../client/index.ts";
import { route } from "../../client/transport.ts";
import { markTold } from "./start-once.ts";
import { type ToolContext, textResult } from "./tool.ts";

const ITEMS_SHOWN = 50;

/** But for `action`, its fields go to the API as they are, which checks them in full. */
export const jobInput = z.looseObject({ action: z.enum(["pause", "resume", "retry"]).optional() });

interface JobCall {
  id: string;
  job: z.infer<typeof jobInput> | undefined;
  stop: boolean;
  timeIsUp: AbortSignal;
}

async function awaitEnd(id: string, timeIsUp: AbortSignal, { legwork, signal, progress }: ToolContext): Promise<void> {
  const either = AbortSignal.any([signal, timeIsUp]);
  try {
    for await (const { event } of legwork.jobs.events(id, { signal: either })) {
      if (event === "item.finished") progress("An item has ended.");
    }
  } catch (error) {
    if (!either.aborted) throw error;
  }
}

/** Does what the call asks of a job, waits for its end or for the time to be up, and says how it stands. */
export async function followJob(
  { id, job = {}, stop, timeIsUp }: JobCall,
  context: ToolContext,
): Promise<ReturnType<typeof textResult>> {
  const { legwork } = context;
  const { action, ...fields } = job;
  if (action) await legwork.request("POST", route`/jobs/${id}/${action}`, action === "retry" ? fields : undefined);
  if (stop) await legwork.jobs.stop(id);
  if (action !== "pause") await awaitEnd(id, timeIsUp, context);
  const { status, counts, notes, error, endedAt } = await legwork.jobs.get(id);
  if (!endedAt) {
    const next = `It has not ended. Call run_task with {"runId":"${id}"} to wait on. Do not send the task again.`;
    return textResult(JSON.stringify({ runId: id, status, counts, next }));
  }
  await markTold(id, context);
  const filter = counts.failed > 0 ? "&status=failed" : "";
  const page = await legwork.request<Page<JobItem>>(
    "GET",
    `${route`/jobs/${id}/results`}?limit=${ITEMS_SHOWN}${filter}`,
  );
  const items = page.data.map(({ index, status, arrived, result, error }) => ({
    index,
    status,
    arrived,
    result,
    error: error?.message,
  }));
  const summary = { runId: id, status, counts, notes, error, items, hasMore: page.nextCursor !== null };
  return textResult(JSON.stringify(summary), status !== "succeeded");
}
