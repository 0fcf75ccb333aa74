// These words are English and Chinese only. They can refuse or doubt a claim, and never pass one.
import { plain } from "../../text/normalize.ts";
import { listed } from "../text.ts";
import { quoted } from "./evidence.ts";
import { doubt, type Finding, refusal } from "./finding.ts";

const SOUNDS_FAILED =
  /\b(?:error|failed|failure|unable|invalid|incorrect|denied|declined|rejected|sorry|went wrong|try again|no (?:results?|matches)|(?:could|can|was|were|has|is) ?n[o']t|not (?:yet|been|saved|sent|found))\b|失败|错误|无效|未能|无法/i;

const SOUNDS_INVALID =
  /\b(?:error|failed|invalid|incorrect|is required|already exists|not valid)\b|错误|失败|必填|无效/i;

/** Whether text that is red already also says that something is wrong. */
export const soundsInvalid = (complaint: string): boolean => SOUNDS_INVALID.test(complaint);

export const soundsFailed = (line: string): boolean => SOUNDS_FAILED.test(line) || soundsInvalid(line);

/** Each matches the text just before the words that it denies. */
const NEGATIONS = [
  /(?:\bnot|n't|\bnever|\bcannot|\b(?:unable|failed) to) (?:(?:be|been|being|get|yet|\p{L}+ly) )*$/u,
  /(?:^|[.!:] )no(?:thing)? (?:\p{L}+ ){0,3}(?:was|were|been) $/u,
  /(?:未能?|没有?|无法|不)(?:成功)?$/u,
];

const denies = (line: string, quote: string): boolean =>
  plain(line)
    .split(quote)
    .slice(0, -1)
    .every((before) => NEGATIONS.some((negation) => negation.test(before)));

/** Does the page hold the evidence only in its denial, as "was not saved" holds "saved"? */
export function checkDenials(pageText: string, evidence: string[]): Finding[] {
  const lines = pageText.split("\n");
  return evidence.map(quoted).flatMap((quote) => {
    const holding = quote ? lines.filter((line) => plain(line).includes(quote)) : [];
    const shown = listed(holding.slice(0, 1));
    if (holding.length === 0) return [];
    if (holding.every((line) => denies(line, quote)))
      return refusal(`The page says the opposite of the evidence: ${shown}.`);
    const standsInFailure = !SOUNDS_FAILED.test(quote) && holding.every((line) => SOUNDS_FAILED.test(line));
    return standsInFailure ? doubt("sounds_failed", `The evidence reads like a failure: ${shown}.`) : [];
  });
}
