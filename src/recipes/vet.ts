import type { Intent, PageFacts, TargetFacts } from "../browser/types.ts";
import type { Target } from "../contract/actions.ts";
import type { RecipeStep } from "../contract/recipes.ts";
import { matchWhole, same, type Values } from "./patterns.ts";
import { wordsOf } from "./words.ts";

/** Words that send a form and promise nothing more. */
const SENDING = wordsOf("submit send save register create add confirm continue finish done ok go now form sign up");
const CONTRARY = /\b(?:no|not|never|don['’]?t|without|opt.out|un\p{L}{3,}|old|previous|former|other)\b|不|勿/iu;

/** What is known just before a step is sent. */
export interface Situation {
  vars: Values;
  /** The latest look at the page. */
  page?: PageFacts;
  /** What the run has filled in or ticked since it came to this page. */
  entered: TargetFacts[];
}

const unitOf = (name: string): string | undefined => /\((?!optional|required)(.+)\)/i.exec(name)?.[1];

/** Whether a control that kept its id under a new name can be taken to mean what it meant. */
export function meansTheSame(learned: string, { name, role }: TargetFacts, submits: boolean): boolean {
  const [before, now] = [wordsOf(learned), wordsOf(name)];
  if (submits) return now.size > 0 && now.isSubsetOf(before.union(SENDING)) && before.isSubsetOf(now.union(SENDING));
  const [unit, newUnit] = [unitOf(learned), unitOf(name)];
  if (CONTRARY.test(learned) !== CONTRARY.test(name) || (unit && newUnit && !same(unit, newUnit))) return false;
  return !/^(?:checkbox|radio|switch|link)$/.test(role) || !before.isDisjointFrom(now);
}

export const fieldTargetOf = ({ otherTargets = [] }: RecipeStep): Target | undefined =>
  otherTargets.find(({ field }) => field);

/** Why the control that was found is not the one that the step means; undefined if it is. */
export function objectionTo(
  step: RecipeStep,
  { target, maySubmit }: Intent,
  { vars, page, entered }: Situation,
): string | undefined {
  const { name, row = [], onlyRow, sameForm, fields } = step.expect ?? {};
  if (maySubmit && !step.submits) return "would submit, and the recipe's step does not";
  const isNew = (field: PageFacts["fields"][number]): boolean =>
    !fields?.includes(field.name) && !entered.some((each) => each.name === field.name);
  const ticked = fields && page?.fields.find((field) => field.value === "checked" && isNew(field));
  if (ticked) return `would send "${ticked.name}", which is new and came ticked`;
  if (!target) return undefined;

  if (name && !matchWhole(name, target.name, vars)) return "has a name of another kind";
  // A list that is down to one entry may not pass for a list. Then `near` alone has found the row.
  const texts = target.row?.texts;
  if (texts && !row.every((pattern) => texts.some((text) => matchWhole(pattern, text, vars))))
    return "is in another row than the one asked for";
  if (onlyRow && (target.row?.count ?? 1) > 1) return "is in one of several rows, where there was one";
  const filled = entered.findLast(({ form }) => form !== undefined);
  return sameForm && filled && filled.form !== target.form ? "belongs to another form than the fields" : undefined;
}
