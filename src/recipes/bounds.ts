import { matchesDomain } from "../base/domains.ts";
import { invalid } from "../base/errors.ts";
import { builtInVars, missingNames, stringsIn } from "../base/templates.ts";
import type { RecipeDefinition } from "../contract/recipes.ts";
import { everyStepOf } from "./tree.ts";

/** The hosts that both lists allow. */
export function commonDomains(first: string[], second: string[]): string[] {
  const isWild = (domain: string): boolean => domain.startsWith("*.");
  const within = (list: string[]) => (domain: string) =>
    isWild(domain) ? matchesDomain(domain.slice(2), list.filter(isWild)) : matchesDomain(domain, list);
  return [...new Set([...first.filter(within(second)), ...second.filter(within(first))])];
}

/** Refuses a recipe whose steps use a var, secret or host that it does not declare. */
export function checkBounds(recipe: RecipeDefinition): void {
  const { vars, secrets, domains } = recipe;
  const secretNames = Object.keys(secrets).flatMap((name) => [name, `${name}.totp`]);
  const reads = everyStepOf(recipe).flatMap(({ read, forEach }) => read?.as ?? forEach?.as ?? []);
  const isOfItem = (name: string): boolean => reads.some((each) => name.startsWith(`${each}.`));
  const known = new Set([...vars, ...reads, ...secretNames, ...Object.keys(builtInVars(new Date()))]);
  const places = [
    { place: "url", data: recipe.url, address: recipe.url, checkedIf: undefined },
    { place: "confirm", data: recipe.confirm, address: recipe.confirm?.url, checkedIf: undefined },
    { place: "signIn", data: recipe.signIn, address: recipe.signIn?.url, checkedIf: undefined },
    ...everyStepOf(recipe).map(({ action, otherTargets, checkedIf }, index) => ({
      place: `steps.${index}`,
      data: [action, otherTargets],
      address: action && action.type !== "wait" && "url" in action ? action.url : undefined,
      checkedIf,
    })),
  ];
  for (const { place, data, address, checkedIf } of places) {
    const texts = [...stringsIn(data), checkedIf ? `{{${checkedIf}}}` : ""];
    const [name] = texts.flatMap((text) => missingNames(text, (each) => known.has(each) || isOfItem(each)));
    if (name) throw invalid(place, `{{${name}}} is in neither the recipe's vars nor its secrets. List it there.`);
    const host = URL.parse(address ?? "")?.hostname;
    if (host && !host.includes("{{") && !matchesDomain(host, domains)) {
      throw invalid(place, `${host} is not in the recipe's domains. List it there.`);
    }
  }
  const byRef = everyStepOf(recipe).findIndex((step) =>
    JSON.stringify([step.action, step.otherTargets]).includes('"ref":'),
  );
  if (byRef >= 0) throw invalid(`steps.${byRef}`, "A ref lasts for one page only. Give the target's name.");
}
