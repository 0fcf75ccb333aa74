import { matchesDomain } from "../base/domains.ts";
import { namesIn, stringsIn, substitute, substituteInUrl } from "../base/templates.ts";
import type { RecipeDefinition } from "../contract/recipes.ts";
import { same } from "../text/normalize.ts";
import { isOnlyForSignIn, mentions, namesToSignIn, namesUsed, varsUsed } from "./names-used.ts";
import type { Values } from "./patterns.ts";
import { allSteps, type Path, pathsOf } from "./tree.ts";
import { affinity, truthOf } from "./words.ts";

export function holds(value: string, assumed: string): boolean {
  return same(value, assumed) || (/^(?:yes|no)$/.test(assumed) && value !== "" && truthOf(value) === truthOf(assumed));
}

/** What a run gives a recipe to work with. */
export interface RecipeInput {
  task: string;
  vars: Values;
  /** The names of the request's own vars, without the built-in ones. */
  varNames: string[];
  secrets: string[];
  /** The recipe was edited, imported or named, so it is meant to do just what it says. */
  isChosen?: boolean;
}

/** Whether a var that a path does not use can be left aside. */
function isSpare(path: Path, name: string, { isChosen }: RecipeInput): boolean {
  if (namesIn(path.task).includes(name) && path.result.from !== "model") return false;
  if (path.ignores?.includes(name)) return true;
  const steps = allSteps(path.steps);
  const set = stringsIn(steps.map(({ action }) => action));
  const free = steps.flatMap(({ expect }) => expect?.fields ?? []).filter((field) => !set.includes(field));
  // It was empty when the recipe was learned, so nobody knows yet where it goes.
  const wasEmpty = path.vars.includes(name) && !isChosen;
  return !wasEmpty && !free.some((field) => affinity(name, field) > 0) && (isChosen || !mentions(path, name));
}

function unusedBy(path: Path, { vars, varNames }: RecipeInput): string[] {
  const used = varsUsed(path).union(new Set([...Object.keys(path.assumes), ...namesToSignIn(path)]));
  return varNames.filter((name) => vars.get(name)?.trim() && !used.has(name));
}

/** The vars that have a value and that a replay leaves aside. */
export function sparesOf(recipe: RecipeDefinition, input: RecipeInput): string[] {
  const paths = pathsOf(recipe).filter(
    ({ result, steps }) => result.from !== "model" && !steps.some(({ judged }) => judged),
  );
  const [first = [], ...others] = paths.map((path) => unusedBy(path, input));
  return first.filter((name) => others.every((unused) => unused.includes(name)));
}

/** Why a path cannot do this run, if it cannot. `usedElsewhere`: vars that other paths use. */
function misfitOfPath(path: Path, input: RecipeInput, usedElsewhere = new Set<string>()): string | undefined {
  const { task, vars, secrets } = input;
  const lookup = (name: string): string | undefined => vars.get(name);
  const used = namesUsed(path);
  const isTyped = (name: string): boolean => used.has(name) || used.has(`${name}.totp`);
  const isOnlyForConfirm = (name: string): boolean => path.confirm !== undefined && !isTyped(name);
  const secret = Object.keys(path.secrets).find(
    (name) => !secrets.includes(name) && !isOnlyForConfirm(name) && !isOnlyForSignIn(path, name),
  );
  if (secret) return `it needs the secret {{${secret}}}`;

  const lacking = path.vars.find((name) => !vars.has(name) && used.has(name));
  if (lacking) return `it needs the var {{${lacking}}}`;

  const host = path.url && URL.parse(substituteInUrl(path.url, lookup))?.hostname;
  if (host && path.url?.includes("{{") && !matchesDomain(host, path.domains)) return `it was not learned on ${host}`;

  const steps = allSteps(path.steps);
  const typed = steps.flatMap(({ action }) => {
    if (action?.type === "fill") return action.value;
    return action?.type === "type" ? action.text : [];
  });
  const respelt = typed.find((text) => path.task.includes(text) && !task.includes(text) && !text.includes("{{"));
  if (respelt) return `it types "${respelt}", which the task now spells another way`;

  for (const [name, assumed] of Object.entries(path.assumes)) {
    if (!holds(vars.get(name) ?? "", substitute(assumed, lookup)))
      return `it holds only while {{${name}}} is ${assumed}`;
  }
  // A model that goes on after the last step is given every var.
  const needsUse = (name: string): boolean =>
    path.result.from !== "model" && !usedElsewhere.has(name) && !isSpare(path, name, input);
  const unused = unusedBy(path, input).find(needsUse);
  if (unused) return `it never uses {{${unused}}}, which has a value`;

  const unclear = steps.find(
    ({ checkedIf }) => checkedIf && vars.has(checkedIf) && truthOf(vars.get(checkedIf) ?? "") === undefined,
  );
  return unclear && `{{${unclear.checkedIf}}} is neither yes nor no`;
}

/**
 * The paths that can do a run. Those that skip a var which another fitting path uses come last: a
 * branch is taken only when the page offers no other way.
 */
export function pathsFitting(recipe: RecipeDefinition, input: RecipeInput): Path[] {
  const paths = pathsOf(recipe);
  const whole = paths.filter((path) => !misfitOfPath(path, input));
  const usedByWhole = new Set(whole.flatMap((path) => [...varsUsed(path)]));
  const lacksOnlyTheirs = (path: Path): boolean => !whole.includes(path) && !misfitOfPath(path, input, usedByWhole);
  return whole.length > 0 ? [...whole, ...paths.filter(lacksOnlyTheirs)] : [];
}

/** Why a recipe cannot do this run as it was asked; undefined if it can. */
export function misfitOf(recipe: RecipeDefinition, input: RecipeInput): string | undefined {
  const misfits = pathsOf(recipe).map((path) => misfitOfPath(path, input));
  return misfits.includes(undefined) ? undefined : misfits[0];
}

/** Whether `next` fits every run that `earlier` fits, so that it can take its place. */
export function covers(next: Path, earlier: Path): boolean {
  const own = new Set(earlier.vars);
  return (
    varsUsed(earlier).intersection(own).isSubsetOf(varsUsed(next)) &&
    Object.keys(earlier.assumes).every((name) => varsUsed(next).has(name) || Object.hasOwn(next.assumes, name)) &&
    Object.entries(next.assumes).every(([name, value]) => earlier.assumes[name] === value)
  );
}
