// Where a model's recipe would leave a step to the model, a person is asked.
import { LegworkError } from "../base/errors.ts";
import type { Question } from "../contract/recordings.ts";
import { readWording } from "../recipes/wording.ts";
import { holdsName } from "../text/phrases.ts";
import { type Attempt, canBeRead, judgedIn, type Order } from "./attempt.ts";
import type { Review } from "./review.ts";
import { sentenceOf } from "./sentences.ts";
import { rowTextsOf, type Shown } from "./shown.ts";
import { rowKeyOf } from "./writing.ts";

const MAX_TOLD = 3;
const BY_POSITION = "Only its position tells it from others.";
const NO_PLACE = "No label, row or column tells where it stands, or the page was left for good after it.";

function questionAbout(review: Review, step: Shown, why: string): Question {
  const row = rowTextsOf(step);
  const subject = `Step ${step.id} (${sentenceOf(review, step)})`;
  if (step.deed?.problem || row.length === 0)
    return {
      step: step.id,
      row: [],
      why,
      message: `${subject} cannot be replayed. ${why} Remove it, or do it another way.`,
    };
  const cause = rowKeyOf(review, step) ? "other rows hold that text too" : "nothing says which";
  const doubt = `is in one of several rows, and ${cause}.`;
  const texts = row.slice(0, 6).map((text) => JSON.stringify(text));
  const advice = `Give one of its texts (${texts.join(", ")}) as a var's value, or as this step's \`row\`.`;
  return { step: step.id, row, why: `It ${doubt}`, message: `${subject} ${doubt} ${advice}` };
}

/** A control that is called after its record, as "Delete Ana Silva" is, has a name of its own and is in a row all the same. */
function namesItsRecord(review: Review, step: Shown, task: string): boolean {
  const { name = "", row } = step.deed?.target ?? {};
  const others = row && row.count > 1 ? row.texts.filter((text) => text.length > 2 && !name.startsWith(text)) : [];
  const wording = readWording(task);
  const isExplained = rowKeyOf(review, step) !== undefined || row?.texts.some((text) => wording.names(text));
  return !isExplained && others.some((text) => holdsName(name, text) && text.length < name.length);
}

function asking(questions: Question[]): LegworkError {
  const told = questions.slice(0, MAX_TOLD).map(({ message }) => message);
  return new LegworkError("conflict", told.join("\n"), { questions }).because("needs_answers");
}

export function askWhatFollowsList({ steps }: Review): void {
  const list = steps.findIndex(({ mark }) => mark?.kind === "list");
  const late = list < 0 ? undefined : steps.slice(list + 1).find(({ mark }) => !mark || mark.kind === "list");
  if (!late) return;
  const message = `Step ${late.id} comes after a list, which must be read last. Remove one of them.`;
  throw asking([{ step: late.id, row: [], why: "It comes after a list, which must be read last.", message }]);
}

function hasOnlyItsPosition(review: Review, step: Shown, task: string): boolean {
  const { action, target } = step.deed ?? {};
  // The learner never sees the sign-in. And it trusts a bare name, since a model's would have worked once.
  const isByBareName = /^(?:link|button|radio)$/.test(target?.role ?? "") && !rowKeyOf(review, step);
  const isUnjudged = review.signIn.includes(step) || (isByBareName && action?.type !== "upload");
  const isLost = isUnjudged && action?.type !== "press" && target?.locators.length === 0;
  return isLost || namesItsRecord(review, step, task);
}

/** Throws `needs_answers` if a step cannot be replayed, or a value cannot be read, without a model. */
export function askAboutSteps(review: Review, order: Order, tried: Attempt): void {
  const judged = judgedIn(tried);
  const questions = [...review.signIn, ...review.steps].flatMap((step) => {
    const why = step.deed?.problem ?? judged.get(step.id);
    if (why !== undefined) return questionAbout(review, step, why);
    return hasOnlyItsPosition(review, step, order.task) ? questionAbout(review, step, BY_POSITION) : [];
  });
  if (questions.length > 0) throw asking(questions);

  const { result } = tried.recipe ?? {};
  if (result?.from !== "model") return;
  const values = [...review.keys.keys()].filter(({ mark }) => mark?.kind === "value");
  const unread = values.filter((step) => values.length === 1 || !canBeRead(review, step, order, tried));
  if (unread.length === 0) throw new LegworkError("conflict", `The recording cannot be replayed. ${result.why}`);
  throw asking(unread.map((step) => questionAbout(review, step, NO_PLACE)));
}
