import { describe, expect, test } from "bun:test";
import { parse } from "csv-parse/sync";
import * as fc from "fast-check";
import { zipSync } from "fflate";
import { writeXlsx } from "hucre/xlsx";
import { csvCell } from "../../src/base/csv.ts";
import type { JobFields } from "../../src/contract/jobs.ts";
import { resultsAsCsv, resultsAsJsonLines } from "../../src/jobs/export.ts";
import { resultsAsWorkbook } from "../../src/jobs/export-workbook.ts";
import { isoDateOf } from "../../src/jobs/items/dates.ts";
import { fitItems, needsOf } from "../../src/jobs/items/fit.ts";
import { itemsOf } from "../../src/jobs/order.ts";

const TASK = "Enter {{firstName}}, {{zip}} and {{note}}";
const CLEAN = 'firstName,zip,note\nZoë,007,"tea, not coffee"\nJosé,01234,\n';
const ITEMS = [
  { firstName: "Zoë", zip: "007", note: "tea, not coffee" },
  { firstName: "José", zip: "01234", note: "" },
];
const SEMICOLONS = "firstName;zip;note\nZoë;007;tea, not coffee\nJosé;01234;\n";
const LINES = ITEMS.map((item) => JSON.stringify(item));

async function take(file: string | Uint8Array, fields: JobFields = { task: TASK }) {
  const needs = needsOf(fields, [fields.task, fields.url]);
  const found = await itemsOf(
    { tenantId: "operator" },
    typeof file === "string" ? Buffer.from(file) : file,
    needs,
    fields,
  );
  return { ...found, items: fitItems(found.items, needs, fields) };
}

const read = async (file: string | Uint8Array, fields?: JobFields) =>
  (await take(file, fields)).items.map(({ vars }) => vars);

describe.each([
  ["the task's names", TASK],
  ["its shape alone", "Register this person"],
])("a file whose header is found by %s", (_, task) => {
  test.each(
    Object.entries({
      "UTF-8": CLEAN,
      "UTF-8 with a mark": `\ufeff${CLEAN}`,
      "UTF-16 with tabs": Buffer.from(`\ufeff${SEMICOLONS.replaceAll(";", "\t")}`, "utf16le"),
      "UTF-16 without a mark": Buffer.from(CLEAN, "utf16le"),
      "UTF-16, big end first": Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16(),
      "Windows-1252": Buffer.from(CLEAN, "latin1"),
      CRLF: CLEAN.replaceAll("\n", "\r\n"),
      CR: CLEAN.replaceAll("\n", "\r"),
      semicolons: SEMICOLONS,
      "a sep= line": `sep=;\n${SEMICOLONS}`,
      "a title": `Patients\n\n${CLEAN}`,
      "a padded title": `Patients,,\n,,\n${CLEAN}`,
      "a title with a comma": `Patients, March 2026\n${CLEAN}`,
      "a title with a comma above semicolons": `Patients, March 2026\n${SEMICOLONS}`,
      "empty rows": `\n${CLEAN.replace("José", ",,\n  \n\nJosé")},,\n`,
      "a separator at each end of line": CLEAN.replaceAll("\n", ",\n"),
      "spaces after separators": 'firstName, zip, note\nZoë, 007, "tea, not coffee"\nJosé, 01234, \n',
      "row numbers": ',firstName,zip,note\n0,Zoë,007,"tea, not coffee"\n1,José,01234,\n',
      "a repeated header": CLEAN.replace("José", "\ufefffirstName,zip,note\nJosé"),
      "guarded zeros": CLEAN.replace("007", '="007"'),
      JSON: JSON.stringify(ITEMS, null, 2),
      "wrapped JSON with null": JSON.stringify({ items: ITEMS }).replace('""', "null"),
      "fenced JSON": `\`\`\`json\n${JSON.stringify(ITEMS)}\n\`\`\`\n`,
      "JSON Lines": `${LINES.join("\r\n\r\n")}\r\n`,
    }),
  )("reads %s like the clean file", async (_, file) => expect(await read(file, { task })).toEqual(ITEMS));
});

test("headers match a var but for case, spaces and underscores", async () => {
  for (const header of ["First Name", "FIRST_NAME", " first-name ", '"First\nName"']) {
    expect(await read(CLEAN.replace("firstName", header))).toEqual(ITEMS);
  }
  expect(await read('[{"First name": "Ana", "ZIP": 1, "note": true}]')).toEqual([
    { firstName: "Ana", zip: "1", note: "true" },
  ]);
});

test("decimal commas are not taken for separators", async () => {
  expect(await read("name;amount\nZoë;12,50\nAna;7,25\n", { task: "Pay" })).toEqual([
    { name: "Zoë", amount: "12,50" },
    { name: "Ana", amount: "7,25" },
  ]);
});

test("values keep their spelling", async () => {
  const task = "Enter {{a}}";
  expect(await read('[{"a": 12345678901234567890}, {"a": 1.50}]', { task })).toEqual([
    { a: "12345678901234567890" },
    { a: "1.50" },
  ]);
  expect((await read('a\n5" nail\n" padded "\nDoe, Jo\n03/04/2026\n{{a}}', { task })).map(({ a }) => a)).toEqual([
    '5" nail',
    " padded ",
    "Doe, Jo",
    "03/04/2026",
    "{{a}}",
  ]);
  expect(await read(Buffer.from("a\n\x80 5 \x96 O\x92Brien", "latin1"), { task })).toEqual([{ a: "€ 5 – O’Brien" }]);
});

test("dateOrder says how a date is read, changes no cell, and refuses a column that contradicts it", async () => {
  const file = "born,note\n03/04/2026,25/04/2026\n03/04/26,soon\n";
  const task = "{{born}}";
  expect((await read(file, { task, dateOrder: "mdy" }))[0]).toEqual({ born: "03/04/2026", note: "25/04/2026" });
  await expect(read(`${file}25/04/2026,x`, { task, dateOrder: "mdy" })).rejects.toThrow(/Line 4.*25\/04\/2026/);
  const texts = ["03/04/26", "3.4.85", "03/04/2026 14:30", "31/02/2026", "on 03/04/2026"];
  const dates = ["2026-04-03", "1985-04-03", "2026-04-03 14:30", undefined, undefined];
  expect(texts.map((text) => isoDateOf(text, "dmy"))).toEqual(dates);
  expect(isoDateOf("03/04/2026", "mdy")).toBe("2026-03-04");
});

test("an older encoding is named, never guessed, and Western files need no name", async () => {
  const task = "{{name}}";
  const polish = Buffer.from("name\n\xa3ukasz\n", "latin1");
  await expect(read(polish, { task })).rejects.toThrow(/Line 2 reads "£ukasz".*"Łukasz" in windows-1250/);
  expect(await read(polish, { task, encoding: "windows-1250" })).toEqual([{ name: "Łukasz" }]);
  await expect(read(polish, { task, encoding: "polish" })).rejects.toThrow(/encoding: "polish"/);
  for (const name of ["£4.50", "½ cup", "Anaïs", "20°C", "5 m³", "Søren", "Iñaki", `${"Smith\n".repeat(40_000)}Zoë`]) {
    const items = await read(Buffer.from(`name\n${name}`, "latin1"), { task });
    expect(items.at(-1)).toEqual({ name: name.split("\n").at(-1)! });
  }
});

test("columns are matched by hand, and rows are numbered as a spreadsheet shows them", async () => {
  const file = 'Staff\n\nVorname,zip,PLZ,note\nZoë,x,007,"a\nb"\n\nJosé,y,1,\n';
  const { items } = await take(file, { task: TASK, columns: { firstName: "Vorname", zip: "PLZ" } });
  expect(items).toMatchObject([
    { row: 4, vars: { firstName: "Zoë", zip: "007" } },
    { row: 6, vars: { firstName: "José", zip: "1" } },
  ]);
});

test("a bad first value is no row of units", async () => {
  expect(await read("name,kg,cm\nAna,n/a,n/a\nBo,70,180\nCy,60,170", { task: "Weigh" })).toHaveLength(3);
});

describe("a workbook", () => {
  const styled = (value, numFmt: string) => ({ value, style: { numFmt } });
  const day = new Date(Date.UTC(2026, 3, 3));
  const cells = new Map([
    ["3,1", styled(7, "000")],
    ["3,2", styled(day, "dd/mm/yyyy")],
    ["4,2", styled(day, "m/d/yyyy")],
  ]);
  const rows = [["Patients"], [], ["First name", "zip", "note"], ["Zoë", 7, day], ["José", 123456789012, day]];
  const file = writeXlsx({
    sheets: [
      { name: "Read me", rows: [["Fill in the next sheet"], ["Thank you"]] },
      { name: "March", rows, cells },
      { name: "April", rows: [rows[2], ["Ana", 0.1 + 0.2, true]] },
    ],
  });

  test("is read as its sheet shows it, from the sheet that has the task's columns", async () => {
    expect(await take(await file)).toMatchObject({
      sheet: "March",
      notes: [expect.stringContaining('"April"')],
      items: [
        { row: 4, vars: { firstName: "Zoë", zip: "007", note: "03/04/2026" }, dates: { "03/04/2026": "2026-04-03" } },
        { row: 5, vars: { firstName: "José", zip: "123456789012", note: "2026-04-03" } },
      ],
    });
  });

  test("gives the sheet that is chosen", async () => {
    const april = [{ firstName: "Ana", zip: "0.3", note: "TRUE" }];
    expect(await read(await file, { task: TASK, sheet: "april" })).toEqual(april);
    await expect(read(await file, { task: TASK, sheet: "May" })).rejects.toThrow(/no sheet "May".*"March"/);
  });

  test("is refused if it unpacks to too much", async () => {
    const packed = zipSync({ "xl/worksheets/sheet1.xml": new Uint8Array(27_000_000) }, { level: 1 });
    await expect(read(packed)).rejects.toThrow(/unpacks to more than 25 MB/);
  });
});

test.each<[string, string | Uint8Array, RegExp]>([
  ["too many cells", `${CLEAN}Ana,1,a,b\n`, /Line 4 has 4 cells.*quotes/],
  ["too few cells, after a cell of two lines", `${CLEAN}Ana,1,"a\nb"\nBo,2\n`, /Line 6 has 2 cells/],
  ["an open quote", CLEAN.replace("Zoë", '"Zoë'), /Line 2 has a quote/],
  ["a missing column", "firstName,zip\nAna,1\n", /\{\{note\}\}.*"firstName", "zip"/],
  ["a header twice", "firstName,zip,zip,note\nA,1,2,x\n", /two columns "zip"/],
  ["two headers for one var", "firstName,First name,zip,note\nA,B,1,x\n", /could each be \{\{firstName\}\}/],
  ["a value without a header", "firstName,,zip,note\nA,B,1,x\n", /Line 2.*column 2/],
  ["no header", "Zoë,007,x\nAna,008,y\n", /Line 1 should be the header/],
  ["a total", `${CLEAN}Total,1241,\n`, /Line 4 looks like a total/],
  ["a header alone", "firstName,zip,note\n", /no items/],
  ["nothing", "", /no items/],
  ["a workbook", "PK\x03\x04rest", /no \.xlsx workbook/],
  ["a row of units", "firstName,zip,note\n,kg,(text)\nAna,1,x\n", /Line 2 looks like a row of units/],
  ["Chinese in GBK", Buffer.from("firstName,zip,note\n\xb0\xb2\xc4\xc8,1,x", "latin1"), /neither UTF-8.*Line 2/],
  ["Mac Roman", Buffer.from("firstName,zip,note\nJos\x8e,1,x", "latin1"), /neither UTF-8.*Line 2/],
  ["two encodings", Buffer.concat([Buffer.from(CLEAN), Buffer.from("Zoë,1,x", "latin1")]), /Line 4 is not utf-8/],
  ["a broken line of JSON", `${LINES[0]}\n{"firstName":\n`, /Line 2 is not valid JSON/],
  ["a missing key", `${LINES[0]}\n{"firstName":"A","zip":"1"}`, /Line 2 has no value for \{\{note\}\}/],
  ["a nested value", '[{"firstName": {"a": 1}}]', /Item 1.*"firstName"/],
])("refuses %s, with the place and the cause", (_, file, message) => expect(read(file)).rejects.toThrow(message));

test("refuses an item whose url is none", async () => {
  const fields = { task: "Read the page", url: "{{link}}" };
  await expect(read("link\nhttps://example.com\nexample.com\n", fields)).rejects.toThrow(/Line 3.*no http/);
});

const text = fc.string({ unit: fc.constantFrom(..."ab0é安 ,;\t|\"'\n=+-@") });

test("any quoted table is read back as it was written", async () => {
  const table = fc.array(fc.tuple(text, text, text), { minLength: 1, maxLength: 6 });
  const property = fc.asyncProperty(table, fc.constantFrom(",", ";", "\t"), async (rows, delimiter) => {
    const items = rows.map(([name, zip, note]) => ({ firstName: `N${name}`, zip: `0${zip}`, note: `${note}.` }));
    const lines = items.map((item) => Object.values(item).map((cell) => `"${cell.replaceAll('"', '""')}"`));
    const file = [["firstName", "zip", "note"], ...lines].map((cells) => cells.join(delimiter)).join("\r\n");
    expect(await read(file)).toEqual(items);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("any bytes give items or a message", async () => {
  const bytes = fc.oneof(
    fc.uint8Array(),
    text.map((each) => Buffer.from(each)),
  );
  const property = fc.asyncProperty(bytes, async (file) => {
    try {
      expect((await read(file, { task: "Register" })).length).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toMatchObject({ code: "invalid_request" });
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("an exported cell is never a formula, whichever separator it is opened with", async () => {
  const property = fc.property(text, fc.constantFrom(",", ";", "\t"), (value, delimiter) => {
    const [[cell, end]] = parse(`${csvCell(value)}${delimiter}end`, { delimiter });
    expect(cell).not.toMatch(/^\s*[=+\-@]|^\t/);
    expect([value, `'${value}`]).toContain(cell);
    expect(end).toBe("end");
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

describe("a job's results, given as items", () => {
  const task = "Enter {{phone}} and {{status}}";
  const outcomes = [
    { status: "succeeded", committed: true, arrived: "yes", result: { a: 1 } },
    { status: "failed", committed: true, arrived: "maybe" },
    { status: "queued", committed: false, arrived: "no" },
    { status: "failed", committed: false, arrived: "no" },
    { status: "failed", committed: true, arrived: "no", refused: true },
    { status: "succeeded", committed: false, arrived: "no", result: "a dry run" },
  ];
  const items = outcomes.map((_, index) => ({ phone: `+33 00${index}`, status: "-1,50", note: "'quoted'" }));
  async function* pages(): AsyncGenerator<any> {
    yield outcomes.map((outcome, index) => ({ index, vars: items[index], runId: "run_1", ...outcome }));
  }
  const joined = async (lines: AsyncIterable<string>) => (await Array.fromAsync(lines)).join("");

  test.each([
    ["CSV", () => joined(resultsAsCsv(pages))],
    ["JSON Lines", () => joined(resultsAsJsonLines(pages))],
    ["a workbook", async () => new Response(await resultsAsWorkbook(pages)).bytes()],
  ])("in %s are what they were, without those that may have been sent", async (_, make) => {
    const found = await take(await make(), { task });
    expect(found.items.map(({ vars }) => vars)).toEqual(items.slice(3));
    expect(found).toMatchObject({ skipped: 3, notes: [expect.stringMatching(/1 that succeeded and 2 that may have/)] });
  });

  test("are all taken when asked for", async () => {
    expect(await read(await joined(resultsAsCsv(pages)), { task, resend: true })).toEqual(items);
  });

  test("from the first release are read, also after a spreadsheet has saved them", async () => {
    const file = `index;name;status;committed;result;errorCode;error;runId
0;Ana;succeeded;TRUE;No. 7;;;run_1\n1;Bo;failed;WAHR;;;;run_2\n2;Cy;failed;FALSE;;;;run_3\n;Di;;;;;;`;
    expect(await read(file, { task: "{{name}}" })).toEqual([{ name: "Cy" }, { name: "Di" }]);
    expect((await read(file, { task: "Look up {{result}}" }))[0]).toEqual({ name: "Ana", result: "No. 7" });
  });
});

test("a file that would multiply in memory is refused", async () => {
  await expect(read(`firstName,zip,${"n".repeat(20_000)}\n${"a,1,b\n".repeat(3000)}`)).rejects.toThrow("50 MB");
});
