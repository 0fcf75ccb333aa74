import type { Receipt } from "../../contract/recipes.ts";
import { ANY, matchWhole, type Values } from "../patterns.ts";
import { lineContextOf, patternsOf, receiptOf, type SiteAnswer } from "./answer.ts";
import { type Difference, differenceOf } from "./difference.ts";
import { isSameEndpoint, withFieldsOpen } from "./exchange.ts";
import { withCountsOpen } from "./lines.ts";

const MAX_RECEIPTS = 20;
const MAX_OTHERS = 100;
const MAX_TOLD = 4;

export interface Comparison {
  /** The receipt that the answer meets, which may be that of a refusal. */
  receipt?: Receipt;
  /** If the answer meets no receipt, how it differs from the nearest. */
  unlike?: string;
  /** The answer lacks something that the nearest receipt has. It may still appear. */
  isMissing?: boolean;
  /** The answer has something else in its place, so waiting will not help. */
  isReplaced?: boolean;
  /** The write went to an address that no verified write went to. */
  wentElsewhere?: boolean;
}

const sizeOf = ({ exchange, missing, unknown }: Difference): number =>
  Number(!!exchange) + missing.length + unknown.length;

const quotes = (texts: string[]): string =>
  texts
    .slice(0, MAX_TOLD)
    .map((text) => JSON.stringify(text))
    .join(", ");

/** Compares an answer with a write's receipts. A known success goes before a known refusal. */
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
  const { exchange: sent } = answer;
  const isKnownWay = ({ exchange: shape }: Receipt): boolean => !shape || !sent || isSameEndpoint(shape, sent, vars);
  return {
    wentElsewhere: !successes.some(({ receipt }) => isKnownWay(receipt)),
    unlike: told.filter(Boolean).join(" "),
    isMissing: missing.length > 0 || answer.exchange === undefined,
    isReplaced: exchange !== undefined || (missing.length > 0 && unknown.length > 0),
  };
}

/** Loosens a receipt so that this answer meets it too. Undefined if they differ too much. */
function widened(receipt: Receipt, answer: SiteAnswer, vars: Values): Receipt | undefined {
  const context = lineContextOf(answer, vars);
  const isMet = (pattern: string): boolean => answer.shown.some((line) => matchWhole(pattern, line, context.vars));
  const loosened = (pattern: string): string =>
    !isMet(pattern) && isMet(withCountsOpen(pattern)) ? withCountsOpen(pattern) : pattern;
  const exchange =
    receipt.exchange && answer.exchange && withFieldsOpen(receipt.exchange, answer.exchange, context.vars);
  const loose = { ...receipt, exchange, proof: receipt.proof.map(loosened), lines: receipt.lines.map(loosened) };
  const { missing, unknown, ...rest } = differenceOf(loose, answer, vars);
  const lines = loose.lines.filter((pattern) => !missing.includes(pattern));
  const keepsProof = loose.proof.every((pattern) => !missing.includes(pattern));
  const isOfItsKind = loose.proof.length > 0 ? keepsProof : lines.length * 2 >= loose.lines.length;
  if (rest.exchange || !isOfItsKind || Boolean(receipt.exchange) !== Boolean(answer.exchange)) return undefined;
  const others = [...loose.others, ...missing, ...patternsOf(unknown, context)].slice(-MAX_OTHERS);
  return { ...loose, lines, others, surprises: loose.surprises + Number(unknown.length > 0) };
}

const mainLineOf = ({ proof, lines }: Receipt): string => proof[0] ?? lines[0] ?? "";

/**
 * Opens the end of a proof that begins like two known ones: after "Assigned to Ana" and "Assigned
 * to Ben", a third becomes "Assigned to {{*}}".
 */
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

/** Adds a judged answer to a write's receipts: by widening one of them, or as a new one. */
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
