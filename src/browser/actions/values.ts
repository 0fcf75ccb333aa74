import { amountsOf } from "../../text/numbers.ts";
import { quote, rejected } from "./step.ts";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/** An amount with at most a sign, a currency or a unit beside it. */
const amountsIn = (text: string): number[] => (/^\D{0,8}\d[\d.,'\s]*\D{0,4}$/.test(text) ? amountsOf(text) : []);

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}\p{M}\p{Extended_Pictographic}]/gu, "");

function isSubsequence(part: string, whole: string): boolean {
  let at = 0;
  for (const unit of whole.split("")) if (unit === part[at]) at++;
  return at === part.length;
}

/** Whether a field that shows `shown` holds `wanted`. A mask may add punctuation or a dialling code; it may not cut, clamp or rescale. */
export function holdsValue(shown: string, wanted: string, exactly = false): boolean {
  const unify = (text: string): string => text.replace(/\r\n?/g, "\n").replace(/\u00a0/g, " ");
  if (unify(shown) === unify(wanted)) return true;
  if (exactly) return false;
  const [actual, asked] = [unify(shown).trim().toUpperCase(), unify(wanted).trim().toUpperCase()];
  const isCode = /\p{L}|^0\d/u.test(asked);
  const [askedAmount] = isCode ? [] : amountsIn(asked);
  const shownAmounts = amountsIn(actual);
  // "1250" shown as "12.50" has only gained a point, but is another amount. "1.250" may be either.
  if (askedAmount !== undefined && shownAmounts.length > 0) return shownAmounts.includes(askedAmount);
  const national = /^\+\d{1,3}[ (-](.*)$/.exec(actual)?.[1];
  if (national && /^\d{7,}$/.test(lettersOf(asked)) && lettersOf(national) === lettersOf(asked))
    return !/^[+-]/.test(asked);
  if (lettersOf(actual) !== lettersOf(asked)) return false;
  if (asked.includes("\n")) {
    // An editor may space its paragraphs as it likes, but may not break a line elsewhere.
    const lettersByLine = (text: string): string => text.split("\n").map(lettersOf).filter(Boolean).join("\n");
    return lettersByLine(actual) === lettersByLine(asked) && isSubsequence(asked.replace(/[^\S\n]/g, ""), actual);
  }
  // The separators in a phone or card number are the mask's to choose.
  const needsItsMarks = askedAmount !== undefined && (askedAmount < 0 || !Number.isInteger(askedAmount));
  const separatorsOnly = /^[A-Z]{0,2}[\d\s()+./-]*$/.test(asked) && !needsItsMarks;
  return separatorsOnly || isSubsequence(asked.replace(/\s/g, ""), actual);
}

function dateParts(text: string): (string | number | undefined)[] | undefined {
  const yearFirst = /^(\d{4})[-/.年] ?(\d{1,2})[-/.月] ?(\d{1,2})日?$/.exec(text);
  if (yearFirst) return yearFirst.slice(1);
  const [, first = "", second = "", year] = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/.exec(text) ?? [];
  if (year && Number(first) <= 12 && Number(second) <= 12 && Number(first) !== Number(second)) {
    throw rejected(`${quote(text)} could be day first or month first; write the date as YYYY-MM-DD.`).because(
      "ambiguous_date",
    );
  }
  if (year) return Number(first) > 12 ? [year, second, first] : [year, first, second];
  const words =
    /^(?:(\d{1,2})(?:st|nd|rd|th)?[ -])?([a-z]{3})[a-z]*\.?(?: (\d{1,2})(?:st|nd|rd|th)?)?,?[ -](\d{4})$/i.exec(text);
  const month = MONTHS.indexOf(words?.[2]?.toLowerCase() ?? "") + 1;
  return words && month ? [words[4], month, words[1] ?? words[3]] : undefined;
}

/** A value in the one form that a native date or time input takes. Only what has a single reading is converted. */
export function forPicker(type: string, value: string): string {
  const text = value.trim();
  const padded = (part: string | number | undefined): string => String(part).padStart(2, "0");
  if (type === "date") return dateParts(text)?.map(padded).join("-") ?? text;
  const [, hour, rest, half] = (type === "time" && /^(\d{1,2})((?::\d\d){1,2}) ?(?:([ap])\.?m\.?)?$/i.exec(text)) || [];
  if (!hour) return type === "datetime-local" ? text.replace(" ", "T") : text;
  return padded(half ? (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : hour) + rest;
}
