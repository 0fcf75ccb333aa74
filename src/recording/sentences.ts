import { describeAction } from "../client/describe.ts";
import type { Recording } from "../contract/recordings.ts";
import { dialogOf } from "./entries.ts";
import { columnsOf, everyColumn } from "./result.ts";
import type { Review } from "./review.ts";
import { rowTextsOf, type Shown } from "./shown.ts";
import { rowKeyOf, Writer } from "./writing.ts";

const quote = (text: string): string => `“${text.length > 60 ? `${text.slice(0, 59)}…` : text}”`;
/** A var needs no quotes. */
const withBareVars = (sentence: string): string => sentence.replace(/“(\{\{[^{}]+\}\})”/g, "$1");

function markSentence(review: Review, step: Shown): string {
  const { kind, text = "", list } = step.mark ?? {};
  const key = review.keys.get(step) ?? "";
  if (kind === "proof") return `Take ${quote(text)} as the proof of success`;
  return list ? `Read the whole list, over all its pages` : `Read ${quote(text)} as ${key}`;
}

export function sentenceOf(review: Review, step: Shown): string {
  const { deed } = step;
  const key = rowKeyOf(review, step);
  const isOwnName = key !== undefined && key.text === deed?.target?.name;
  const inRow = key && !isOwnName ? ` in the row that holds ${quote(key.named)}` : "";
  if (!deed) return withBareVars(markSentence(review, step) + inRow);

  const [entry] = review.entries.filter((each) => each.step === step);
  const placeholder = entry?.name === undefined ? undefined : `{{${entry.name}}}`;
  const written = new Writer(review).action(step, deed);
  const name = isOwnName ? key.named : entry?.kind === "radio" ? (placeholder ?? entry.text) : deed.target?.name;
  const target = written.target === undefined ? undefined : { name: name || "a control with no name" };
  const value = entry?.kind === "text" && deed.action.type === "fill" ? (placeholder ?? written.value) : written.value;
  const asked = dialogOf(step);
  const answer = asked?.text
    ? quote(review.entries.find((each) => each.step === step && each.kind === "answer")?.text ?? "")
    : asked?.accept
      ? "yes"
      : "no";
  const parts = [
    describeAction({ ...written, target, value }),
    entry?.kind === "tick" && placeholder ? ` if ${placeholder} is ${entry.text}` : "",
    inRow,
    asked ? `, and answer ${quote(asked.message)} with ${answer}` : "",
  ];
  return withBareVars(parts.join(""));
}

/** A recording's steps and vars as the API shows them. */
export function describeReview(review: Review): Pick<Recording, "url" | "steps" | "vars" | "secrets"> {
  const { opening, start, signIn, secrets, edits, entries, keys, writes } = review;
  const isWayOn = start !== undefined && start !== opening && start.deed?.action.type === "goto";
  const steps = [...signIn, ...(isWayOn ? [start] : []), ...review.steps].map((step) => {
    const { id, deed, mark } = step;
    const entry = entries.find((each) => each.step === step);
    const secret = secrets.get(step);
    const { name, locators } = deed?.target ?? {};
    const hasNoName = deed?.action.type !== "press" && locators?.length === 0 && !deed?.target?.row;
    const onlyByPlace = hasNoName ? `Only its position tells it from others${name ? " of its name" : ""}.` : null;
    return {
      id,
      type: deed?.action.type ?? mark?.kind ?? "",
      text: sentenceOf(review, step),
      var: secret ?? entry?.name ?? keys.get(step) ?? null,
      value: secret ? null : (entry?.value ?? (mark?.list ? null : mark?.text) ?? null),
      secret: secret !== undefined,
      optional: edits.get(id)?.optional ?? false,
      signsIn: signIn.includes(step),
      row: rowTextsOf(step),
      columns: mark?.list ? columnsOf(mark.list) : [],
      columnKeys: mark?.list ? (edits.get(id)?.columns ?? everyColumn(mark.list)) : {},
      write: writes.get(step)?.fate ?? null,
      problem: deed?.problem ?? onlyByPlace,
    };
  });
  const url = opening?.deed?.action.type === "goto" ? opening.deed.action.url : null;
  return { url, steps, vars: Object.fromEntries(review.vars), secrets: [...new Set(secrets.values())] };
}
