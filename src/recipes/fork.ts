import type { RecipeStep } from "../contract/recipes.ts";
import { namesUsed } from "./match.ts";
import { type Path, sharedLength } from "./tree.ts";

/** Steps that can be left out without losing anything of the row's. */
const isDispensable = (steps: RecipeStep[]): boolean =>
  steps.length > 0 &&
  namesUsed({ steps }).size === 0 &&
  steps.every(({ action, receipts }) => action?.type === "click" && !receipts);

function asOptional(steps: RecipeStep[]): RecipeStep {
  const [only, another] = steps;
  return only && !another ? { ...only, optional: true } : { optional: true, steps };
}

/** The longer path with the steps that only it has made optional, if that is all in which they differ. */
function withOptionalPart(longer: Path, shorter: Path, at: number): Path | undefined {
  const rest = shorter.steps.slice(at);
  const extra = longer.steps.slice(at, longer.steps.length - rest.length);
  const tail = longer.steps.slice(at + extra.length);
  const goesOnAlike = rest.length > 0 && sharedLength(tail, rest) === rest.length;
  if (!goesOnAlike || !isDispensable(extra)) return undefined;
  return { ...longer, steps: [...longer.steps.slice(0, at), asOptional(extra), ...tail] };
}

/**
 * What takes the place of a path whose step at `at` was not there, once a model has found another way from there.
 * The next row may need the old way again, so that is kept: with an optional step, or beside the new one.
 */
export function forked(old: Path, found: Path, at: number): Path[] {
  if (sharedLength(old.steps, found.steps) !== at) return [found];
  const joined = withOptionalPart(found, old, at) ?? withOptionalPart(old, found, at);
  return joined ? [joined] : [old, found];
}
