// Where a model's recipe would leave a step to the model, a person is asked.
import { LegworkError } from "../base/errors.ts";
import type { Question } from "../contract/recordings.ts";
import { readWording } from "../recipes/words.ts";
import { holdsName } from "../text/phrases.ts";
import type { Review } from "./review.ts";
import { sentenceOf } from "./sentences.ts";
import { rowTextsOf, type Shown } from "./shown.ts";
import { rowKeyOf } from "./writing.ts";

const MAX_TOLD = 3;

export function questionAbout(review: Review, step: Shown, why: string): Question {
  const row = rowTextsOf(step);
  const subject = `Step ${step.id} (${sentenceOf(review, step)})`;
  if (step.deed?.problem || row.length === 0)
    return {
      step: step.id,
      row: [],
      message: `${subject} cannot be replayed. ${why} Remove it, or do it another way.`,
    };
  const cause = rowKeyOf(review, step) ? "other rows hold that text too" : "nothing says which";
  const texts = row.slice(0, 6).map((text) => JSON.stringify(text));
  const advice = `Give one of its texts (${texts.join(", ")}) as a var's value, or as this step's \`row\`.`;
  return { step: step.id, row, message: `${subject} is in one of several rows, and ${cause}. ${advice}` };
}

/** A control that is called after its record, as "Delete Ana Silva" is, has a name of its own and is in a row all the same. */
export function namesItsRecord(review: Review, step: Shown, task: string): boolean {
  const { name = "", row } = step.deed?.target ?? {};
  const others = row && row.count > 1 ? row.texts.filter((text) => text.length > 2 && !name.startsWith(text)) : [];
  const wording = readWording(task);
  const isExplained = rowKeyOf(review, step) !== undefined || row?.texts.some((text) => wording.names(text));
  return !isExplained && others.some((text) => holdsName(name, text) && text.length < name.length);
}

export function asking(questions: Question[]): LegworkError {
  const told = questions.slice(0, MAX_TOLD).map(({ message }) => message);
  return new LegworkError("conflict", told.join("\n"), { questions }).because("needs_answers");
}
