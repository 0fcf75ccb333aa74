import { z } from "zod";
import { LegworkError } from "../../base/errors.ts";
import type { Hold, Intent, Outcome } from "../../browser/types.ts";
import type { ActionResult, Traits } from "../../contract/actions.ts";
import type { StepAction } from "../../contract/runs.ts";
import type { RunContext } from "../context.ts";
import type { StepOptions } from "../steps/take-step.ts";
import type { TraceStep } from "../trace.ts";
import type { Verified } from "../verifier/judge.ts";

/** Fails the step and lets the run go on. Any other error that a tool throws ends the run. */
export class StepFailure extends LegworkError {}

/** All that a specialist is given beside its action. */
export interface ToolContext {
  run: RunContext;
  options: StepOptions;
  /** Must be awaited before anything that may submit is sent: it guards, approves and commits. */
  beforeSend(intent: Intent): Promise<Hold | undefined>;
  /** Takes a step of its own, in this run or a copy of it with other tabs. */
  takeStep(run: RunContext, action: StepAction): Promise<TraceStep>;
}

export interface Performed extends Partial<Outcome> {
  result: ActionResult;
  /** Held for `compute` and `done`. */
  data?: unknown;
  /** The run's end, if the verifier has accepted it. */
  accepted?: Verified;
}

/** One action that a model can choose, and the specialist who carries it out. */
export interface Tool {
  type: string;
  traits: Traits;
  schema: z.ZodObject;
  /** What the model is told beside its name and fields. Without one, that is the schema's description. */
  hint?: string;
  /** Other names that models give its fields, by the right name. */
  aliases?: Record<string, string[]>;
  /** Whether it is worth its place in this run's prompts. */
  isOffered?(run: RunContext): boolean;
  perform(action: StepAction, context: ToolContext): Promise<Performed>;
}

export function defineTool<Fields extends z.ZodRawShape>(
  tool: Omit<Tool, "schema" | "perform"> & {
    description: string;
    fields: Fields;
    perform(action: z.infer<z.ZodObject<Fields>>, context: ToolContext): Promise<Performed>;
  },
): Tool {
  const fields = z.object(tool.fields);
  return {
    ...tool,
    schema: z.object({ type: z.literal(tool.type), ...tool.fields }).describe(tool.description),
    perform: (action, context) => tool.perform(fields.parse(action), context),
  };
}

export const answer = (text: string): Performed => ({ result: { ok: true, text } });

export const answerWithData = (data: unknown): Performed => ({ ...answer(JSON.stringify(data)), data });
