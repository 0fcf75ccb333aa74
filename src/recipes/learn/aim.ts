import type { TargetFacts } from "../../browser/types.ts";
import type { Target } from "../../contract/actions.ts";
import type { RecipeStep } from "../../contract/recipes.ts";
import type { Values } from "../patterns.ts";
import type { Study } from "./lesson.ts";

/** The ways to find a target again, best first, or why only a model can. */
export type Aim = ({ targets: Target[] } & Pick<RecipeStep, "expect" | "nameFrom">) | { why: string };

export const byName = ({ role }: TargetFacts, name: string): Target => ({
  name,
  ...(role !== "text" && { role }),
  exact: true,
});

export const varsWhere = ({ vars }: Study, isWanted: (name: string, value: string) => boolean): Values =>
  new Map([...vars].filter(([name, value]) => isWanted(name, value)));

/** Whether its name alone finds it. */
export const hasOwnName = ({ locators }: TargetFacts): boolean => locators.some(({ name, near }) => name && !near);
