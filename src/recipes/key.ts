import { canonical } from "../base/canonical.ts";
import { sha256 } from "../base/ids.ts";
import type { RecipeDefinition } from "../contract/recipes.ts";
import { normalize } from "../text/normalize.ts";
import { mapLiterals } from "./patterns.ts";

/** Older recipes were stored with an address's login unmasked, so keys leave the login out. */
const withoutLogins = (text: string): string => text.replace(/:\/\/[^\s/@]*@/g, "://");

/** Keys of this form leave the vars' names out. Older ones are replaced when their tenant first looks one up. */
export const KEY_PREFIX = "2:";

/**
 * The key by which a task's recipes are found. Case, spacing and a final full stop do not count.
 */
export function keyOf({ task, url, schema }: Pick<RecipeDefinition, "task" | "url" | "schema">): string {
  const words = mapLiterals(
    withoutLogins(task)
      .trim()
      .replace(/[.。]$/, ""),
    (literal) => normalize(literal).replaceAll(" ", ""),
  );
  return KEY_PREFIX + sha256(canonical([words, url && withoutLogins(url), schema]));
}
