import type { Intent, PageFacts, TargetFacts } from "../browser/types.ts";
import type { Target } from "../contract/actions.ts";
import type { RecipeStep } from "../contract/recipes.ts";
import { same } from "../text/normalize.ts";
import { columnsWith, layoutOf, withoutMark } from "./anchors.ts";
import { matchWhole, type Values } from "./patterns.ts";
import { wordsOf } from "./words.ts";

/** Words that send a form and promise nothing more. */
const SENDING = wordsOf("submit send save register create add confirm continue finish done ok go now form sign up");
const CONTRARY = /\b(?:no|not|never|don['’]?t|without|opt.out|un\p{L}{3,}|old|previous|former|other)\b|不|勿/iu;

/** Ids such as `input-3` and `:r1:` count places, and would find another field once one has moved. */
const GENERATED = /\d{2}|^\W|[-_:.[]\d|^(?:input|field|text|control|ctl|q|f)?\d$/i;

export const isStable = (field: string): boolean => !GENERATED.test(field);

/** What is known just before a step is sent. */
export interface StepContext {
  vars: Values;
  /** The latest look at the page. */
  page?: PageFacts;
  /** What the run has filled in or ticked since it came to this page. */
  entered: TargetFacts[];
}

/** Whether a button's name says only that it sends its form. */
export const onlySends = (name: string): boolean => wordsOf(name).size > 0 && wordsOf(name).isSubsetOf(SENDING);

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

/** `near` also finds INV-7 in INV-7-B, and in a column of references to other rows. */
function isInRow({ expect }: RecipeStep, target: TargetFacts, { vars, page }: StepContext): boolean {
  const { row = [], rowColumn } = expect ?? {};
  const [key] = row;
  if (key === undefined) return true;
  const layout = layoutOf(page ?? { text: "", fields: [] });
  const texts = target.row?.texts ?? [...layout.lines.map(withoutMark), ...layout.tables.flat(2)];
  const isInColumn =
    rowColumn === undefined ||
    columnsWith(key, layout, vars).every((headings) => headings.some((each) => same(each, rowColumn)));
  return isInColumn && row.every((pattern) => texts.some((text) => matchWhole(pattern, text, vars)));
}

/** Why the control that was found is not the one that the step means. Undefined if it is. */
export function objectionTo(step: RecipeStep, { target, maySubmit }: Intent, context: StepContext): string | undefined {
  const { vars, page, entered } = context;
  const { name, onlyRow, sameForm, fields } = step.expect ?? {};
  if (maySubmit && !step.submits) return "would submit, and the recipe's step does not";
  const isNew = (field: PageFacts["fields"][number]): boolean =>
    !fields?.includes(field.name) && !entered.some((each) => each.name === field.name);
  const ticked = fields && page?.fields.find((field) => field.value === "checked" && isNew(field));
  if (ticked) return `would send "${ticked.name}", which is new and came ticked`;
  if (!target) return undefined;

  if (name && !matchWhole(name, target.name, vars)) return "has a name of another kind";
  if (!isInRow(step, target, context)) return "is in another row than the one asked for";
  if (onlyRow && (target.row?.count ?? 1) > 1) return "is in one of several rows, where there was one";
  const filled = entered.findLast(({ form }) => form !== undefined);
  return sameForm && filled && filled.form !== target.form ? "belongs to another form than the fields" : undefined;
}
