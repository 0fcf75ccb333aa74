import { leavesOf } from "../../base/json.ts";
import { plain } from "../../text/normalize.ts";
import { amountOf, numbersIn, rounded, sumOf } from "../../text/numbers.ts";
import { occurrences } from "../../text/phrases.ts";

/** From this many words on, a string is taken for the model's own prose. */
const PROSE_WORDS = 8;
/** A whole number up to this may be a count of things on the page. */
const MAX_COUNT = 100;

export interface Grounding {
  /** Values that stand in the source. */
  copied: string[];
  /** Prose and counts, which code can neither find nor rule out. */
  unsure: string[];
  /** Values that should have been copied and were not. */
  invented: string[];
}

/** The usual ways to write an ISO date, without their punctuation. */
function spellingsOf(iso: string): string[] {
  const date = new Date(`${iso}T00:00:00Z`);
  if (Number.isNaN(date.getTime())) return [];
  const [year = "", month = "", day = ""] = iso.split("-");
  const names = ["en", "de", "fr", "es"].flatMap((locale) =>
    (["long", "short"] as const).map((form) => date.toLocaleDateString(locale, { month: form, timeZone: "UTC" })),
  );
  const months = [month, String(Number(month)), ...names];
  return [day, String(Number(day))].flatMap((d) =>
    months.flatMap((m) => [`${d} ${m} ${year}`, `${m} ${d} ${year}`, `${year} ${m} ${d}`].map(wordsOf)),
  );
}

const wordsOf = (text: string): string =>
  plain(text)
    .replace(/(?<=\d)(?:st|nd|rd|th)\b|[年月日]|[^\p{L}\p{N}]/gu, " ")
    .replace(/ +/g, " ")
    .trim();

/** The length and the column sums of every list in some data. */
function totalsOf(data: unknown): number[] {
  if (typeof data !== "object" || data === null) return [];
  const inner = Object.values(data).flatMap(totalsOf);
  if (!Array.isArray(data)) return inner;
  const cells = data.flatMap((row) => Object.entries(typeof row === "object" && row !== null ? row : { row }));
  const columns = [...Map.groupBy(cells, ([key]) => key).values()];
  const amounts = columns.map((column) => column.flatMap(([, cell]) => amountOf(cell) || []));
  // The sum of one amount would let a value vouch for itself.
  return [data.length, ...amounts.filter((column) => column.length > 1).map(sumOf), ...inner];
}

/** The sum of each column of each table in a text. */
function tableTotals(text: string): number[] {
  const rowsOf = (table: string): object[] =>
    table
      .trim()
      .split("\n")
      .slice(1)
      .map((row) => ({ ...row.split("|") }));
  return [...text.matchAll(/(?:^\|.*\n?)+/gm)].flatMap(([table]) => totalsOf(rowsOf(table)));
}

/** Sorts the values in `data` by whether `texts` bear them out. `choices` are values that need no source. */
export function ground(data: unknown, texts: string[], choices: unknown[] = []): Grounding {
  const grounding: Grounding = { copied: [], unsure: [], invented: [] };
  const leaves = new Set(leavesOf(data).filter((leaf) => !choices.includes(leaf)));
  if (leaves.size === 0) return grounding;

  const raw = [...new Set(texts)].join("\n");
  const text = plain(raw);
  let words: string | undefined;
  let numbers: Set<number> | undefined;
  const hasWords = (phrase: string): boolean => {
    words ??= wordsOf(raw);
    return occurrences(words, phrase) > 0;
  };
  const hasNumber = (amount: number): boolean => {
    numbers ??= new Set(
      [...numbersIn(raw), ...totalsOf(data), ...tableTotals(raw)].map((each) => rounded(Math.abs(each))),
    );
    return numbers.has(rounded(Math.abs(amount)));
  };

  function judge(leaf: string | number): keyof Grounding {
    if (typeof leaf === "number") {
      if (hasNumber(leaf)) return "copied";
      return Number.isInteger(leaf) && leaf >= 0 && leaf <= MAX_COUNT && leaves.size === 1 ? "unsure" : "invented";
    }
    // An amount may be written another way. Digits with a leading zero are a code, and must match as they are.
    const amount = /^[\p{Sc}\s-]*(?!0\d)[\d.,]+[\p{Sc}\s%]*$/u.test(leaf) ? amountOf(leaf) : undefined;
    if (occurrences(text, plain(leaf)) > 0) return "copied";
    if (/^\d{4}-\d\d-\d\d$/.test(leaf)) return spellingsOf(leaf).some(hasWords) ? "copied" : "invented";
    if (amount !== undefined) return hasNumber(amount) ? "copied" : "invented";
    if (hasWords(wordsOf(leaf))) return "copied";
    const isProse = leaf.split(/\s+|(?=\p{sc=Han}{2})/u).length >= PROSE_WORDS;
    return isProse ? "unsure" : "invented";
  }

  for (const leaf of leaves) grounding[judge(leaf)].push(String(leaf));
  return grounding;
}
