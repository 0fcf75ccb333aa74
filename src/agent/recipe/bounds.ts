import type { Recipe } from "../../contract/recipes.ts";
import { commonDomains } from "../../recipes/bounds.ts";
import type { RunContext } from "../context.ts";

/** The run, limited to a recipe's domains and secrets. */
export function limitedTo(run: RunContext, recipe: Recipe): RunContext {
  const secrets = [...run.secrets].flatMap(([name, secret]) => {
    const listed = Object.entries(recipe.secrets).find(([each]) => name === each || name === `${each}.totp`)?.[1];
    return listed ? [[name, { ...secret, domains: commonDomains(secret.domains, listed) }] as const] : [];
  });
  return { ...run, allowedDomains: recipe.domains, secrets: new Map(secrets) };
}
