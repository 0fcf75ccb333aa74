import type { RecipeStep } from "../contract/recipes.ts";
import { namesUsed } from "./names-used.ts";
import { type Path, sharedLength } from "./tree.ts";

/** Whether steps can be skipped safely: plain clicks that use no var and write nothing. */
const isDispensable = (steps: RecipeStep[]): boolean =>
  steps.length > 0 &&
  namesUsed({ steps }).size === 0 &&
  steps.every(({ action, receipts }) => action?.type === "click" && !receipts);

function asOptional(steps: RecipeStep[]): RecipeStep {
  const [only, another] = steps;
  return only && !another ? { ...only, optional: true } : { optional: true, steps };
}

/** The longer path with its extra steps made optional, if the two differ in nothing else. */
function withOptionalPart(longer: Path, shorter: Path, at: number): Path | undefined {
  const rest = shorter.steps.slice(at);
  const extra = longer.steps.slice(at, longer.steps.length - rest.length);
  const tail = longer.steps.slice(at + extra.length);
  const goesOnAlike = rest.length > 0 && sharedLength(tail, rest) === rest.length;
  if (!goesOnAlike || !isDispensable(extra)) return undefined;
  return { ...longer, steps: [...longer.steps.slice(0, at), asOptional(extra), ...tail] };
}

/**
 * The paths that replace `old` after its step `at` failed and a model found another way from there.
 * The next run may need the old way again, so that is kept too: as optional steps, or as a path of
 * its own.
 */
export function forked(old: Path, found: Path, at: number): Path[] {
  if (sharedLength(old.steps, found.steps) !== at) return [found];
  const joined = withOptionalPart(found, old, at) ?? withOptionalPart(old, found, at);
  return joined ? [joined] : [old, found];
}
