// Puts what a person showed in place of the step at which a recipe stopped.
import { z } from "zod";
import { namesIn, stringsIn } from "../base/templates.ts";
import type { Recipe, RecipeDefinition, RecipeStep } from "../contract/recipes.ts";
import { definitionSchema } from "../recipes/library.ts";
import { keyOfStep, pathsOf, treeOf } from "../recipes/tree.ts";

export const stoppedAtSchema = z.object({ version: z.int(), path: z.int(), step: z.int() });

/** Where a recipe stopped. */
export interface Stop {
  recipe: Recipe;
  path: number;
  step: number;
}

export const stepsOf = ({ recipe, path }: Stop): RecipeStep[] =>
  pathsOf(definitionSchema.parse(recipe))[path]?.steps ?? [];

const writes = ({ receipts }: RecipeStep): boolean => receipts !== undefined;
const enters = ({ action }: RecipeStep): boolean => /^(?:fill|select|check|upload)$/.test(action?.type ?? "");
const varsOf = ({ action, checkedIf }: RecipeStep): string[] =>
  enters({ action })
    ? [...stringsIn({ ...action, target: undefined }).flatMap(namesIn), ...(checkedIf ? [checkedIf] : [])]
    : [];

/** A refusal shows only after the last step, but what is missing comes before the step that sends. */
export function stepToShow(steps: RecipeStep[], stoppedAt: number): number {
  const lastSent = steps.findLastIndex(({ submits }) => submits);
  return stoppedAt < steps.length ? stoppedAt : Math.max(0, lastSent);
}

/** The person may have tried the new field with a value of their own. It takes what the old one took. */
function withOldValue(shown: RecipeStep[], old: RecipeStep | undefined): RecipeStep[] {
  const [name] = old ? varsOf(old) : [];
  const [only, another] = shown.filter((step) => enters(step) && varsOf(step).length === 0);
  if (!old || name === undefined || !only || another || shown.some((step) => varsOf(step).includes(name))) return shown;
  const { action } = only;
  const value = old.action?.type === "fill" ? old.action.value : `{{${name}}}`;
  const changes: Partial<Record<string, Partial<RecipeStep>>> = {
    fill: { action: action?.type === "fill" ? { ...action, value } : action, format: old.format },
    select: { action: action?.type === "select" ? { ...action, option: value } : action },
    check: { checkedIf: old.checkedIf },
  };
  return shown.map((step) => (step === only ? { ...step, ...changes[action?.type ?? ""] } : step));
}

/**
 * The steps from the one that stopped on, with the shown ones among them. An old step goes if a shown one does its work:
 * the same action, the same var or the write. The one that stopped also goes if its control has not come back.
 */
function spliced(old: RecipeStep[], given: RecipeStep[], isBack: boolean): RecipeStep[] {
  const [stopped] = old;
  const shown = isBack ? given : withOldValue(given, stopped);
  const oldWrite = old.findIndex(writes);
  const newWrite = shown.findIndex(writes);
  const doesItsWork = (each: RecipeStep, step: RecipeStep): boolean =>
    keyOfStep(each) === keyOfStep(step) || varsOf(step).some((name) => varsOf(each).includes(name));
  const isOfItsKind = (each: RecipeStep, step: RecipeStep): boolean =>
    enters(each) === enters(step) && (writes(step) || !writes(each));
  function isRedone(step: RecipeStep, at: number): boolean {
    if (at === oldWrite && newWrite >= 0) return true;
    const isGone = at === 0 && !isBack;
    return shown.some((each) => doesItsWork(each, step) || (isGone && isOfItsKind(each, step)));
  }
  const kept = (from: number, to?: number): RecipeStep[] =>
    old.slice(from, to).filter((step) => !isRedone(step, old.indexOf(step)));
  if (oldWrite < 0 || newWrite < 0) return [...shown, ...kept(0)];
  return [...shown.slice(0, newWrite), ...kept(0, oldWrite), ...shown.slice(newWrite), ...kept(oldWrite)];
}

/** `isBack` says that the control of the step that stopped is there again, after what was shown. */
export function mended(stop: Stop, shown: RecipeDefinition, isBack: boolean): RecipeDefinition {
  const paths = pathsOf(definitionSchema.parse(stop.recipe));
  const [first, ...others] = paths.map((path, at) => {
    if (at !== stop.path) return path;
    const steps = [...path.steps.slice(0, stop.step), ...spliced(path.steps.slice(stop.step), shown.steps, isBack)];
    const isEnd = shown.steps.some(writes) && shown.steps.findLast(writes) === steps.findLast(writes);
    const used = [...stringsIn(shown.steps).flatMap(namesIn), ...shown.steps.flatMap(varsOf)];
    return {
      ...path,
      steps,
      vars: [...new Set([...path.vars, ...shown.vars.filter((name) => used.includes(name))])],
      domains: [...new Set([...path.domains, ...shown.domains])],
      secrets: { ...shown.secrets, ...path.secrets },
      ...(isEnd && {
        evidence: shown.evidence,
        excused: [...new Set([...(path.excused ?? []), ...(shown.excused ?? [])])],
      }),
      ...(shown.result.from === "page" && { result: shown.result, reading: shown.reading }),
    };
  });
  return first ? treeOf([first, ...others]) : shown;
}
