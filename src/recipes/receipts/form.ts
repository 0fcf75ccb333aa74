import { substitute } from "../../base/templates.ts";
import type { PageFacts } from "../../browser/types.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import { same } from "../../text/normalize.ts";
import { ANY, type Values } from "../patterns.ts";

type Field = PageFacts["fields"][number];

/** What a step of this run left in a field. */
export interface Entered {
  field: string;
  shown: string;
}

export function onlyField({ fields }: Pick<PageFacts, "fields">, name: string): Field | undefined {
  const [field, another] = fields.filter((each) => each.name === name);
  return another ? undefined : field;
}

/** Why the form does not hold what the task asks for; undefined if it does. */
export function formProblem(
  { expect }: RecipeStep,
  page: PageFacts,
  entered: Entered[],
  vars: Values,
): string | undefined {
  for (const { field, value } of expect?.holds ?? []) {
    const wanted = substitute(value, (name) => vars.get(name));
    const held = onlyField(page, field)?.value;
    if (value !== ANY && held !== undefined && !same(held, wanted))
      return `"${field}" holds "${held}", not "${wanted}".`;
  }
  for (const field of expect?.keeps ?? []) {
    const wanted = entered.findLast((each) => each.field === field)?.shown;
    const held = onlyField(page, field)?.value;
    const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "").replace(/0+$/, "");
    const isLost = wanted !== undefined && held !== undefined && !same(letters(held), letters(wanted));
    if (isLost) return `"${field}" no longer holds what was entered.`;
  }
  return undefined;
}
