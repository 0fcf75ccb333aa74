import type { TargetFacts } from "../../browser/types.ts";
import type { Target } from "../../contract/actions.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import type { Values } from "../patterns.ts";
import type { Analysis } from "./lesson.ts";

/** The ways to find a target again, best first, or why only a model can. */
export type Targeting = ({ targets: Target[] } & Pick<RecipeStep, "expect" | "nameFrom">) | { why: string };

export const byName = ({ role }: TargetFacts, name: string): Target => ({
  name,
  ...(role !== "text" && { role }),
  exact: true,
});

export const varsWhere = ({ vars }: Analysis, isWanted: (name: string, value: string) => boolean): Values =>
  new Map([...vars].filter(([name, value]) => isWanted(name, value)));

/** Whether a control's name alone finds it, with no `near`. */
export const hasOwnName = ({ locators }: TargetFacts): boolean => locators.some(({ name, near }) => name && !near);
