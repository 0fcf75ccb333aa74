import { z } from "zod";
import { describeAction } from "../../client/describe.ts";
import { followJob, jobInput } from "./run-job.ts";
import { isJobId, markTold, startOnce } from "./start-once.ts";
import { fileLine, type ToolContext, textResult, tool } from "./tool.ts";

/** The official clients give up on a call after 60 seconds. */
const WAIT_SECONDS = 50;

/** These go to POST /runs as they are, which checks them in full. */
const RUN_FIELDS = {
  task: z.string().optional(),
  url: z.string().optional().describe("Where to start."),
  vars: z.looseObject({}).optional().describe("Values for {{name}} in the task."),
  schema: z.looseObject({}).optional().describe("JSON Schema of the result."),
  confirm: z
    .strictObject({
      url: z.string(),
      task: z.string().optional(),
      shows: z.array(z.string()),
      once: z.boolean().optional(),
    })
    .optional()
    .describe("Afterwards, opens url and requires one record there to show all these texts."),
  forbid: z.array(z.enum(["submit", "download"])).optional(),
  signIn: z.looseObject({}).optional().describe("{url, task} or {recipe}. Done first, unless still signed in."),
  dryRun: z.boolean().optional().describe("Stops before anything is sent, and gives the filled form."),
};

const input = z
  .strictObject({
    ...RUN_FIELDS,
    job: jobInput.optional().describe("{items: [vars], perMinute?}: do the task for each. With runId, an action."),
    runId: z.string().optional().describe("In place of task: wait on for a run that has not ended."),
    stop: z.boolean().optional().describe("Stops runId."),
    waitSeconds: z.number().min(0).max(86_400).optional(),
  })
  .refine(({ task, runId }) => task !== undefined || runId !== undefined, "Give a task, or a runId to wait for.");

/** Follows a run until it ends or time is up. Nobody here can answer it, so one that asks is stopped: gives the question. */
async function follow(id: string, timeIsUp: AbortSignal, context: ToolContext): Promise<string | undefined> {
  const { legwork, signal, progress } = context;
  const either = AbortSignal.any([signal, timeIsUp]);
  let question: string | undefined;
  try {
    for await (const { event, data } of legwork.runs.events(id, { signal: either })) {
      if (event === "step.started") progress(describeAction(data.action));
      if (event !== "run.waiting") continue;
      question = `${data.message} (Call run_task again with the answer.)`;
      await legwork.runs.stop(id);
    }
  } catch (error) {
    if (!either.aborted) throw error;
  }
  if (signal.aborted) await legwork.runs.stop(id);
  signal.throwIfAborted();
  return question;
}

export const runTask = tool(
  {
    name: "run_task",
    description:
      'Hand a whole task to Legwork, in the same browser, and get a verified result. Literal steps (Fill "Email" with a@b.c, click "Send", then wait for "Thanks") always work; anything else needs a model on the server.',
    input,
  },
  async ({ runId: given, stop = false, job, waitSeconds = WAIT_SECONDS, ...fields }, context) => {
    const { legwork } = context;
    const timeIsUp = AbortSignal.timeout(Math.round(waitSeconds * 1000));
    const { id: runId, isRetry } =
      given === undefined
        ? await startOnce(job ? "/jobs" : "/runs", { ...fields, ...job }, context)
        : { id: given, isRetry: false };
    if (isJobId(runId)) return followJob({ id: runId, job: given ? job : undefined, stop, timeIsUp }, context);
    if (stop && given) await legwork.runs.stop(runId);
    const question = await follow(runId, timeIsUp, context);
    const run = await legwork.runs.get(runId);
    const { status, result, verified, evidence, committed, writes, error, finalUrl } = run;
    if (!run.endedAt) {
      const next = `It has not ended. Call run_task with {"runId":"${runId}"} to wait on. Do not send the task again.`;
      return textResult(JSON.stringify({ runId, status, committed, next }));
    }
    await markTold(runId, context);
    const note = isRetry ? "This is the end of your earlier, identical call. Nothing was done again." : undefined;
    const summary = { runId, status, result, verified, evidence, committed, writes, error, question, finalUrl, note };
    return textResult(JSON.stringify({ ...summary, files: run.files.map(fileLine) }), status !== "succeeded");
  },
);
