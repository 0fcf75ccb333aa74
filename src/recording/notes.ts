// What a recorded recipe takes for granted, for the person to check.
import { listed } from "../agent/text.ts";
import type { RecipeStep } from "../contract/recipes.ts";
import { literalOf } from "../recipes/patterns.ts";
import { allSteps } from "../recipes/tree.ts";
import type { Attempt, Order } from "./attempt.ts";
import type { Review } from "./review.ts";

/** The typed texts with a number that neither a var nor the task gives. It may well be this record's own. */
function withStrayNumbers(steps: RecipeStep[], task: string): string[] {
  const typed = steps.flatMap(({ action }) => (action?.type === "fill" ? String(action.value) : []));
  return typed.filter((text) => (literalOf(text).match(/\d{2,}/g) ?? []).some((digits) => !task.includes(digits)));
}

/** `unread` has the values that were copied off a page, and that a run cannot read there. */
export function notesOn(review: Review, order: Order, { recipe, evidence }: Attempt, unread: string[]): string[] {
  const steps = allSteps(recipe?.steps ?? []);
  const sends = steps.some(({ receipts }) => receipts);
  const isPointed = review.steps.some(({ mark }) => mark?.kind === "proof");
  const kept = review.steps.flatMap(({ deed }) => deed?.kept ?? []);
  const saves = steps.some(({ expect }) => expect?.file);
  const numbered = withStrayNumbers(steps, order.task).filter((text) => !unread.some((each) => text.includes(each)));
  const hasProof = sends || saves || evidence.length > 0 || review.keys.size > 0 || order.isPart;
  return [
    !isPointed && evidence.length > 0 && `${listed(evidence)} is taken as the proof of success.`,
    sends && evidence.length === 0 && "No text was pointed at as proof, so a run must get the answer that you got.",
    !hasProof && "Nothing was sent, saved or pointed at, so a run can tell only that each step worked.",
    kept.length > 0 && `${listed(kept)} was chosen already. Every run chooses it too, and takes any other off.`,
    unread.length > 0 && `${listed(unread)} is typed as it is in every run: nothing tells where a page shows it.`,
    numbered.length > 0 && `Every run types ${listed(numbered)}, with that same number.`,
    ...steps.flatMap(({ read }) => (read ? `{{${read.as}}} is read off the page in every run.` : [])),
    ...Object.entries(recipe?.assumes ?? {}).map(([name, value]) => `It holds only while {{${name}}} is ${value}.`),
  ].filter((note) => typeof note === "string");
}
