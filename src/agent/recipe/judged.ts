import { targetSchema } from "../../contract/actions.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import { matchWhole } from "../../recipes/patterns.ts";
import { same } from "../../text/normalize.ts";
import { type RunContext, withVars } from "../context.ts";
import type { TraceStep } from "../trace.ts";
import { failureOf } from "../trace.ts";

function isSameStep(run: RunContext, { action, judged, expect }: RecipeStep, taken: TraceStep): boolean {
  const { target, url } = taken.outcome;
  if (expect?.path && !matchWhole(expect.path, URL.parse(url)?.pathname ?? "", run.vars)) return false;
  if (judged)
    return (
      judged.type === taken.action.type && judged.role === target?.role && (!judged.inRow || target?.row !== undefined)
    );
  const name = action && "target" in action ? targetSchema.safeParse(action.target).data?.name : undefined;
  return action?.type === taken.action.type && name !== undefined && same(withVars(run, name), target?.name ?? "");
}

/**
 * The places in the trace of what a model has done since `from`, if that is how `ahead` begins and no judged step
 * comes next. Otherwise the model has gone its own way, or is not through.
 */
export function stepsTakenOf(run: RunContext, ahead: RecipeStep[], from: number): number[] | undefined {
  const taken = [...run.trace.steps.entries()]
    .slice(from)
    .filter(([, step]) => !step.traits.onlyLooks && !failureOf(step));
  const follows = taken.every(([, step], at) => ahead[at] !== undefined && isSameStep(run, ahead[at], step));
  return taken.length > 0 && follows && !ahead[taken.length]?.judged ? taken.map(([at]) => at) : undefined;
}
