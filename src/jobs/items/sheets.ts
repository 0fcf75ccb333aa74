import { unzipSync, zipSync } from "fflate";
import { type ReadOptions, readXlsx, type Sheet } from "hucre/xlsx";
import { invalid, type LegworkError } from "../../base/errors.ts";
import { MB } from "../../base/units.ts";
import { MAX_ITEMS } from "../../contract/jobs.ts";
import { refuseFaults, rowsOfSheet } from "./cells.ts";
import { badItems, keyOf, quoted, type Source } from "./source.ts";
import { findHeader, itemsBelow, SAMPLE_ROWS } from "./table.ts";

const MAX_UNPACKED_BYTES = 25 * MB;
const MAX_PARTS = 1000;
const MAX_COLUMNS = 255;
const MAX_ROWS = MAX_ITEMS + 100;
/** A little more than may be used is read, to see whether it is. Formatting often runs to a sheet's very end. */
const WHOLE_SHEET = `A1:IV${MAX_ROWS + 1000}`;
const SHEET_TOP = `A1:IV${SAMPLE_ROWS}`;
/** Pictures, charts, pivot caches and the like say nothing of the cells. */
const NEEDED_PART =
  /^(?!xl\/(?:media|drawings|charts|pivotCache|pivotTables|externalLinks|calcChain)).*\.(?:xml|rels)$/i;

export const unreadable = (): LegworkError =>
  badItems(
    'The file is no .xlsx workbook, or is damaged or far too large. Save it as .xlsx or "CSV UTF-8", and send that.',
  );

/** The parts that are needed, packed anew without compression. None can unpack to more than the size that it states. */
function withinLimit(bytes: Uint8Array): Uint8Array {
  let size = 0;
  let count = 0;
  const parts = unzipSync(bytes, {
    filter(part) {
      if (!NEEDED_PART.test(part.name)) return false;
      size += Math.max(part.originalSize, part.size);
      if (size <= MAX_UNPACKED_BYTES && ++count <= MAX_PARTS) return true;
      const limit = `${MAX_UNPACKED_BYTES / MB} MB or ${MAX_PARTS} parts`;
      throw badItems(`The workbook unpacks to more than ${limit}. Save the one sheet as "CSV UTF-8", or split it.`);
    },
  });
  return zipSync(parts, { level: 0 });
}

const sheetsOf = async (workbook: Uint8Array, options: ReadOptions): Promise<Sheet[]> =>
  (await readXlsx(workbook, { readStyles: true, ...options })).sheets;

async function sheetNames(workbook: Uint8Array): Promise<{ all: string[]; visible: string[] }> {
  const names = { all: [] as string[], visible: [] as string[] };
  await sheetsOf(workbook, {
    sheets({ name, hidden, veryHidden }) {
      names.all.push(name);
      if (!hidden && !veryHidden) names.visible.push(name);
      return false;
    },
  });
  return names;
}

/** The first sheet whose header has the most of the task's names; with none to go by, the first that has a table. */
async function likeliestSheet(workbook: Uint8Array, names: string[], keys: Set<string>): Promise<string | undefined> {
  if (names.length < 2) return names[0];
  const ranked = (await sheetsOf(workbook, { sheets: names, range: SHEET_TOP })).map((sheet) => {
    const rows = rowsOfSheet(sheet);
    const { header, named } = findHeader(rows, keys);
    const hasItems = header !== undefined && header !== rows.at(-1);
    const columns = header?.cells.filter(Boolean).length ?? 0;
    return { name: sheet.name, merit: hasItems ? 2 * named + Math.min(columns, 2) : 0 };
  });
  return ranked.sort((a, b) => b.merit - a.merit)[0]?.name;
}

function namedSheet(names: string[], wanted: string): string {
  const name = names.find((each) => each === wanted) ?? names.find((each) => keyOf(each) === keyOf(wanted));
  if (name === undefined) throw invalid("sheet", `The workbook has no sheet "${wanted}". It has ${quoted(names)}.`);
  return name;
}

function itemsOfSheet(sheet: Sheet, keys: Set<string>): Pick<Source, "items" | "notes"> {
  const rows = rowsOfSheet(sheet);
  if (rows.some(({ number, cells }) => number > MAX_ROWS || cells[MAX_COLUMNS]))
    throw badItems(`A sheet may have ${MAX_ITEMS} items and ${MAX_COLUMNS} columns. Split it.`);
  const { header, named } = findHeader(rows.slice(0, SAMPLE_ROWS), keys);
  if (!header) return { items: [], notes: [] };
  refuseFaults(sheet, header, (name) => named === 0 || keys.has(keyOf(name)));
  const items = itemsBelow(header, rows, keys);
  // A text is stored once, however many cells show it.
  const texts = items.flatMap(({ vars }) => Object.entries(vars).flat());
  const size = texts.reduce<number>((sum, text) => sum + String(text).length, 0);
  if (size > MAX_UNPACKED_BYTES)
    throw badItems(`The sheet holds more than ${MAX_UNPACKED_BYTES / MB} MB of text. Split it.`);
  const hidden = items.filter(({ row = 0 }) => sheet.rowDefs?.get(row - 1)?.hidden);
  const note = `The sheet hides or filters out ${hidden.length} of these rows, from row ${hidden[0]?.row} on. They were read like the others.`;
  return { items, notes: hidden.length > 0 ? [note] : [] };
}

/** Reads one sheet of an .xlsx file: the `chosen` one, or the likeliest. `keys` are those of the task's names. */
export async function readSheet(bytes: Uint8Array, keys: Set<string>, chosen?: string): Promise<Source> {
  const workbook = withinLimit(bytes);
  const { all, visible } = await sheetNames(workbook);
  const name = chosen === undefined ? await likeliestSheet(workbook, visible, keys) : namedSheet(all, chosen);
  const [sheet] = await sheetsOf(workbook, { sheets: [name ?? 0], range: WHOLE_SHEET });
  if (!sheet) throw unreadable();
  const { items, notes } = itemsOfSheet(sheet, keys);
  const others = chosen === undefined ? visible.filter((each) => each !== sheet.name) : [];
  if (others.length > 0) notes.push(`The sheet "${sheet.name}" was read, and not ${quoted(others.slice(0, 20))}.`);
  return { items, notes, sheet: sheet.name, sheets: all };
}
