import type { RecordLine } from "../../browser/types.ts";
import { flatten, same } from "../../text/normalize.ts";
import { numberIn, readingsOf, writtenNumbers } from "../../text/numbers.ts";
import { holdsName } from "../../text/phrases.ts";

/** Whether a line shows a text as whole words. An amount with decimals may be written the site's way. */
function shows(line: string, text: string): boolean {
  if (holdsName(flatten(line), flatten(text))) return true;
  const amount = /[.,]/.test(text) || text.length > 3 ? numberIn(text) : undefined;
  const isSameAmount = ({ written }: { written: string }): boolean =>
    /\D/.test(written) && readingsOf(written)[0] === amount;
  return amount !== undefined && writtenNumbers(line).some(isSameAmount);
}

/**
 * How many records of a page show all the texts. A record is a row, an item or a card, along with whatever stands
 * round it outside other records, such as the page's heading. A page about one thing is one record.
 * `sought` are the texts that were searched for: a page may repeat those though it found nothing.
 */
export function countRecords(lines: RecordLine[], texts: string[], sought: string[]): number {
  const isEcho = ({ text, records }: RecordLine, wanted: string): boolean =>
    records.length === 0 && sought.includes(wanted) && !same(flatten(text).trim(), wanted);
  // A text of several lines may be drawn as several.
  const pieces = texts.flatMap((text) => text.split("\n").filter((piece) => piece.trim()));
  const places = pieces.map((piece) => lines.filter((line) => shows(line.text, piece) && !isEcho(line, piece)));
  const paths = new Map(places.flat().map(({ records }) => [records.join(), records]));
  const isRound = (outer: number[], inner: number[]): boolean => outer.every((number, at) => inner[at] === number);
  const hasAll = (path: number[]): boolean =>
    places.every((found) => found.some(({ records }) => isRound(records, path)));
  const whole = [...paths.values()].filter(hasAll);
  // A heading or a notice that names a record is not a second one.
  return whole.filter((path) => !whole.some((other) => other.length > path.length && isRound(path, other))).length;
}
