import { canonical } from "../base/canonical.ts";
import { matchesDomain } from "../base/domains.ts";
import { sha256 } from "../base/ids.ts";
import { namesIn, stringsIn, substitute, substituteInUrl } from "../base/templates.ts";
import type { RecipeDefinition } from "../contract/recipes.ts";
import { same } from "../text/normalize.ts";
import { CODE, type Values } from "./patterns.ts";
import { truthOf } from "./words.ts";

export function keyOf({ task, url, vars, schema }: Pick<RecipeDefinition, "task" | "url" | "vars" | "schema">): string {
  return sha256(canonical([task.trim(), url, vars.toSorted(), schema]));
}

/** The vars and secrets on which what a recipe does depends. */
export function namesUsed({ url, steps }: Pick<RecipeDefinition, "url" | "steps">): Set<string> {
  const texts = stringsIn([url, steps.map(({ action, nameFrom, expect }) => [action, nameFrom, expect?.row])]);
  return new Set([...texts.flatMap(namesIn), ...steps.flatMap(({ checkedIf }) => checkedIf ?? [])]);
}

/** Those, and the vars that say where its result stands. */
export function varsUsed(recipe: Pick<RecipeDefinition, "url" | "steps" | "result" | "evidence">): Set<string> {
  const anchors = recipe.result.from === "page" ? recipe.result.values.map(({ anchors }) => anchors) : [];
  const readings = recipe.result.from === "evidence" ? recipe.evidence.filter((text) => text.includes(CODE)) : [];
  const isWrite = recipe.steps.some(({ submits }) => submits);
  return namesUsed(recipe).union(new Set(stringsIn([anchors, isWrite ? [] : readings]).flatMap(namesIn)));
}

function holds(value: string, assumed: string): boolean {
  return same(value, assumed) || (/^(?:yes|no)$/.test(assumed) && value !== "" && truthOf(value) === truthOf(assumed));
}

export interface Offer {
  vars: Values;
  /** Of the request's own vars, not the built-in ones. */
  varNames: string[];
  secrets: string[];
}

/** Why a recipe cannot do this run as it was asked; undefined if it can. */
export function misfitOf(recipe: RecipeDefinition, { vars, varNames, secrets }: Offer): string | undefined {
  const lookup = (name: string): string | undefined => vars.get(name);
  const isTyped = (name: string): boolean => namesUsed(recipe).has(name) || namesUsed(recipe).has(`${name}.totp`);
  const isOnlyForConfirm = (name: string): boolean => recipe.confirm !== undefined && !isTyped(name);
  const secret = Object.keys(recipe.secrets).find((name) => !secrets.includes(name) && !isOnlyForConfirm(name));
  if (secret) return `it needs the secret {{${secret}}}`;

  const lacking = recipe.vars.find((name) => !vars.has(name) && namesUsed(recipe).has(name));
  if (lacking) return `it needs the var {{${lacking}}}`;

  const host = recipe.url && URL.parse(substituteInUrl(recipe.url, lookup))?.hostname;
  if (host && recipe.url?.includes("{{") && !matchesDomain(host, recipe.domains))
    return `it was not learned on ${host}`;

  for (const [name, assumed] of Object.entries(recipe.assumes)) {
    if (!holds(vars.get(name) ?? "", substitute(assumed, lookup)))
      return `it holds only while {{${name}}} is ${assumed}`;
  }
  const used = varsUsed(recipe).union(new Set(Object.keys(recipe.assumes)));
  const unused = varNames.find((name) => vars.get(name)?.trim() && !used.has(name));
  if (unused) return `it never uses {{${unused}}}, which has a value`;

  const unclear = recipe.steps.find(({ checkedIf }) => checkedIf && truthOf(vars.get(checkedIf) ?? "") === undefined);
  return unclear && `{{${unclear.checkedIf}}} is neither yes nor no`;
}

/** Whether `next` fits every run that `earlier` fits, so that it can take its place. */
export function covers(next: RecipeDefinition, earlier: RecipeDefinition): boolean {
  const own = new Set(earlier.vars);
  return (
    varsUsed(earlier).intersection(own).isSubsetOf(varsUsed(next)) &&
    Object.keys(earlier.assumes).every((name) => varsUsed(next).has(name) || Object.hasOwn(next.assumes, name)) &&
    Object.entries(next.assumes).every(([name, value]) => earlier.assumes[name] === value) &&
    earlier.domains.some((domain) => next.domains.includes(domain))
  );
}
