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
  if (judged) {
    const isInRowIfNeeded = !judged.inRow || target?.row !== undefined;
    return judged.type === taken.action.type && judged.role === target?.role && isInRowIfNeeded;
  }
  const name = action && "target" in action ? targetSchema.safeParse(action.target).data?.name : undefined;
  return action?.type === taken.action.type && name !== undefined && same(withVars(run, name), target?.name ?? "");
}

/**
 * The trace positions of the model's steps since `from`, if they are the recipe's next steps
 * (`ahead`) and the replay can go on after them. Undefined if the model went its own way, or the
 * next step is a model's too.
 */
export function stepsTakenOf(run: RunContext, ahead: RecipeStep[], from: number): number[] | undefined {
  const taken = [...run.trace.steps.entries()]
    .slice(from)
    .filter(([, step]) => !step.traits.onlyLooks && !failureOf(step));
  const follows = taken.every(([, step], at) => ahead[at] !== undefined && isSameStep(run, ahead[at], step));
  return taken.length > 0 && follows && !ahead[taken.length]?.judged ? taken.map(([at]) => at) : undefined;
}
