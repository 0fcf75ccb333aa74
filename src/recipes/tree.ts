// A recipe is a tree: its own steps are one path, and each branch is another that leaves it at some step.
import { canonical } from "../base/canonical.ts";
import type { Branch, PlainStep, RecipeDefinition, RecipeStep } from "../contract/recipes.ts";

/** With more, the oldest branch goes. */
const MAX_BRANCHES = 32;

/** One way through a recipe, as a recipe of its own. */
export type Path = Omit<RecipeDefinition, "branches">;

export function pathsOf({ branches = [], ...main }: RecipeDefinition): Path[] {
  const others = branches.map(({ at, steps, ...own }) => ({
    ...main,
    reading: undefined,
    ...own,
    steps: [...main.steps.slice(0, at), ...steps],
  }));
  return [main, ...others];
}

/** What a step does, without what it expects. Two paths share a step if this is equal. */
export function keyOfStep({ action, judged, read, forEach, steps }: RecipeStep): string {
  return canonical([action && { ...action, timeoutMs: undefined }, judged?.type, read, forEach, steps?.map(keyOfStep)]);
}

/** How many leading steps two lists share. */
export function sharedLength(
  a: RecipeStep[],
  b: RecipeStep[],
  keyOf: (step: RecipeStep) => string = keyOfStep,
): number {
  const parting = a.findIndex((step, at) => !b[at] || keyOf(step) !== keyOf(b[at]));
  return parting < 0 ? a.length : parting;
}

/** Joins paths into one recipe, whose vars, domains and secrets are those of all its paths. */
export function treeOf([main, ...others]: [Path, ...Path[]]): RecipeDefinition {
  const all = [main, ...others];
  const union = (pick: (path: Path) => string[] | undefined): string[] => [
    ...new Set(all.flatMap((path) => pick(path) ?? [])),
  ];
  const branches = others.slice(-MAX_BRANCHES).map(({ steps, assumes, evidence, result, reading }): Branch => {
    const at = sharedLength(main.steps, steps, canonical);
    return { at, steps: steps.slice(at), assumes, evidence, result, reading };
  });
  const filled = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
  const tree = {
    ...main,
    vars: union(({ vars }) => vars).toSorted(),
    domains: union(({ domains }) => domains),
    secrets: Object.assign({}, ...all.map(({ secrets }) => secrets).toReversed()),
    ignores: filled(union(({ ignores }) => ignores)),
    excused: filled(union(({ excused }) => excused).slice(-100)),
    branches: filled(branches),
  };
  return JSON.parse(JSON.stringify(tree));
}

/** Some steps and those inside them. */
export const allSteps = (steps: RecipeStep[]): RecipeStep[] =>
  steps.flatMap((step) => [step, ...(step.steps ?? []), ...(step.between ?? [])]);

export const everyStepOf = (recipe: RecipeDefinition): RecipeStep[] =>
  allSteps([...recipe.steps, ...(recipe.branches ?? []).flatMap(({ steps }) => steps)]);

/** The recipe with each step changed, wherever it stands. */
export function mapSteps(
  recipe: RecipeDefinition,
  change: <Step extends PlainStep>(step: Step) => Step,
): RecipeDefinition {
  const mapped = (step: RecipeStep): RecipeStep => ({
    ...change(step),
    ...(step.steps && { steps: step.steps.map(change) }),
    ...(step.between && { between: step.between.map(change) }),
  });
  const branches = recipe.branches?.map((branch) => ({ ...branch, steps: branch.steps.map(mapped) }));
  return { ...recipe, steps: recipe.steps.map(mapped), ...(branches && { branches }) };
}
