// Typed text that no var explains may have been read off an earlier page, as a number that another site gave out is.
import { CODES } from "../recipes/learn/generalize.ts";
import { readWording } from "../recipes/wording.ts";
import { holdsName } from "../text/phrases.ts";
import { MIN_RETYPED, pageShows } from "./openings.ts";
import type { Review } from "./review.ts";
import { type Bound, takenBefore } from "./vars.ts";

function takenBy({ steps, vars }: Review, { step, text }: Bound, task: string): string[] {
  const pointedAt = takenBefore(steps, step).filter((value) => holdsName(text, value));
  const held = step.deed?.held;
  if (pointedAt.length > 0 || held) return [...pointedAt, ...(held ? [held] : [])];
  const wording = readWording(task);
  if (wording.names(text) || [...vars.values()].includes(text)) return [];
  const elsewhere = steps
    .slice(0, steps.indexOf(step))
    .flatMap(({ before }) => (before && before.url !== step.from ? before : []));
  const isShown = (value: string): boolean => elsewhere.some((page) => pageShows(page, value));
  if (text.length >= MIN_RETYPED && isShown(text)) return [text];
  const isInTasksWords = (code: string): boolean => code !== text && wording.names(text.replace(code, "").trim());
  return (text.match(CODES) ?? []).filter((code) => isInTasksWords(code) && isShown(code));
}

/** For each step, the parts of what it typed that seem to come from a page. */
export function takenIn(review: Review, task: string): Map<string, string[]> {
  const open = review.entries.filter(({ name, kind, step }) => !name && kind === "text" && review.steps.includes(step));
  const isKeptAsItIs = ({ step }: Bound): boolean => review.edits.get(step.id)?.var === null;
  const found = open.map((entry): [string, string[]] => [
    entry.step.id,
    isKeptAsItIs(entry) ? [] : takenBy(review, entry, task),
  ]);
  return new Map(found.filter(([, values]) => values.length > 0));
}
