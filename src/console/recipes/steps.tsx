import type { ReactNode } from "react";
import { describeRecipeStep } from "../../client/describe.ts";
import type { RecipeStep } from "../../contract/recipes.ts";

const TAG = "whitespace-nowrap rounded-full px-2 py-0.5 font-medium text-xs";

/** A recipe's steps as sentences, with those of a loop or a group below it. */
export function RecipeSteps({ steps, from = 0 }: { steps: RecipeStep[]; from?: number }): ReactNode {
  const numbered = steps.map((step, index) => ({ step, number: from + index + 1 }));
  return (
    <ol className="divide-y">
      {numbered.map(({ step, number }) => (
        <li key={number} className="flex items-baseline gap-3 py-2.5">
          <span className="w-4 shrink-0 text-right text-muted text-xs tabular-nums">{number}</span>
          <div className="min-w-0 flex-1">
            <p className="wrap-anywhere flex flex-wrap items-baseline gap-x-2">
              <span className="mr-auto">{describeRecipeStep(step)}</span>
              {step.optional && <span className={`${TAG} bg-well text-muted`}>Only if it is there</span>}
              {step.submits && <span className={`${TAG} bg-warn/10 text-warn`}>Submits</span>}
            </p>
            {step.steps && <RecipeSteps steps={step.steps} />}
            {step.between && <p className="text-muted text-xs">Between two rounds:</p>}
            {step.between && <RecipeSteps steps={step.between} />}
          </div>
        </li>
      ))}
    </ol>
  );
}
