import { LegworkError } from "../base/errors.ts";
import type { RunRequest, Usage } from "../contract/runs.ts";
import type { ModelCall } from "../models/types.ts";

const DEFAULT_STEPS = 100;
const DEFAULT_MODEL_CALLS = 30;

/** A run's limits, shared by all its tabs. */
export interface Budget {
  readonly hasSteps: boolean;
  readonly hasModelCall: boolean;
  /** For steps that are no part of the task, numbered on from the others. */
  withoutStepLimit(): Budget;
  /** Gives the step's index. */
  takeStep(): number;
  takeModelCall(): void;
  count(call: ModelCall): void;
  /** Throws once the tokens are overspent, so that a reply past the limit is not acted on. */
  checkTokens(): void;
  /** What has been spent since this was last asked. */
  takeUsage(): Usage | undefined;
}

const exceeded = (limit: string, size: number): LegworkError =>
  new LegworkError("limit_exceeded", `The run reached limits.${limit} (${size}). Raise it, or narrow the task.`, {
    limit,
  });

export function createBudget(limits: RunRequest["limits"] = {}): Budget {
  const { steps = DEFAULT_STEPS, modelCalls = DEFAULT_MODEL_CALLS, tokens = Number.POSITIVE_INFINITY } = limits;
  const spent = { steps: 0, modelCalls: 0, tokens: 0, uncounted: 0 };
  let untaken: Usage | undefined;
  const budget: Budget = {
    get hasModelCall(): boolean {
      return spent.modelCalls < modelCalls && spent.tokens < tokens;
    },
    withoutStepLimit: () => ({ ...budget, takeStep: () => spent.steps + spent.uncounted++ }),
    get hasSteps(): boolean {
      return spent.steps < steps;
    },
    takeStep(): number {
      if (spent.steps >= steps) throw exceeded("steps", steps);
      return spent.steps++ + spent.uncounted;
    },
    takeModelCall(): void {
      if (spent.modelCalls >= modelCalls) throw exceeded("modelCalls", modelCalls);
      if (spent.tokens >= tokens) throw exceeded("tokens", tokens);
      spent.modelCalls++;
    },
    count({ inputTokens, outputTokens }): void {
      spent.tokens += inputTokens + outputTokens;
      untaken ??= { modelCalls: 0, inputTokens: 0, outputTokens: 0 };
      untaken.modelCalls++;
      untaken.inputTokens += inputTokens;
      untaken.outputTokens += outputTokens;
    },
    checkTokens(): void {
      if (spent.tokens > tokens) throw exceeded("tokens", tokens);
    },
    takeUsage(): Usage | undefined {
      const usage = untaken;
      untaken = undefined;
      return usage;
    },
  };
  return budget;
}
