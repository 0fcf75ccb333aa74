import { normalize } from "../../text/normalize.ts";
import { editorsBySurface } from "../dom/code-editors.ts";
import { hearsItself } from "../dom/hook-link.ts";
import { lineage } from "../dom/tree.ts";
import { hasWords, textOf } from "../names/text.ts";

const MIN_OTHER_WORDS = 3;
const MAX_CLIMB = 4;
const EMPHASIS = "b,strong,i,em,q,code,kbd,mark";

const countWords = (text: string): number =>
  [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)].filter(({ isWordLike }) => isWordLike)
    .length;

/** Words that the page sets apart for the eye still belong to their sentence. Underlined, they are taken for a link. */
function isEmphasis(element: Element): boolean {
  if (element.matches(EMPHASIS)) return true;
  const { display, textDecorationLine } = getComputedStyle(element);
  const followsWords = element.previousSibling instanceof Text && hasWords(element.previousSibling.data);
  const endsAsSentence = /[.!?。]$/.test(element.parentElement?.textContent.trim() ?? "");
  return display === "inline" && textDecorationLine === "none" && followsWords && endsAsSentence;
}

/** Whether a name is only a part of a sentence, which nothing suggests can be clicked. */
export function isInProse(element: Element, name: string): boolean {
  const chain = lineage(element);
  const sentence = chain.find((at) => !isEmphasis(at)) ?? element;
  if (countWords(normalize(textOf(sentence))) - countWords(name) < MIN_OTHER_WORDS) return false;
  const isEditable =
    (element instanceof HTMLElement && element.isContentEditable) || chain.some((at) => editorsBySurface().has(at));
  const listens = chain
    .slice(0, MAX_CLIMB)
    .some((at) => hearsItself(at, "click") || at.matches("label,[role=gridcell]"));
  return !isEditable && !listens && getComputedStyle(element).cursor !== "pointer";
}
