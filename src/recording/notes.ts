// What a recorded recipe takes for granted, for the person to check.
import { listed } from "../agent/text.ts";
import { allSteps } from "../recipes/tree.ts";
import type { Attempt, Order } from "./attempt.ts";
import type { Review } from "./review.ts";

/** `unread` has the values that were copied off a page, and that a run cannot read there. */
export function notesOn(review: Review, order: Order, { recipe, evidence }: Attempt, unread: string[]): string[] {
  const steps = allSteps(recipe?.steps ?? []);
  const sends = steps.some(({ receipts }) => receipts);
  const isPointed = review.steps.some(({ mark }) => mark?.kind === "proof");
  const kept = review.steps.flatMap(({ deed }) => deed?.kept ?? []);
  const saves = steps.some(({ expect }) => expect?.file);
  const hasProof = sends || saves || evidence.length > 0 || review.keys.size > 0 || order.isPart;
  return [
    !isPointed && evidence.length > 0 && `${listed(evidence)} is taken as the proof of success.`,
    sends && evidence.length === 0 && "No text was pointed at as proof, so a run must get the answer that you got.",
    !hasProof && "Nothing was sent, saved or pointed at, so a run can tell only that each step worked.",
    kept.length > 0 && `${listed(kept)} was chosen already. Every run chooses it too, and takes any other off.`,
    unread.length > 0 && `${listed(unread)} is typed as it is in every run: nothing tells where a page shows it.`,
    ...steps.flatMap(({ read }) => (read ? `{{${read.as}}} is read off the page in every run.` : [])),
    ...Object.entries(recipe?.assumes ?? {}).map(([name, value]) => `It holds only while {{${name}}} is ${value}.`),
  ].filter((note) => typeof note === "string");
}
