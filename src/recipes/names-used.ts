import { namesIn, stringsIn } from "../base/templates.ts";
import type { RecipeDefinition } from "../contract/recipes.ts";
import { placesOf } from "../text/phrases.ts";
import { CODE, literalOf } from "./patterns.ts";
import { allSteps, pathsOf } from "./tree.ts";

/** The vars and secrets that a recipe's steps use. */
export function namesUsed({ url, steps }: Pick<RecipeDefinition, "url" | "steps">): Set<string> {
  const all = allSteps(steps);
  const texts = stringsIn([
    url,
    all.map(({ action, nameFrom, expect, read, forEach }) => [action, nameFrom, expect?.row, read, forEach]),
  ]);
  const bare = all.flatMap(({ checkedIf, forEach }) => [checkedIf ?? [], forEach?.in ?? []].flat());
  return new Set([...texts.flatMap(namesIn), ...bare]);
}

export const namesToSignIn = ({ signIn }: Pick<RecipeDefinition, "signIn">): string[] =>
  stringsIn(signIn).flatMap(namesIn);

export const isOnlyForSignIn = (recipe: RecipeDefinition, name: string): boolean =>
  namesToSignIn(recipe).includes(name) && !pathsOf(recipe).some((path) => namesUsed(path).has(name));

/** `namesUsed`, and the vars that a replay checks or finds its result by. */
export function varsUsed(recipe: Pick<RecipeDefinition, "url" | "steps" | "result" | "evidence">): Set<string> {
  const anchors =
    recipe.result.from === "page" ? recipe.result.values.map(({ anchors, list }) => [anchors, list?.where]) : [];
  const readings = recipe.result.from === "evidence" ? recipe.evidence.filter((text) => text.includes(CODE)) : [];
  const isWrite = allSteps(recipe.steps).some(({ submits }) => submits);
  const checked = allSteps(recipe.steps).map(({ expect }) => [expect?.subject, expect?.holds]);
  return namesUsed(recipe).union(new Set(stringsIn([anchors, checked, isWrite ? [] : readings]).flatMap(namesIn)));
}

/** Whether a task speaks of a var, by its placeholder or by its name. */
export function mentions({ task, url = "" }: Pick<RecipeDefinition, "task" | "url">, name: string): boolean {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replaceAll("_", " ");
  return namesIn(`${task} ${url}`).includes(name) || (words.length > 2 && placesOf(literalOf(task), words).length > 0);
}
