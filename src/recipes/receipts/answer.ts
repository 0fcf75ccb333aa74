import type { Receipt } from "../../contract/recipes.ts";
import { plain } from "../../text/normalize.ts";
import { holdsName } from "../../text/phrases.ts";
import type { Values } from "../patterns.ts";
import { idsIn, shapeOf } from "./exchange.ts";
import { type LineContext, patternOf, withCountsOpen, withRecordData } from "./lines.ts";
import { CELL_BORDER, countsAtLeast, isRow, rowsListed, withoutRowActions } from "./list-page.ts";

/** An answer with more new lines than this is a whole page, most of which is about other things. */
export const MAX_LINES = 20;
const MAX_LENGTH = 400;
/** Once verdicts have accepted unknown lines this often, a receipt stops minding such lines. */
export const MAX_SURPRISES = 2;

/** All that a site did after one write. */
export interface SiteAnswer {
  /** The exchange that carried the values. `body` is its answer's, and `carried` names the vars that it held. */
  exchange?: { method: string; url: string; status?: number; body?: string; carried: string[] };
  /** The page's address before and after. */
  from: string;
  url: string;
  /** The new lines that stayed or were announced. */
  shown: string[];
  /** The lines that stand on the page and that an earlier one showed too. */
  old: string[];
  /** The new lines that came and went. */
  passed: string[];
  /** The new lines that are notices, alerts or complaints. */
  messages: string[];
  /** The texts of the page's list items. */
  items: string[];
  /** The names of the page's links and buttons. */
  controls: string[];
  linesBefore: string[];
  /** What the page showed of the record before: its fields, its row, the headings. */
  recordData: string[];
}

export function lineContextOf(answer: SiteAnswer, vars: Values): LineContext {
  const inAddress = answer.url.replace(/^\w+:\/\/[^/]*/, "").match(/\d+/g) ?? [];
  const ids = [...idsIn(answer.exchange), ...(answer.url === answer.from ? [] : inAddress)];
  return { vars: withRecordData(vars, answer.recordData), ids, linesBefore: answer.linesBefore };
}

/** Whether a line is nothing but several links and buttons, as a row of filters with their counts is. */
function isMenu(line: string, controls: string[]): boolean {
  const longestFirst = controls.filter((name) => name && line.includes(name)).sort((a, b) => b.length - a.length);
  const rest = longestFirst.reduce((text, name) => text.replaceAll(name, ""), line);
  return new Set(longestFirst).size > 1 && !/\p{L}/u.test(rest);
}

/** The lines that are about this write, without menus and a list's other records. */
export function ownLines(answer: SiteAnswer, vars: Values): string[] {
  const { shown, items, controls, messages } = answer;
  const values = [...vars.values()].filter((value) => value.trim().length > 1);
  const heldBy = (line: string): number => values.filter((value) => holdsName(line, value)).length;
  const holdsVar = (line: string): boolean => heldBy(line) > 0;
  const rows = shown.filter(isRow);
  // Other records may share a value with this one, such as its role.
  const mostHeld = Math.max(0, ...rows.map(heldBy));
  const isOtherRecord = (line: string): boolean =>
    line.split("|").length > 4 && rows.includes(line) && heldBy(line) < mostHeld;
  const startsWithVar = (row: string): boolean => holdsVar(row.split("|")[1] ?? "");

  /** Whether a line is one entry of a list, and not a detail of a single record. */
  function isListed(line: string): boolean {
    if (!isRow(line)) return !/[:：]/.test(line) && items.some((item) => item.includes(line));
    // Two columns are a record's labels and values. A wider table is one record if it has one row.
    const hasTwoColumns = line.split(CELL_BORDER).length === 4;
    return hasTwoColumns ? rows.length > MAX_LINES || rows.some(startsWithVar) : rows.length > 2;
  }

  // A long text may be cut short, or be shown with numbered lines.
  const bare = (line: string): string => plain(line.replace(/^\|[\d\s|]*\||\|$/g, "")).replace(/[.…]+$/, "");
  const isPartOfValue = (line: string): boolean =>
    values.some((value) => /\n|.{200}/.test(value) && plain(value).includes(bare(line)));
  const listed = rowsListed(answer);
  // The header is one of the rows.
  const isLength = (line: string): boolean => countsAtLeast(line, listed - 1) && !holdsVar(line);
  const belongsToList = (line: string): boolean => listed > 0 && (controls.includes(line) || isLength(line));
  function isOwn(line: string): boolean {
    if (messages.includes(line)) return true;
    if (isMenu(line, controls) || isOtherRecord(line) || belongsToList(line)) return false;
    return holdsVar(line) || !isListed(line);
  }
  return shown
    .filter((line) => line.length <= MAX_LENGTH && /[\p{L}\p{N}]/u.test(line) && isOwn(line) && !isPartOfValue(line))
    .map((line) => (listed > 0 ? withoutRowActions(line, values, controls) : line));
}

export function patternsOf(lines: string[], context: LineContext): string[] {
  return [...new Set(lines.flatMap((line) => patternOf(line, context) ?? []))];
}

/** What a verified answer looked like. `evidence` are the quotes that proved it. */
export function receiptOf(answer: SiteAnswer, vars: Values, evidence: string[]): Receipt {
  const context = lineContextOf(answer, vars);
  const quotes = evidence.map(plain).filter(Boolean);
  const holdsEvidence = (line: string): boolean => quotes.some((quote) => plain(line).includes(quote));
  const own = ownLines(answer, vars);
  const proving = [...own, ...answer.shown, ...answer.passed].filter(
    (line) => line.length <= MAX_LENGTH && holdsEvidence(line),
  );
  const isWholePage = own.length > MAX_LINES;
  // A quote may be in many lines of a page. Prefer a notice, and then the first line.
  const best = quotes.flatMap((quote) => {
    const holding = proving.filter((line) => plain(line).includes(quote));
    return holding.find((line) => answer.messages.includes(line)) ?? holding[0] ?? [];
  });
  const proof = patternsOf(best, context);
  const others = patternsOf([...answer.messages, ...answer.passed].slice(0, MAX_LINES), context);
  const beside = isWholePage ? [] : patternsOf(own, context).filter((pattern) => !proof.includes(pattern));
  // Outside the proof, a count of two or more is most likely a list's length, which will change.
  const lines = beside.map((pattern) =>
    proof.length > 0 && !others.includes(pattern) ? withCountsOpen(pattern, 2) : pattern,
  );
  return {
    exchange: answer.exchange && shapeOf(answer.exchange, answer.from, context),
    proof,
    lines,
    others: others.filter((pattern) => !proof.includes(pattern) && !lines.includes(pattern)),
    surprises: isWholePage ? MAX_SURPRISES : 0,
  };
}
