import type { Receipt } from "../../contract/recipes.ts";
import { ANY, matchWhole, type Values } from "../patterns.ts";
import { type Difference, differenceOf, patternsOf, receiptOf, type SiteAnswer, settingOf } from "./answer.ts";
import { withFieldsOpen } from "./exchange.ts";
import { withCountsOpen } from "./lines.ts";

const MAX_RECEIPTS = 20;
const MAX_OTHERS = 100;
const MAX_TOLD = 4;

export interface Comparison {
  /** The receipt that the answer meets, which may be that of a refusal. */
  receipt?: Receipt;
  /** If it meets none, how it differs from the nearest. */
  unlike?: string;
  /** Something that the nearest has is not there, or not yet. */
  isMissing?: boolean;
  /** And something else is. */
  isReplaced?: boolean;
}

const sizeOf = ({ exchange, missing, unknown }: Difference): number =>
  Number(!!exchange) + missing.length + unknown.length;

const quotes = (texts: string[]): string =>
  texts
    .slice(0, MAX_TOLD)
    .map((text) => JSON.stringify(text))
    .join(", ");

/** Holds an answer against all that are known for its write. A known success goes before a known refusal. */
export function compareAnswer(receipts: Receipt[], answer: SiteAnswer, vars: Values): Comparison {
  const all = receipts.map((receipt) => ({ receipt, ...differenceOf(receipt, answer, vars) }));
  const successes = all.filter(({ receipt }) => !receipt.refused).sort((a, b) => sizeOf(a) - sizeOf(b));
  const met = [...successes, ...all].find((each) => sizeOf(each) === 0);
  const [nearest] = successes;
  if (met || !nearest) return { receipt: met?.receipt };
  const { exchange, missing, unknown } = nearest;
  // What is missing is not quoted: the words of a success would only mislead whoever judges this.
  const told = [
    exchange,
    unknown.length > 0 && `It shows ${quotes(unknown)}.`,
    missing.length > 0 && "It lacks text that it showed before.",
  ];
  return {
    unlike: told.filter(Boolean).join(" "),
    isMissing: missing.length > 0 || answer.exchange === undefined,
    isReplaced: exchange !== undefined || (missing.length > 0 && unknown.length > 0),
  };
}

/** The receipt, made to take in an answer that is of its kind. Undefined if the answer is of another. */
function widened(receipt: Receipt, answer: SiteAnswer, vars: Values): Receipt | undefined {
  const setting = settingOf(answer, vars);
  const isMet = (pattern: string): boolean => answer.shown.some((line) => matchWhole(pattern, line, setting.vars));
  const loosened = (pattern: string): string =>
    !isMet(pattern) && isMet(withCountsOpen(pattern)) ? withCountsOpen(pattern) : pattern;
  const exchange =
    receipt.exchange && answer.exchange && withFieldsOpen(receipt.exchange, answer.exchange, setting.vars);
  const loose = { ...receipt, exchange, proof: receipt.proof.map(loosened), lines: receipt.lines.map(loosened) };
  const { missing, unknown, ...rest } = differenceOf(loose, answer, vars);
  const lines = loose.lines.filter((pattern) => !missing.includes(pattern));
  const keepsProof = loose.proof.every((pattern) => !missing.includes(pattern));
  const isOfItsKind = loose.proof.length > 0 ? keepsProof : lines.length * 2 >= loose.lines.length;
  if (rest.exchange || !isOfItsKind || Boolean(receipt.exchange) !== Boolean(answer.exchange)) return undefined;
  const others = [...loose.others, ...missing, ...patternsOf(unknown, setting)].slice(-MAX_OTHERS);
  return { ...loose, lines, others, surprises: loose.surprises + Number(unknown.length > 0) };
}

const mainLineOf = ({ proof, lines }: Receipt): string => proof[0] ?? lines[0] ?? "";

/** The third line that begins like two others, as in "Assigned to …", ends in the site's own data. */
function withEndOpen(receipt: Receipt, known: Receipt[]): Receipt {
  const words = mainLineOf(receipt).split(" ");
  for (let count = words.length - 1; count >= 2; count--) {
    const start = `${words.slice(0, count).join(" ")} `;
    const alike = known.filter((each) => mainLineOf(each).startsWith(start));
    if (alike.some(({ refused }) => refused)) break;
    const others = (patterns: string[]): string[] => patterns.filter((each) => each !== mainLineOf(receipt));
    if (alike.length >= 2)
      return { ...receipt, proof: [start + ANY, ...others(receipt.proof)], lines: others(receipt.lines) };
  }
  return receipt;
}

/** The receipts, once they know an answer that has been judged. */
export function withAnswer(
  receipts: Receipt[],
  answer: SiteAnswer,
  { vars, evidence, refused = false }: { vars: Values; evidence: string[]; refused?: boolean },
): Receipt[] {
  if (compareAnswer(receipts, answer, vars).receipt) return receipts;
  for (const [at, receipt] of receipts.entries()) {
    const wider = refused || receipt.refused ? undefined : widened(receipt, answer, vars);
    if (wider) return receipts.with(at, wider);
  }
  // With no quote to go by, what the site announced is what tells this answer from others.
  const added = receiptOf(answer, vars, evidence.length > 0 ? evidence : answer.messages);
  const saysNothing = added.proof.length + added.lines.length === 0;
  if (refused && saysNothing) return receipts;
  const kept = receipts.length < MAX_RECEIPTS ? receipts : receipts.toSpliced(1, 1);
  return [...kept, refused ? { ...added, refused } : withEndOpen(added, receipts)];
}
